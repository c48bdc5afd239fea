// The one client behind Abilities and `playground_request`: the nonce, its refresh, and redirects.

import { toolError } from '../failure.js';
import { currentSession, refreshSession } from './session.js';
import { isRest, isWithin } from './urls.js';

export interface Outgoing {
  url: URL;
  method: string;
  headers: Headers;
  body?: string;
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
  text: string;
  redirected: boolean;
}

const NONCE = 'X-WP-Nonce';
const MAX_REDIRECTS = 10;

export const isRead = (method: string) => ['GET', 'HEAD', 'OPTIONS'].includes(method);

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Follows redirects itself, as the plugin reports them, so that each is judged before anything is sent. */
export async function send(first: Outgoing): Promise<Reply> {
  let request = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const reply = await sendAsUser(request);
    const location = reply.headers.get('X-Toolhoist-Location');
    if (location === null) return { ...reply, redirected: reply.redirected || hops > 0 };
    const status = Number(reply.headers.get('X-Toolhoist-Status'));
    const url = new URL(location, reply.url);
    if (!isWithin(url, request.root)) return { url, status, headers: new Headers(), text: '', redirected: true };
    request = { ...request, url };
    // A read keeps its body, which is an Ability's input.
    if (status < 307 && !isRead(request.method)) request = { ...request, method: 'GET', body: undefined };
  }
  throw toolError(`The request was redirected more than ${MAX_REDIRECTS} times.`, {
    code: 'toolhoist_redirect',
    outcome: isRead(first.method) ? undefined : 'unknown',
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

function isStaleNonce({ status, headers, text }: Reply): boolean {
  // Core returns a nonce when it accepts one. With that header, the error is the route's own, and the route has run.
  return status === 403 && !headers.has(NONCE) && Object(parseJson(text)).code === 'rest_cookie_invalid_nonce';
}

function userChanged(): Error {
  return toolError('Someone has logged in or out since this page listed its tools. Nothing ran. List them again.', {
    code: 'toolhoist_user_changed',
    status: 403,
  });
}

async function exchange(request: Outgoing, nonce?: string): Promise<Reply> {
  const { url, body, signal } = request;
  let { method } = request;
  const headers = new Headers(request.headers);
  const carriesNothing = isRead(method) && !nonce && [...headers].length === 0;
  if (nonce) headers.set(NONCE, nonce);
  headers.set('X-Toolhoist-Redirect', 'report');
  // Many servers refuse other methods or drop their bodies, and a GET can have none.
  if (isRest(url) && method !== 'POST' && (body !== undefined || !isRead(method))) {
    headers.set('X-HTTP-Method-Override', method);
    method = 'POST';
  }
  const outgoing = new Request(url, {
    method,
    headers,
    body,
    signal,
    mode: 'same-origin',
    cache: 'no-store',
    // A redirect that the web server makes cannot be judged beforehand, so only a bare read may follow it.
    redirect: carriesNothing ? 'follow' : 'manual',
  });
  let response: Response;
  let text: string;
  try {
    response = await fetch(outgoing);
    text = await response.text();
  } catch {
    signal?.throwIfAborted();
    throw lostResponse('The connection failed, or was redirected to another origin.');
  }
  if (response.type === 'opaqueredirect') {
    throw lostResponse('The web server redirected the request. It was not followed, since it may leave the site.');
  }
  const { status, redirected } = response;
  return { url: redirected ? new URL(response.url) : url, status, headers: response.headers, text, redirected };
}

export function lostResponse(cause: string, status?: number): Error {
  return toolError(cause, {
    code: 'toolhoist_response_lost',
    status,
    outcome: 'unknown',
  });
}
