// The middle frame's half: compares lists as text, times each call, and talks to the top page through Comlink.

import { exposeAPI } from '@php-wasm/universal';

const { site, release } = document.currentScript.dataset;
const iframe = document.querySelector('iframe');
const calls = new Map();
const listeners = (window.listeners = new Set());
let current = { list: [], text: '[]' };
let silence: number;

function adopt(list) {
  const text = JSON.stringify(list);
  if (text === current.text) return;
  current = { list, text };
  for (const listener of listeners) listener(list);
}

const tell = (message) => iframe.contentWindow.postMessage(message, origin);

addEventListener('message', ({ data, source }) => {
  if (source !== iframe.contentWindow) return;
  if (data.kind === 'answer') return calls.get(data.id)?.(data);
  if (data.kind !== 'list') return;
  clearTimeout(silence);
  adopt(data.list);
});

iframe.onload = () => {
  clearTimeout(silence);
  silence = setTimeout(adopt, 1000, []);
  tell({ kind: 'ask' });
};
iframe.dataset.release = release;
iframe.src = site;

const PAGE_CHANGED =
  'The WordPress page changed before the WebMCP tool responded. The operation may have completed; check before retrying.';

window.onSiteHidden = () => {
  adopt([]);
  for (const end of calls.values()) end({ error: PAGE_CHANGED });
};

const call = (name, input, id) =>
  new Promise((resolve, reject) => {
    const end = ({ json, error }) => {
      clearTimeout(timer);
      calls.delete(id);
      if (json === undefined) reject(new Error(error));
      else resolve(JSON.parse(json));
    };
    const timer = setTimeout(end, 60_000, { error: `The WebMCP tool "${name}" did not respond within 60 seconds.` });
    calls.set(id, end);
    tell({ kind: 'call', id, name, input });
  });

async function subscribe(listener) {
  listeners.add(listener);
  listener(current.list);
}

const RELEASES = {
  ancient: {},
  current: { onWebMCPToolsChanged: subscribe, callWebMCPTool: (name, input) => call(name, input, crypto.randomUUID()) },
  newer: {
    onWebMCPToolsChanged: (listener) => subscribe(listener).then(() => () => listeners.delete(listener)),
    callWebMCPTool: call,
    cancelWebMCPTool: async (id) => (window.cancelledRunningCall = calls.has(id)),
  },
};

const [setReady] = exposeAPI({
  ...RELEASES[release],
  goTo: async (url) => void (iframe.src = url),
  getCurrentURL: async () => iframe.src,
});
setReady();
