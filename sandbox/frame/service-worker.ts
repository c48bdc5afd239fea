/**
 * Hands each request under a scope to the PHP worker of the tab that owns it. It remembers nothing between requests,
 * so the browser may stop it at any time.
 */

import { Downloads } from '../download.js';
import { BLOB_PATH, SERVER_NAME, splitScope } from '../layout.js';
import { exchange } from '../requests.js';

// The DOM's types and the service worker's cannot share a project.
interface FetchEvent {
  request: Request;
  clientId: string;
  respondWith(response: Response | Promise<Response>): void;
}
declare const self: {
  skipWaiting(): void;
  clients: { get(id: string): Promise<object | undefined> };
  addEventListener(type: 'install', listener: () => void): void;
  addEventListener(type: 'fetch', listener: (event: FetchEvent) => void): void;
};

const FOLDER_URL = new URL('.', location.href).href;

const GONE = 'This site was temporary, and the tab that ran it has been closed or has left it.';

self.addEventListener('install', () => self.skipWaiting());

self.addEventListener('fetch', (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (url.origin !== location.origin) return;
  const place = splitScope(url.pathname);
  if (!place) {
    // Plugins written for a site at the root ask for `/wp-json/...`.
    const from = URL.canParse(request.referrer) && splitScope(new URL(request.referrer).pathname);
    if (from) event.respondWith(Response.redirect(from.scope + url.pathname.slice(1) + url.search, 307));
  } else if (place.path === BLOB_PATH) {
    event.respondWith(blob(url.searchParams));
  } else {
    const isBackgroundRead = request.method === 'GET' && request.mode !== 'navigate' && !request.destination;
    event.respondWith(
      isBackgroundRead && !request.keepalive ? readInTurn(place.scope, event) : askPhp(place.scope, request),
    );
  }
});

/**
 * The editors ask for dozens of things at once. Handing them to PHP one by one lets a navigation go first, after which
 * the rest have no reader.
 */
function readInTurn(scope: string, { request, clientId }: FetchEvent): Promise<Response> {
  return navigator.locks.request(`${scope}reads`, async () =>
    clientId && !(await self.clients.get(clientId)) ? Response.error() : askPhp(scope, request),
  );
}

async function askPhp(scope: string, request: Request): Promise<Response> {
  const reply = await exchange(scope, {
    url: request.url,
    method: request.method,
    headers: { ...Object.fromEntries(request.headers), ...(request.referrer && { referer: request.referrer }) },
    body: new Uint8Array(await request.arrayBuffer()),
    withCookies: request.credentials !== 'omit',
    isNavigation: request.mode === 'navigate',
  });
  if (!reply) return new Response(GONE, { status: 410 });
  const hasBody = request.method !== 'HEAD' && ![204, 205, 304].includes(reply.status);
  const { status, headers, body } = reply;
  const content = () => ('path' in body ? new Downloads(FOLDER_URL, body.packed).body(body.path) : body);
  return new Response(hasBody ? await content() : null, { status, headers: [...headers, ['server', SERVER_NAME]] });
}

async function blob(query: URLSearchParams): Promise<Response> {
  const url = query.get('url') ?? '';
  if (!url.startsWith('blob:')) return Response.error();
  // A frame that is not isolated as its parent is cannot be reached by it.
  const headers = query.has('isolated') ? { 'Document-Isolation-Policy': 'isolate-and-credentialless' } : undefined;
  return new Response(await (await fetch(url)).blob(), { headers });
}
