import { type Remote, wrap } from 'comlink';
import type { Chart, Finding } from '../../crates/check/js/index.js';
import type { Descriptor, TimelineRecord, Tool, Usage } from '../../crates/host/js/types.js';
import type { Sandbox } from '../../sandbox/types.js';
import type { State } from '../state.js';
import type { CheckerWorker } from './checker.js';

/** Everything that the panels show, as of one moment. */
export interface View {
  sandbox: Sandbox;
  checker: Remote<CheckerWorker>;
  tools: Tool[];
  builtins: Descriptor[];
  usage: Usage;
  timeline: TimelineRecord[];
  findings: Finding[];
  chart: Chart;
}

/** As many as the proxy keeps. */
const MAX_RECORDS = 10_000;
const SHORTEST_PAUSE_MS = 50;

/** Follows the proxy, and dispatches `change` with each new view. */
export class Observer extends EventTarget {
  view?: View;

  constructor(ready: Promise<Sandbox>, state: State) {
    super();
    const checker = wrap<CheckerWorker>(new Worker('/checker.js', { type: 'module' }));
    const report = (error: Error) => state.addProblem({ title: 'The inspector has stopped', detail: error.message });
    ready.then(
      (sandbox) => this.#follow(sandbox, state, checker).catch(report),
      () => {},
    );
  }

  async #follow(sandbox: Sandbox, state: State, checker: Remote<CheckerWorker>): Promise<void> {
    const { proxy, siteUrl } = sandbox;
    let { plugins } = state;
    state.addEventListener('change', () => {
      if (state.plugins === plugins) return;
      plugins = state.plugins;
      state.staleRecords = proxy.timeline().at(-1)?.seq ?? 0;
    });
    const builtins = await listBuiltins();
    const records = proxy.timeline();
    let changed = Promise.withResolvers<void>();
    proxy.addEventListener('change', () => changed.resolve());
    proxy.addEventListener('record', ({ detail }) => {
      records.push(detail);
      changed.resolve();
    });
    for (;;) {
      changed = Promise.withResolvers();
      const began = performance.now();
      records.splice(0, records.length - MAX_RECORDS);
      const { tools, usage } = proxy;
      const snapshot = { timeline: [...records], tools, siteUrl };
      const review = await checker.review(snapshot, state.staleRecords);
      this.view = { ...snapshot, ...review, sandbox, checker, builtins, usage };
      this.dispatchEvent(new Event('change'));
      // The more there is to judge, the longer the rest, so that a busy site keeps its share of the processor.
      await Promise.all([changed.promise, pause(Math.max(SHORTEST_PAUSE_MS, performance.now() - began))]);
      // Records come in bursts, and the rest of this one is still on its way.
      await pause(0);
    }
  }
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** `proxy.tools` holds the site's tools only. The built-ins are read from the page, as an agent reads them. */
async function listBuiltins(): Promise<Descriptor[]> {
  const tools = (await document.modelContext?.getTools()) ?? [];
  return tools
    .filter(({ name }) =>
      /^playground_(navigate|get_current_url|request|read_page|(list|call)_site_tools?)$/.test(name),
    )
    .map(({ name, title, description, inputSchema, annotations }) => ({
      name,
      title,
      description,
      inputSchema: typeof inputSchema === 'string' ? JSON.parse(inputSchema) : inputSchema,
      annotations: { ...annotations },
    }));
}
