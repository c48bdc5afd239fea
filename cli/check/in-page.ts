/** Functions that run in the browser. Each is sent as its source text, so it may use nothing from this module. */

import type { Observation, Survey } from '../../crates/check/js/run.js';
import type { ToolProxy } from '../../crates/host/js/types.js';

/** What the top page offers as `window.toolhoist`. Only the sandbox has a `state`. */
interface Host {
  proxy: ToolProxy;
  state?: { problems: { detail: string }[] };
}

export type Seen = Pick<Observation, 'records' | 'tools' | 'listed' | 'timelineNow' | 'fatals'>;

/** On the top page: holds the proxy's records until they are fetched. Values leave as JSON text, which is fastest. */
export async function tapProxy() {
  const { proxy, state }: Host = await Reflect.get(window, 'toolhoist');
  const records = proxy.timeline();
  const reported = new Set<object>();
  let attachedAt = Number.POSITIVE_INFINITY;
  proxy.addEventListener('record', ({ detail }) => {
    records.push(detail);
    attachedAt = Math.min(attachedAt, performance.now() - detail.at);
  });
  const listed = async () => {
    const context = Reflect.get(document, 'modelContext') as { getTools?(): Promise<{ name: string }[]> } | undefined;
    const isNative = String(context?.getTools).includes('[native code]');
    return isNative ? (await context?.getTools?.())?.map(({ name }) => name) : undefined;
  };
  return {
    settled: () => proxy.settled(),
    call: async (tool: string, input: string) => JSON.stringify(await proxy.call(tool, JSON.parse(input))) ?? 'null',
    async look(): Promise<string> {
      const count = records.length;
      const hasChanged = () => records.some(({ type }) => type !== 'call');
      const names = hasChanged() ? await listed() : undefined;
      const fatals = state?.problems.filter((problem) => !reported.has(problem) && reported.add(problem)) ?? [];
      const seen: Seen = {
        // A change during the wait leaves the two lists out of step.
        listed: records.length === count ? names : undefined,
        tools: hasChanged() ? proxy.tools : undefined,
        records: records.splice(0),
        timelineNow: Math.max(0, performance.now() - attachedAt),
        fatals: fatals.map(({ detail }) => detail),
      };
      return JSON.stringify(seen);
    },
  };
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
