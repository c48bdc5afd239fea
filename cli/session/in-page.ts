/** Functions that run in the site's pages. Each is sent as its source text, so it may use nothing from this module. */

import type { Survey } from '../../crates/check/js/run.js';

/** One would answer with the framing headers still on. A refusal would be thrown at the page, so it is kept waiting. */
export function holdServiceWorkers(): void {
  if (window.ServiceWorkerContainer) ServiceWorkerContainer.prototype.register = () => new Promise(() => {});
}

/** Before a framed page's own scripts: notes its timers, so that the check waits for a late tool and no longer. */
export function trackTimers(): void {
  if (window === top) return;
  const due = new Map<unknown, number>();
  const page = window as unknown as Record<string, (...parameters: unknown[]) => unknown>;
  const wrap = (name: string, apply: (original: (typeof page)[string], parameters: unknown[]) => unknown) => {
    const original = page[name];
    if (original) page[name] = new Proxy(original, { apply: (target, _, list) => apply(target.bind(window), list) });
  };
  for (const [name, repeats] of Object.entries({ setTimeout: false, setInterval: true })) {
    wrap(name, (start, [handler, delay, ...rest]) => {
      if (typeof handler !== 'function') return start(handler, delay, ...rest);
      const schedule = () => due.set(id, performance.now() + (Number(delay) || 0));
      const run = () => {
        if (repeats) schedule();
        else due.delete(id);
        handler.apply(window, rest);
      };
      const id: unknown = start(run, delay);
      schedule();
      return id;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    wrap(name, (clear, [id]) => {
      due.delete(id);
      return clear(id);
    });
  }
  const soonest = () => [...due.values()].reduce((left, right) => Math.min(left, right), Number.MAX_SAFE_INTEGER);
  Reflect.set(window, Symbol.for('toolhoist.nextTimer'), () => Math.max(0, soonest() - performance.now()));
}

export function readNextTimer(): number | undefined {
  return Reflect.get(window, Symbol.for('toolhoist.nextTimer'))?.();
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
