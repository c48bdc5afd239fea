/** Runs on the top page. It is sent as its source text, so it may use nothing from this module. */

import type { Clue } from '../../crates/check/js/run.js';
import type { ToolProxy } from '../../crates/host/js/types.js';
import type { SandboxState } from '../../sandbox/types.js';
import type { Change } from './changes.js';

/** What the top page offers as `window.toolhoist`. Only the sandbox has a `state`. */
interface Host {
  proxy: ToolProxy;
  state?: SandboxState;
}

/** Pushes changes to the function named `binding`, one batch at a time. Values leave as JSON text, which is fastest. */
export async function tapProxy(binding: string) {
  const { proxy, state }: Host = await Reflect.get(window, 'toolhoist');
  const deliver: (changes: string) => Promise<void> = Reflect.get(window, binding);
  const records = proxy.timeline();
  const mostHeldBack = 100;
  let clues: Clue[] = [];
  let lastLogged = 0;
  let lastBeforeReset = 0;
  const calls = new Map<number, AbortController>();
  let attachedAt = Number.POSITIVE_INFINITY;

  const listed = async () => {
    const context = Reflect.get(document, 'modelContext') as { getTools?(): Promise<{ name: string }[]> } | undefined;
    const isNative = String(context?.getTools).includes('[native code]');
    return isNative ? (await context?.getTools?.())?.map(({ name }) => name) : undefined;
  };
  const gather = async (): Promise<Change[]> => {
    const count = records.length;
    const hasChanged = () => records.some(({ type }) => type !== 'call');
    const names = hasChanged() ? await listed() : undefined;
    for (const { seq, level, message, file, line, caller, url } of state?.log ?? []) {
      const at = file === undefined ? undefined : { file, line: line ?? 0 };
      if (seq > lastLogged) clues.push({ page: url ?? '', type: 'php', level, message, at, caller });
    }
    lastLogged = state?.log.at(-1)?.seq ?? lastLogged;
    const changes: Change[] = clues.length > 0 ? [{ type: 'clues', clues: clues.splice(0) }] : [];
    if (records.length === 0) return changes;
    const tools = hasChanged() ? proxy.tools : undefined;
    // A change during the wait leaves the two lists out of step.
    return [
      {
        type: 'proxy',
        tools,
        budget: proxy.usage.budget,
        listed: records.length === count ? names : undefined,
        records: records.splice(0),
      },
      ...changes,
    ];
  };
  let sending = Promise.resolve();
  let isQueued = false;
  const flush = () => {
    if (isQueued) return sending;
    isQueued = true;
    sending = sending.then(async () => {
      isQueued = false;
      const changes = await gather();
      if (changes.length > 0) await deliver(JSON.stringify(changes));
    });
    return sending;
  };

  proxy.addEventListener('record', ({ detail }) => {
    records.push(detail);
    attachedAt = Math.min(attachedAt, performance.now() - detail.at);
    // A caller has its result, and would only be slowed by a record of it. That goes with the next batch.
    if (detail.type !== 'call' || records.length >= mostHeldBack) flush();
  });
  state?.addEventListener('change', flush);
  addEventListener('message', ({ origin, data }) => {
    if (!proxy.site?.url.startsWith(`${origin}/`) || !Array.isArray(data?.toolhoistClues)) return;
    clues = clues.concat(data.toolhoistClues);
    flush();
  });
  return {
    settled: () => proxy.settled().then(flush),
    /** Resolves, once every change so far is delivered, with the time on the records' clock. */
    catchUp: () => flush().then(() => Math.max(0, performance.now() - attachedAt)),
    resolve: (path: string) => proxy.site?.resolve(path),
    timeline: () => JSON.stringify(proxy.timeline().filter(({ seq }) => seq > lastBeforeReset)),
    restartTimeline() {
      lastBeforeReset = proxy.timeline().at(-1)?.seq ?? 0;
    },
    async call(id: number, tool: string, input: string) {
      const controller = new AbortController();
      calls.set(id, controller);
      const result = await proxy.call(tool, JSON.parse(input), { signal: controller.signal });
      calls.delete(id);
      // Whoever learns of a new tool from this result must find it listed.
      await sending;
      return JSON.stringify(result) ?? 'null';
    },
    cancel: (id: number) => calls.get(id)?.abort(),
  };
}
