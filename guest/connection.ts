// Finds hosts among the ancestors, and tells them of this document's life.

import { hosts, tellHosts } from './hosts.js';
import { Link } from './link.js';
import { waitForToolsUntil } from './loading.js';
import { setUnhosted } from './native.js';
import { noteForms } from './notes.js';
import { decodeHandshake, encodeHandshake, type Handshake, LONG_TEXT, VERSION } from './wire.js';

/** How long after `load`, or after a host let go, another has to invite before the native context gets the tools. */
const HOST_WAIT_MS = 300;

const ancestors: Window[] = [];
let markLoaded = () => {};
let hostWait: ReturnType<typeof setTimeout> | undefined;
let listedOrigins: string[] = [];

/** This runs before the page is parsed, so what can wait for a host does. */
export function connect(listedHosts: string[]): void {
  listedOrigins = listedHosts;
  // Read now: a page's own `var parent` would replace it later.
  for (let frame: Window = window; frame !== frame.parent; frame = frame.parent) ancestors.push(frame.parent);
  listen();
  // `document.open()` erases every listener, but not an observer.
  new MutationObserver(listen).observe(document, { childList: true });
  const loaded = Promise.withResolvers<void>();
  markLoaded = loaded.resolve;
  waitForToolsUntil(loaded.promise);
  if (document.readyState === 'complete') onLoad();
  else knock();
}

/** For a site that can change its mind, as the WordPress plugin does when its settings are saved. */
export const hostControl = {
  /** The origins of the hosts that are admitted now. */
  hosts: () => [...hosts.values()].map(({ origin }) => origin),

  /** Replaces `data-hosts`. */
  allow(origins: string[]): void {
    listedOrigins = origins;
    for (const [proxy, host] of hosts) {
      if (isListed(host.origin)) continue;
      hosts.delete(proxy);
      host.dismiss();
    }
    knock();
  },
};

const isListed = (origin: string) => listedOrigins.some((listed) => URL.parse(listed)?.origin === origin);
const address = () => location.href.slice(0, LONG_TEXT);

function httpStatus(): number | undefined {
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return load?.responseStatus || undefined;
}

/** Adding a listener again does nothing. */
function listen(): void {
  addEventListener('message', onMessage);
  addEventListener('load', onLoad);
  if (hosts.size === 0) return;
  addEventListener('pageshow', onPageShow);
  addEventListener('pagehide', onPageHide);
  addEventListener('beforeunload', onLeaving);
  addEventListener('popstate', onStaying);
  // Unlike `popstate`, this also tells of `pushState`.
  window.navigation?.addEventListener('currententrychange', onMoved);
}

function post(to: Window, origin: string, message: Handshake, ports?: MessagePort[]): void {
  to.postMessage(encodeHandshake(message), origin, ports);
}

function knock(): void {
  for (const ancestor of ancestors) post(ancestor, '*', { type: 'knock' });
}

function awaitHost(): void {
  clearTimeout(hostWait);
  if (hosts.size === 0) hostWait = setTimeout(() => setUnhosted(true), HOST_WAIT_MS);
}

function onMessage({ data, origin, source }: MessageEvent): void {
  const ancestor = ancestors.find((ancestor) => ancestor === source);
  const message = ancestor && decodeHandshake(data);
  if (!ancestor || !message) return;
  if (message.type === 'probe') post(ancestor, '*', { type: 'knock' });
  if (message.type === 'invite' && message.toolhoist === VERSION) answerInvitation(ancestor, origin, message.proxy);
}

/** The one place where a host is let in. */
function answerInvitation(ancestor: Window, origin: string, proxy: number): void {
  if (hosts.has(proxy) || origin === 'null') return;
  if (!isListed(origin)) {
    post(ancestor, origin, { type: 'unlisted', proxy });
    return;
  }
  const { port1, port2 } = new MessageChannel();
  clearTimeout(hostWait);
  setUnhosted(false);
  post(ancestor, origin, { type: 'hello', proxy, url: address(), status: httpStatus() }, [port2]);
  const onRelease = () => {
    hosts.delete(proxy);
    awaitHost();
  };
  hosts.set(proxy, new Link(origin, port1, onRelease));
  listen();
}

function onLoad(): void {
  noteForms();
  // A host cannot probe a frame in a shadow root, so one that attached meanwhile gets another chance.
  if (hosts.size === 0) knock();
  markLoaded();
  awaitHost();
}

function onPageShow({ persisted }: PageTransitionEvent): void {
  if (persisted) knock();
}

function onPageHide(): void {
  for (const host of hosts.values()) host.sayGoodbye();
  hosts.clear();
}

function onLeaving(): void {
  tellHosts({ type: 'leaving', leaving: true });
}

function onMoved(): void {
  tellHosts({ type: 'moved', url: address() });
}

function onStaying(): void {
  onMoved();
  tellHosts({ type: 'leaving', leaving: false });
}
