import type { Code } from '../config.js';
import type { Stage } from '../stage.js';

const RETRY_MS = 1000;

/** Keeps the sandbox on the code that the server has, also through a restart of the server. */
export function followServer(stage: Stage, first: Code): void {
  const { state } = stage;
  let known = first;
  listen((code) => {
    state.update({ isServerGone: !code });
    if (!code) return;
    if (code.identity !== known.identity) {
      return state.update({
        notice: 'The server now has other plugins or another Blueprint. Reload this tab to run them.',
      });
    }
    const versions = new Map(known.plugins.map(({ slug, version }) => [slug, version]));
    const changed = code.plugins.filter(({ slug, version }) => versions.get(slug) !== version);
    known = code;
    if (changed.length > 0) stage.refresh(changed.map(({ slug }) => slug));
  });
}

/**
 * Calls back with null when the server goes. A browser allows six connections to a server, so one tab listens for all
 * of them, and another takes over when it closes.
 */
function listen(onNews: (code: Code | null) => void): void {
  const tabs = new BroadcastChannel('plugin-changes');
  tabs.onmessage = ({ data }) => onNews(data);
  const tell = (code: Code | null) => {
    tabs.postMessage(code);
    onNews(code);
  };
  const connect = () => {
    const source = new EventSource('/changes');
    source.onmessage = ({ data }) => tell(JSON.parse(data));
    // Left to itself, a browser may give up, or wait long.
    source.onerror = () => {
      source.close();
      tell(null);
      setTimeout(connect, RETRY_MS);
    };
  };
  navigator.locks.request(tabs.name, () => new Promise(connect));
}
