// Finds hosts among the ancestors, and tells them of this document's life.

import { catchUp } from './catch-up.js';
import { onAnyLoad } from './child-frames.js';
import { formListeners } from './forms/call.js';
import * as globals from './globals.js';
import { hosts, tellHosts } from './hosts.js';
import { mayLeave, onBeforeUnload } from './leaving.js';
import { Link } from './link.js';
import { waitForToolsUntil } from './loading.js';
import { onParsed } from './markup.js';
import { setHosting } from './other-context.js';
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
  // A page's own `var parent` replaces the property, here or in an ancestor. Nothing can replace `top`.
  const getParent = Object.getOwnPropertyDescriptor(window, 'parent')?.get ?? (() => top);
  for (let frame: Window = window; frame !== top; ) {
    frame = getParent.call(frame);
    ancestors.push(frame);
  }
  listen();
  // `document.open()` erases every listener, but not an observer.
  new MutationObserver(listen).observe(document, { childList: true });
  const loaded = globals.Promise.withResolvers<void>();
  markLoaded = loaded.resolve;
  waitForToolsUntil(loaded.promise);
  if (document.readyState === 'complete') onLoad();
  else knock();
}

/** For the site's own scripts. The WordPress plugin changes the hosts when its settings are saved. */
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
      awaitHost();
    }
    knock();
  },

  mayLeave,
};

const isListed = (origin: string) => listedOrigins.some((listed) => globals.URL.parse(listed)?.origin === origin);
const address = () => location.href.slice(0, LONG_TEXT);

function httpStatus(): number | undefined {
  const [load] = globals.performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return load?.responseStatus || undefined;
}

/** Adding a listener again does nothing. */
function listen(): void {
  const aheadOfPage = {
    ...formListeners,
    message: onMessage,
    beforeunload: onBeforeUnload,
    DOMContentLoaded: onParsed,
  };
  for (const [type, listener] of Object.entries(aheadOfPage))
    globals.addEventListener(type, listener as EventListener, true);
  globals.addEventListener('load', onLoad);
  document.addEventListener('load', onAnyLoad, true);
  if (hosts.size === 0) return;
  globals.addEventListener('pageshow', onPageShow);
  globals.addEventListener('pagehide', onPageHide);
  globals.addEventListener('popstate', onStaying);
  // Unlike `popstate`, this also tells of `pushState`.
  globals.navigation?.addEventListener('currententrychange', onMoved);
}

function post(to: Window, origin: string, message: Handshake, ports?: MessagePort[]): void {
  Reflect.apply(globals.postMessage, to, [encodeHandshake(message), origin, ports]);
}

function knock(): void {
  for (const ancestor of ancestors) post(ancestor, '*', { type: 'knock' });
}

function awaitHost(): void {
  globals.clearTimeout(hostWait);
  if (hosts.size > 0) return;
  setHosting('awaited');
  hostWait = globals.setTimeout(() => setHosting('unhosted'), HOST_WAIT_MS);
}

function onMessage(event: MessageEvent): void {
  const { data, origin, source } = event;
  const ancestor = ancestors.find((ancestor) => ancestor === source);
  const message = ancestor && decodeHandshake(data);
  if (!ancestor || !message) return;
  event.stopImmediatePropagation();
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
  const { port1, port2 } = new globals.MessageChannel();
  globals.clearTimeout(hostWait);
  setHosting('hosted');
  post(ancestor, origin, { type: 'hello', proxy, url: address(), status: httpStatus() }, [port2]);
  const onRelease = () => {
    hosts.delete(proxy);
    awaitHost();
  };
  hosts.set(proxy, new Link(origin, port1, onRelease));
  listen();
}

function onLoad(): void {
  catchUp();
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

function onMoved(): void {
  tellHosts({ type: 'moved', url: address() });
}

function onStaying(): void {
  onMoved();
  tellHosts({ type: 'leaving', leaving: false });
}
