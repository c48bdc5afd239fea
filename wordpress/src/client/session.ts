import { toolError } from '../failure.js';
import { type Place, pluginPage } from '../page.js';
import { type OfferedAbility, type Placement, readAbility } from './ability.js';
import { parseJson } from './json.js';

/** The plugin's uncached bootstrap: all that depends on who is logged in, or may have changed since the page was made. */
export interface Session {
  /** 0 for a visitor. */
  user: number;
  nonce: string;
  hasCookies: boolean;
  hosts: string[];
  abilities: OfferedAbility[];
  /** The browser's opt-ins that cover this user, by the text that they were sent as. */
  placements: Record<string, Placement>;
  /** A page of each kind that this user can open. `editor` is there only if it has the editor tools. */
  pages: Partial<Record<Place | 'editor', string>>;
  /** Why Abilities that opt in were left out. Only administrators are told. */
  problems: string[];
}

let latest: Session | undefined;
let askedAt = 0;
let loading: Promise<Session> | undefined;
let browserOptIns: string[] = [];
const listeners = new Set<(session: Session) => void>();

export function onSession(listener: (session: Session) => void): void {
  listeners.add(listener);
}

export async function currentSession(): Promise<Session> {
  return latest ?? refreshSession();
}

export async function recentSession(maxAgeMs: number): Promise<Session> {
  return latest && Date.now() - askedAt < maxAgeMs ? latest : refreshSession();
}

/** Asks WordPress again. Callers that overlap share one request, and a failure is not remembered. */
export function refreshSession(): Promise<Session> {
  loading ??= fetchSession()
    .then((session) => {
      latest = session;
      askedAt = Date.now();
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

/** Has WordPress judge the opt-ins of Abilities in the browser, now and for each later user, as it judges its own. */
export async function judgeOptIns(optIns: string[]): Promise<Session> {
  const isKnown = optIns.every((optIn) => browserOptIns.includes(optIn));
  browserOptIns = optIns;
  await loading?.catch(() => {});
  return isKnown ? (loading ?? currentSession()) : refreshSession();
}

async function fetchSession(): Promise<Session> {
  const url = pluginPage().settings.bootstrapUrl;
  const body = new URLSearchParams(browserOptIns.length > 0 ? { opt_ins: JSON.stringify(browserOptIns) } : {});
  // A POST passes even those caches that ignore the response's headers.
  const response = await fetch(url, { method: 'POST', body }).catch(() => undefined);
  const session = parseJson((await response?.text().catch(() => '')) ?? '') as Session | undefined;
  if (typeof session?.nonce === 'string') return { ...session, abilities: session.abilities.map(readAbility) };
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

// wp-admin's "session expired" dialog is a frame, which loads once as it opens and again after the login.
document.addEventListener(
  'load',
  ({ target }) => Object(target).id === 'wp-auth-check-frame' && recheckSession(),
  true,
);
