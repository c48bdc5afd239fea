/** Functions that run in the site's pages. Each is sent as its source text, so it may use nothing from this module. */

import type { Probe } from '../../crates/check/js/diagnostics/probe.js';
import type { Survey } from '../../crates/check/js/run.js';

/** One would answer with the framing headers still on. A refusal would be thrown at the page, so it is kept waiting. */
export function holdServiceWorkers(): void {
  if (window.ServiceWorkerContainer) ServiceWorkerContainer.prototype.register = () => new Promise(() => {});
}

export function readNextTimer(): number | undefined {
  return (Reflect.get(window, Symbol.for('toolhoist.probe')) as Probe | undefined)?.nextTimer();
}

/** A page with no guest, such as an image, has nothing to lose. */
export function askToLeave(discard: boolean): boolean {
  return Reflect.get(window, Symbol.for('toolhoist.guest'))?.mayLeave?.({ discard }) ?? true;
}

/** On the sandbox's origin: removes what the site's scripts stored in the browser. `own` is the sandbox's database. */
export async function clearStorage(own: string): Promise<void> {
  localStorage.clear();
  sessionStorage.clear();
  // The next page's use of a database waits for its deletion.
  for (const { name = own } of await indexedDB.databases()) if (name !== own) indexedDB.deleteDatabase(name);
  await Promise.all((await caches.keys()).map((name) => caches.delete(name)));
}

/** Keeps a page that is about to be left from going elsewhere first. Gives what ends that. */
export function holdCourse(url: string): AbortController {
  const controller = new AbortController();
  const onNavigate = (event: NavigateEvent) => event.destination.url === url || event.preventDefault();
  window.navigation?.addEventListener('navigate', onNavigate, { signal: controller.signal });
  return controller;
}

/** On the site's origin: the roles of whoever is logged in, where WordPress tells. */
export async function readRoles({ adminUrl, restRoot }: { adminUrl?: string; restRoot?: string }): Promise<string[]> {
  const nonce = await (await fetch(`${adminUrl}admin-ajax.php?action=rest-nonce`)).text();
  const url = `${restRoot}wp/v2/users/me${restRoot?.includes('?') ? '&' : '?'}context=edit&_fields=roles`;
  return Object.values<string>((await (await fetch(url, { headers: { 'X-WP-Nonce': nonce } })).json()).roles);
}

/** On the page at `--url`: the signs that WordPress leaves, and its newest post. */
export async function surveyPage(): Promise<Pick<Survey, 'restRoot' | 'files' | 'post'>> {
  const links = (relation: string) =>
    [...document.querySelectorAll<HTMLLinkElement>(`link[rel="${relation}"]`)].map(({ href }) => href);
  const files = [...links('EditURI'), ...links('stylesheet'), ...[...document.scripts].map(({ src }) => src)];
  const [restRoot] = links('https://api.w.org/');
  if (!restRoot?.startsWith(`${location.origin}/`)) return { files };
  const query = `${restRoot.includes('?') ? '&' : '?'}per_page=1&_fields=link`;
  const posts = await fetch(`${restRoot}wp/v2/posts${query}`, { signal: AbortSignal.timeout(10_000) })
    .then((response) => response.json())
    .catch(() => undefined);
  const post: unknown = posts?.[0]?.link;
  return { restRoot, files, post: typeof post === 'string' ? post : undefined };
}

/** On WordPress's login page. Typing would race with the page's own script, which clears the fields after 200 ms. */
export function submitLogin({ user, password }: { user: string; password: string }): boolean {
  const form = document.querySelector<HTMLFormElement>('form#loginform');
  const [name, secret] = ['log', 'pwd'].map((field) => form?.querySelector<HTMLInputElement>(`[name=${field}]`));
  if (!form || !name || !secret) return false;
  name.value = user;
  secret.value = password;
  form.requestSubmit();
  return true;
}
