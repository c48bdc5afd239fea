// Finds hosts among the ancestors, and tells them of this document's life.

import { openLink } from './link.js';
import { setUnhosted } from './native.js';
import { broadcast, hosts, noteForms, waitFor } from './state.js';
import { GOODBYE, LEAVING, VERSION } from './wire.js';

/** How long after `load`, or after a host let go, another has to invite before the native context gets the tools. */
const HOST_WAIT_MS = 300;

/** `listedHosts` is origins separated by spaces. This runs before the page is parsed, so what can wait for a host does. */
export function connect(listedHosts: string): void {
  // Read now: a page's own `var parent` would replace it later.
  const ancestors: Window[] = [];
  for (let frame: Window = window; frame !== frame.parent; frame = frame.parent) ancestors.push(frame.parent);

  const post = (to: Window, origin: string, type: string, more?: object, ports?: MessagePort[]) =>
    to.postMessage({ toolhoist: VERSION, type, ...more }, origin, ports);
  const knock = () => {
    for (const ancestor of ancestors) post(ancestor, '*', 'knock');
  };
  const awaitHost = () => setTimeout(() => setUnhosted(!hosts.size), HOST_WAIT_MS);

  const onMessage = ({ data, origin, source }: MessageEvent) => {
    const host = ancestors.find((ancestor) => ancestor === source);
    const proxy = data?.proxy;
    if (!host || !data?.toolhoist) return;
    if (data.type === 'probe') post(host, '*', 'knock');
    if (data.type !== 'invite' || data.toolhoist !== VERSION || hosts.has(proxy) || origin === 'null') return;
    const isListed = listedHosts.split(/\s+/).some((listed) => URL.parse(listed)?.origin === origin);
    if (!isListed) return post(host, origin, 'unlisted', { proxy });
    const { port1, port2 } = new MessageChannel();
    setUnhosted(false);
    post(host, origin, 'hello', { proxy, url: location.href }, [port2]);
    openLink(proxy, port1, (reconnect) => {
      if (reconnect) knock();
      awaitHost();
    });
    listen();
  };

  let markLoaded = () => {};
  const onLoad = () => {
    noteForms();
    // A host cannot probe a frame in a shadow root, so one that attached meanwhile gets another chance.
    if (!hosts.size) knock();
    markLoaded();
    awaitHost();
  };
  const onShow = (event: PageTransitionEvent) => event.persisted && knock();
  const onHide = () => broadcast(GOODBYE, 0);
  const onNavigation = (event: Event) => broadcast(LEAVING, Number(event.type !== 'popstate'), location.href);
  const listen = () => {
    addEventListener('message', onMessage);
    addEventListener('load', onLoad);
    if (!hosts.size) return;
    addEventListener('pageshow', onShow);
    addEventListener('pagehide', onHide);
    addEventListener('beforeunload', onNavigation);
    addEventListener('popstate', onNavigation);
  };
  listen();
  // `document.open()` erases every listener, but not an observer.
  new MutationObserver(listen).observe(document, { childList: true });

  waitFor(new Promise<void>((resolve) => (markLoaded = resolve)));
  if (document.readyState === 'complete') onLoad();
  else knock();
}
