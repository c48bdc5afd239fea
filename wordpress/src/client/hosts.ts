// Makes a change to the allowed hosts take effect in a page that is already open.

import { toolError } from '../failure.js';
import { guest, HOSTS_FRESH_MS } from '../page.js';
import { onSession, recentSession } from './session.js';

let applied = document.getElementById('toolhoist-guest')?.dataset.hosts;

onSession(({ hosts }) => {
  if (hosts.join(' ') === applied) return;
  applied = hosts.join(' ');
  // A task later, so that a host hears why it was refused before it is let go.
  setTimeout(() => guest()?.allow(hosts));
});

/** The other origins that may be behind what this page does. */
export const admittedHosts = (): string[] => (guest()?.hosts() ?? []).filter((host) => host !== origin);

export async function confirmHosts(maxAgeMs = HOSTS_FRESH_MS): Promise<void> {
  const admitted = admittedHosts();
  if (admitted.length === 0 || Date.now() - performance.timeOrigin < maxAgeMs) return;
  // A site that has crashed cannot answer, and its error page must stay readable.
  const session = await recentSession(maxAgeMs).catch(() => undefined);
  if (session && !admitted.every((host) => session.hosts.includes(host))) throw hostRefused();
}

export function hostRefused(): Error {
  const message =
    'The site does not allow the page that embeds it to act for you. Nothing ran. An administrator can list that page under Settings → Toolhoist.';
  return toolError(message, { code: 'toolhoist_host_refused', status: 403 });
}
