/// <reference lib="esnext.typedarrays" />
// The frame's half of `playground_request`. The proxy has judged the URL, and judges the one that comes back.

import type { Cancellable, SiteRequest } from '../contract.js';
import { refuseDisguises } from './disguises.js';
import { isRead, send, textOf } from './http.js';
import { recheckSession } from './session.js';
import { isRest, withRealRestRoot } from './urls.js';

const METHODS = ['GET', 'HEAD', 'OPTIONS', 'POST', 'PUT', 'PATCH', 'DELETE'];
const FORM = 'application/x-www-form-urlencoded';
const TEXT_TYPE = /^text\/|^[^;]*[/+-](json|ndjson|xml|javascript|yaml|urlencoded)\s*(;|$)/i;

export async function request(given: SiteRequest, { signal }: Cancellable = {}) {
  const url = withRealRestRoot(new URL(given.url));
  const method = readMethod(given.method ?? 'GET');
  const headers = readHeaders(given.headers ?? {});
  refuseDisguises(new URL(given.url), headers);
  const body = isBase64(given.bodyEncoding)
    ? readBytes(given.body ?? '', headers)
    : readBody(given.body ?? '', headers, isRest(url));
  if (body && isRead(method)) throw new TypeError(`A ${method} request has no body. Use the URL's query, or POST.`);

  const reply = await send({ url, method, headers, body, root: given.siteUrl, signal });
  // This is what logging in or out looks like, and the page's tools depend on it.
  if (!isRest(url) && (reply.redirected || !isRead(method))) await recheckSession();
  const isText = reply.body.length === 0 || TEXT_TYPE.test(reply.headers.get('Content-Type') ?? '');
  const shown = [...reply.headers].filter(([name]) => name !== 'x-wp-nonce');
  return {
    url: reply.url.href,
    ...(isText ? { text: textOf(reply) } : { base64: reply.body.toBase64() }),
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

function isBase64(encoding: unknown): boolean {
  if ((encoding ?? 'base64') !== 'base64')
    throw new TypeError('"bodyEncoding" must be "base64", or left out for text.');
  return encoding === 'base64';
}

function readBytes(given: unknown, headers: Headers): Uint8Array<ArrayBuffer> | undefined {
  if (given === '') return undefined;
  if (!headers.has('Content-Type')) headers.set('Content-Type', 'application/octet-stream');
  try {
    return Uint8Array.fromBase64(given as string);
  } catch {
    throw new TypeError('With "bodyEncoding", "body" must be a string of standard base64, with no "data:" before it.');
  }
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
