import { toolError } from '../failure.js';
import { pluginPage } from '../page.js';
import type { OfferedAbility } from './ability.js';

/** The plugin's uncached bootstrap: all that depends on who is logged in. */
export interface Session {
  /** 0 for a visitor. */
  user: number;
  nonce: string;
  hasCookies: boolean;
  abilities: OfferedAbility[];
  /** Why Abilities that opt in were left out. Only administrators are told. */
  problems: string[];
}

let latest: Session | undefined;
let loading: Promise<Session> | undefined;
const listeners = new Set<(session: Session) => void>();

export function onSession(listener: (session: Session) => void): void {
  listeners.add(listener);
}

export async function currentSession(): Promise<Session> {
  return latest ?? refreshSession();
}

/** Asks WordPress again. Callers that overlap share one request, and a failure is not remembered. */
export function refreshSession(): Promise<Session> {
  loading ??= fetchSession()
    .then((session) => {
      latest = session;
      for (const listener of listeners) listener(session);
      return session;
    })
    .finally(() => {
      loading = undefined;
    });
  return loading;
}

/** Catches up with a login or logout that may just have happened. If that fails, the next call finds out. */
export async function recheckSession(): Promise<void> {
  // A request already under way may carry the old cookies.
  await loading?.catch(() => {});
  if (latest) await refreshSession().catch(() => {});
}

async function fetchSession(): Promise<Session> {
  const url = pluginPage().settings.bootstrapUrl;
  // A POST passes even those caches that ignore the response's headers.
  const response = await fetch(url, { method: 'POST', credentials: 'include' }).catch(() => undefined);
  const session = await response?.json().catch(() => undefined);
  if (typeof session?.nonce === 'string') return session;
  const cause = response ? `answered ${response.status} without the expected JSON` : 'did not answer';
  throw toolError(`WordPress did not say who is logged in: ${url} ${cause}.`, {
    code: 'toolhoist_bootstrap_failed',
    status: response?.status,
  });
}

// Fires on coming back from another tab, and from the back/forward cache.
document.addEventListener('visibilitychange', () => {
  if (!document.hidden) recheckSession();
});
