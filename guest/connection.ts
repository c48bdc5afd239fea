// Finds hosts among the ancestors, and tells them of this document's life.

import { hosts, tellHosts } from './hosts.js';
import { Link } from './link.js';
import { waitForToolsUntil } from './loading.js';
import { setUnhosted } from './native.js';
import { noteForms } from './notes.js';
import { decodeHandshake, encodeHandshake, type Handshake, VERSION } from './wire.js';

/** How long after `load`, or after a host let go, another has to invite before the native context gets the tools. */
const HOST_WAIT_MS = 300;

const ancestors: Window[] = [];
let markLoaded = () => {};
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

/** Adding a listener again does nothing. */
function listen(): void {
  addEventListener('message', onMessage);
  addEventListener('load', onLoad);
  if (hosts.size === 0) return;
  addEventListener('pageshow', onPageShow);
  addEventListener('pagehide', onPageHide);
  addEventListener('beforeunload', onLeaving);
  addEventListener('popstate', onStaying);
}

function post(to: Window, origin: string, message: Handshake, ports?: MessagePort[]): void {
  to.postMessage(encodeHandshake(message), origin, ports);
}

function knock(): void {
  for (const ancestor of ancestors) post(ancestor, '*', { type: 'knock' });
}

function awaitHost(): void {
  setTimeout(() => setUnhosted(hosts.size === 0), HOST_WAIT_MS);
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
  if (!listedOrigins.some((listed) => URL.parse(listed)?.origin === origin)) {
    post(ancestor, origin, { type: 'unlisted', proxy });
    return;
  }
  const { port1, port2 } = new MessageChannel();
  setUnhosted(false);
  post(ancestor, origin, { type: 'hello', proxy, url: location.href }, [port2]);
  const onRelease = (reconnect: boolean) => {
    hosts.delete(proxy);
    if (reconnect) knock();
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

function onStaying(): void {
  tellHosts({ type: 'moved', url: location.href });
  tellHosts({ type: 'leaving', leaving: false });
}
