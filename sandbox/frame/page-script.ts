/** Runs first in every page of the site, to make up for what a service worker cannot do. */

import { BLOB_PATH, type PageNews, pagesChannel, SERVER_NAME, splitScope } from '../layout.js';
import { CookieJar, parseCookie } from '../site/cookies.js';
import { followPosition, GUEST } from './position.js';

const { scope = '', path = '' } = splitScope(location.pathname) ?? {};
const channel = new BroadcastChannel(pagesChannel(scope));
const tell = (news: PageNews) => channel.postMessage(news);
const script = document.currentScript as HTMLScriptElement;

shareCookies();
reportLostRequests();
answerAboutLeaving();
if (window.name === 'wordpress' && window.frameElement === null && parent !== window) reportPosition();
if (path.startsWith('wp-admin/')) controlBlobFrames();
script.remove();

/** The site's cookies never pass through the browser's jar. */
function shareCookies(): void {
  const jar = new CookieJar(JSON.parse(decodeURIComponent(script.dataset.cookies ?? '[]')));
  channel.onmessage = ({ data }: MessageEvent<PageNews>) => 'cookies' in data && jar.set(data.cookies);
  Object.defineProperty(Document.prototype, 'cookie', {
    get: () => jar.header(location.pathname, 'script'),
    set(text: string) {
      const cookie = parseCookie(String(text), location.pathname);
      if (cookie && jar.setFromScript(cookie)) tell({ cookies: [cookie] });
    },
  });
}

/** Chromium sends a synchronous request past the service worker, to a server that has no WordPress. */
function reportLostRequests(): void {
  const { open, send } = XMLHttpRequest.prototype;
  const synchronous = new WeakMap<XMLHttpRequest, URL>();
  XMLHttpRequest.prototype.open = function (this: XMLHttpRequest, ...parameters: unknown[]) {
    Reflect.apply(open, this, parameters);
    synchronous.delete(this);
    if (parameters.length > 2 && !parameters[2])
      synchronous.set(this, new URL(String(parameters[1]), document.baseURI));
  };
  XMLHttpRequest.prototype.send = function (body) {
    send.call(this, body);
    const url = synchronous.get(this);
    const isForSite = url?.origin === location.origin && url.protocol === location.protocol;
    if (!isForSite || this.getResponseHeader('server') === SERVER_NAME) return;
    const target = `/${splitScope(url.pathname)?.path ?? url.pathname.slice(1)}`;
    const unsupported = `A synchronous XMLHttpRequest for ${target} cannot reach the sandbox in this browser. Make it asynchronous.`;
    tell({ unsupported, url: location.href });
    throw new DOMException(unsupported, 'NetworkError');
  };
}

function onMessage(listener: (event: MessageEvent) => void): void {
  const listen = () => addEventListener('message', listener);
  listen();
  // `document.open()` erases every listener, but not an observer.
  new MutationObserver(listen).observe(document, { childList: true });
}

/** The sandbox's host asks before it opens another page or changes the user. */
function answerAboutLeaving(): void {
  const host = parent.parent;
  onMessage((event) => {
    const question = event.source === host && event.data?.toolhoistMayLeave;
    if (!question) return;
    event.stopImmediatePropagation();
    event.ports[0]?.postMessage(Reflect.get(window, GUEST)?.mayLeave?.(question));
  });
}

/** The block editor isolates itself, after which not even the middle frame can read its address or reload it. */
function reportPosition(): void {
  followPosition(window, (position) => parent.postMessage({ toolhoistPosition: position }, location.origin));
  onMessage(({ source, data }) => source === parent && data === 'toolhoist:reload' && location.reload());
}

/** The block editor's canvas is a `blob:` frame, whose styles and images would miss the service worker. */
function controlBlobFrames(): void {
  HTMLIFrameElement.prototype.setAttribute = function (name, value) {
    const query = new URLSearchParams({ url: value, ...(crossOriginIsolated && { isolated: '' }) });
    const isBlob = name === 'src' && String(value).startsWith('blob:');
    Element.prototype.setAttribute.call(this, name, isBlob ? `${scope}${BLOB_PATH}?${query}` : value);
  };
}
