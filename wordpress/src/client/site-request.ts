// The frame's half of `playground_request`. The proxy has judged the URL, and judges the one that comes back.

import type { Cancellable, SiteRequest } from '../contract.js';
import { isRead, send } from './http.js';
import { recheckSession } from './session.js';
import { isRest, withRealRestRoot } from './urls.js';

const METHODS = ['GET', 'HEAD', 'OPTIONS', 'POST', 'PUT', 'PATCH', 'DELETE'];
const FORM = 'application/x-www-form-urlencoded';

export async function siteRequest(request: SiteRequest, { signal }: Cancellable = {}) {
  const url = withRealRestRoot(new URL(request.url));
  const method = readMethod(request.method ?? 'GET');
  const headers = readHeaders(request.headers ?? {});
  const body = readBody(request.body ?? '', headers, isRest(url));
  if (body && isRead(method)) throw new TypeError(`A ${method} request has no body. Use the URL's query, or POST.`);

  const reply = await send({ url, method, headers, body, root: request.siteUrl, signal });
  // This is what logging in or out looks like, and the page's tools depend on it.
  if (!isRest(url) && (reply.redirected || !isRead(method))) await recheckSession();
  const shown = [...reply.headers].filter(([name]) => name !== 'x-wp-nonce');
  return {
    url: reply.url.href,
    text: reply.text,
    httpStatusCode: reply.status,
    // Lists of values, as Playground gives them.
    headers: Object.fromEntries(shown.map(([name, value]) => [name, [value]])),
  };
}

function readMethod(given: unknown): string {
  const method = METHODS.find((known) => typeof given === 'string' && known === given.toUpperCase());
  if (!method) throw new TypeError(`"method" must be one of ${METHODS.join(', ')}.`);
  return method;
}

function readHeaders(given: unknown): Headers {
  if (typeof given !== 'object' || Array.isArray(given)) throw new TypeError('"headers" must be an object.');
  const headers = new Headers();
  for (const [name, value] of Object.entries(Object(given))) {
    try {
      if (typeof value === 'object') throw new TypeError();
      headers.set(name, String(value));
    } catch {
      throw new TypeError(`"headers" has an invalid name or value at ${JSON.stringify(name)}.`);
    }
  }
  return headers;
}

/** Also sets the content type, unless the agent has. */
function readBody(given: unknown, headers: Headers, forRest: boolean): string | undefined {
  if (given === '') return undefined;
  const isText = typeof given === 'string';
  if (!isText && typeof given !== 'object') throw new TypeError('"body" must be a string or an object.');
  const type = headers.get('Content-Type') ?? (isText && !forRest ? FORM : 'application/json');
  if (!isText && !/json/i.test(type))
    throw new TypeError(`An object is sent as JSON. Give a ${type} "body" as a string.`);
  headers.set('Content-Type', type);
  return isText ? given : JSON.stringify(given);
}
