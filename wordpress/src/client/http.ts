// The one client behind Abilities and `playground_request`: the nonce, its refresh, and redirects.

import { toolError } from '../failure.js';
import { disguised } from './disguises.js';
import { admittedHosts, hostRefused } from './hosts.js';
import { parseJson } from './json.js';
import { currentSession, refreshSession } from './session.js';
import { isRest, isWithin } from './urls.js';

export interface Outgoing {
  url: URL;
  method: string;
  headers: Headers;
  body?: string | Uint8Array<ArrayBuffer>;
  /** No redirect is followed out of this folder. */
  root: string;
  /** Whom the request is meant to run as. Default: whoever this page last knew to be logged in. */
  user?: number;
  signal?: AbortSignal;
}

export interface Reply {
  /** Where the redirects ended. If that is outside the root, nothing was sent there and the reply is empty. */
  url: URL;
  status: number;
  headers: Headers;
  body: Uint8Array;
  redirected: boolean;
}

const NONCE = 'X-WP-Nonce';
const METHOD = '_method';
const MAX_REDIRECTS = 10;
const MAX_RESPONSE_MIB = 64;

export const isRead = (method: string) => ['GET', 'HEAD', 'OPTIONS'].includes(method);

export const textOf = ({ body }: Reply) => new TextDecoder().decode(body);

/** Follows redirects itself, as the plugin reports them, so that each is judged before anything is sent. */
export async function send(first: Outgoing): Promise<Reply> {
  let request = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const reply = await sendAsUser(request);
    const location = reply.headers.get('X-Toolhoist-Location');
    if (location === null) return { ...reply, redirected: reply.redirected || hops > 0 };
    const status = Number(reply.headers.get('X-Toolhoist-Status'));
    const url = new URL(location, reply.url);
    // The address may repeat the override, which would turn the read that follows back into a write.
    if (url.searchParams.has(METHOD)) url.searchParams.delete(METHOD);
    if (!isWithin(url, request.root))
      return { url, status, headers: new Headers(), body: new Uint8Array(), redirected: true };
    request = { ...request, url };
    // A read keeps its body, which is an Ability's input.
    if (status < 307 && !isRead(request.method)) request = { ...request, method: 'GET', body: undefined };
  }
  throw toolError(`The request was redirected more than ${MAX_REDIRECTS} times.`, {
    code: 'toolhoist_redirect',
    outcome: outcomeOf(first.method),
  });
}

/** Adds the nonce for REST. A stale one is refused before anything runs, so that alone is tried again, once. */
async function sendAsUser(request: Outgoing): Promise<Reply> {
  if (!isRest(request.url) || request.headers.has(NONCE)) return exchange(request);
  const known = await currentSession();
  const user = request.user ?? known.user;
  if (known.user !== user) throw userChanged();
  const reply = await exchange(request, known.nonce);
  if (!isStaleNonce(reply)) return reply;
  const latest = await currentSession();
  const fresh = latest.nonce === known.nonce ? await refreshSession() : latest;
  if (fresh.user !== user) throw userChanged();
  return exchange(request, fresh.nonce);
}

function isStaleNonce(reply: Reply): boolean {
  const { status, headers } = reply;
  // Core returns a nonce when it accepts one. With that header, the error is the route's own, and the route has run.
  return status === 403 && !headers.has(NONCE) && Object(parseJson(textOf(reply))).code === 'rest_cookie_invalid_nonce';
}

function userChanged(): Error {
  return toolError('Someone has logged in or out since this page listed its tools. Nothing ran. List them again.', {
    code: 'toolhoist_user_changed',
    status: 403,
  });
}

async function exchange(request: Outgoing, nonce?: string): Promise<Reply> {
  const { url, method, signal } = request;
  const outgoing = prepare(request, nonce);
  const lost = (): never => {
    signal?.throwIfAborted();
    throw lostResponse(method, 'The connection failed, or was redirected to another origin.');
  };
  const response = await fetch(outgoing).catch(lost);
  const { status, headers, redirected } = response;
  if (response.type === 'opaqueredirect') {
    throw lostResponse(
      method,
      'The web server redirected the request. It was not followed, since it may leave the site.',
    );
  }
  const refused = headers.get('X-Toolhoist-Refused');
  if (refused === 'route') throw disguised(refused);
  if (refused) {
    // This brings the new list, and with it the end of that host's tools.
    await refreshSession().catch(() => {});
    throw hostRefused();
  }
  if (response.body && Number(headers.get('Content-Length')) > MAX_RESPONSE_MIB * 2 ** 20) {
    response.body.cancel();
    const message = `The response is larger than ${MAX_RESPONSE_MIB} MiB. Ask for a part with a Range header.`;
    throw toolError(message, { code: 'toolhoist_too_large', status, outcome: outcomeOf(method) });
  }
  const body = new Uint8Array(await response.arrayBuffer().catch(lost));
  return { url: redirected ? new URL(response.url) : url, status, headers, body, redirected };
}

function prepare(request: Outgoing, nonce?: string): Request {
  const { body, signal } = request;
  let { method } = request;
  const url = new URL(request.url);
  const headers = new Headers(request.headers);
  const carriesNothing = isRead(method) && !nonce && [...headers].length === 0;
  if (nonce) headers.set(NONCE, nonce);
  headers.set('X-Toolhoist-Redirect', 'report');
  if (admittedHosts().length > 0) headers.set('X-Toolhoist-Hosts', admittedHosts().join(' '));
  // Many servers refuse other methods or drop their bodies, and a GET can have none. Firewalls block the header for this.
  if (isRest(url) && method !== 'POST' && (body !== undefined || !isRead(method))) {
    url.search += `${url.search && '&'}${METHOD}=${method}`;
    method = 'POST';
  }
  // A redirect that the web server makes cannot be judged beforehand, so only a bare read may follow it.
  const redirect = carriesNothing ? 'follow' : 'manual';
  return new Request(url, { method, headers, body, signal, redirect, mode: 'same-origin', cache: 'no-store' });
}

/** A read changes nothing, so it is always safe to try again. */
const outcomeOf = (method: string) => (isRead(method) ? undefined : 'unknown');

export function lostResponse(method: string, cause: string, status?: number): Error {
  return toolError(cause, { code: 'toolhoist_response_lost', status, outcome: outcomeOf(method) });
}
