/** How a request gets from the service worker to its site's PHP worker, and the response back. */

import type { SiteRequest, SiteResponse } from './layout.js';

/** On the broadcast channel that is named after the site's scope. */
type Message = { id: string; request: SiteRequest } | { id: string; response: SiteResponse };

/** Most answers come sooner, and each lock costs a trip to the browser's own process. */
const DOUBT_AFTER_MS = 200;

const channels = new Map<string, BroadcastChannel>();
const waiting = new Map<string, (response?: SiteResponse) => void>();

function channelOf(scope: string): BroadcastChannel {
  const channel = channels.get(scope) ?? new BroadcastChannel(scope);
  channel.onmessage = ({ data }: MessageEvent<Message>) => 'response' in data && waiting.get(data.id)?.(data.response);
  channels.set(scope, channel);
  return channel;
}

/** In the service worker. Gives nothing if the site is gone. */
export async function exchange(scope: string, request: SiteRequest): Promise<SiteResponse | undefined> {
  const id = crypto.randomUUID();
  const { promise, resolve } = Promise.withResolvers<SiteResponse | undefined>();
  const answered = new AbortController();
  // The site's frame holds this lock for as long as it lives.
  const awaitEnd = () =>
    navigator.locks
      .request(scope, { mode: 'shared', signal: answered.signal }, () => resolve(undefined))
      .catch(() => {});
  const doubt = setTimeout(awaitEnd, DOUBT_AFTER_MS);
  waiting.set(id, resolve);
  channelOf(scope).postMessage({ id, request } satisfies Message);
  try {
    return await promise;
  } finally {
    clearTimeout(doubt);
    answered.abort();
    waiting.delete(id);
  }
}

/** In the PHP worker. */
export function answerRequests(scope: string, respond: (request: SiteRequest) => Promise<SiteResponse>): void {
  const channel = new BroadcastChannel(scope);
  channel.onmessage = async ({ data }: MessageEvent<Message>) => {
    if ('request' in data)
      channel.postMessage({ id: data.id, response: await respond(data.request) } satisfies Message);
  };
}
