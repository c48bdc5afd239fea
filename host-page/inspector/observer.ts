import { type Chart, type Checker, type Finding, loadChecker } from '../../crates/check/js/index.js';
import type { Descriptor, TimelineRecord, Tool, Usage } from '../../crates/host/js/types.js';
import type { Sandbox } from '../sandbox.js';
import type { State } from '../state.js';

/** Everything that the panels show, as of one moment. */
export interface View {
  sandbox: Sandbox;
  checker: Checker;
  tools: Tool[];
  builtins: Descriptor[];
  usage: Usage;
  timeline: TimelineRecord[];
  findings: Finding[];
  chart: Chart;
}

/** However busy the site is, looking at it takes no more than this share of the page's time. */
const DUTY = 0.2;
const SHORTEST_PAUSE_MS = 50;

/** Follows the proxy, and dispatches `change` with each new view. */
export class Observer extends EventTarget {
  view?: View;

  constructor(ready: Promise<Sandbox>, state: State) {
    super();
    const checker = loadChecker(new URL('/check.wasm', location.href));
    checker.catch((error) => state.addProblem({ title: 'The inspector could not load', detail: error.message }));
    Promise.all([ready, checker]).then(
      (loaded) => this.#follow(...loaded),
      () => {},
    );
  }

  async #follow(sandbox: Sandbox, checker: Checker): Promise<void> {
    const { proxy, siteUrl } = sandbox;
    const builtins = await listBuiltins();
    let wake = () => {};
    for (const type of ['change', 'record']) proxy.addEventListener(type, () => wake());
    for (;;) {
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const began = performance.now();
      const snapshot = { timeline: proxy.timeline(), tools: proxy.tools, siteUrl };
      const [first = 0, last = 0] = [snapshot.timeline[0]?.at, snapshot.timeline.at(-1)?.at];
      // Some room past the last record, so that what is still open can be seen.
      const chart = checker.chart(snapshot, last + Math.max(250, (last - first) * 0.05));
      // A fault that has been fixed since must not stay in the list.
      const timeline = snapshot.timeline.filter(({ seq }) => seq > sandbox.state.staleRecords);
      const findings = checker.findings({ ...snapshot, timeline });
      this.view = { ...snapshot, sandbox, checker, builtins, usage: proxy.usage, findings, chart };
      this.dispatchEvent(new Event('change'));
      const pause = Math.max(SHORTEST_PAUSE_MS, (performance.now() - began) * (1 / DUTY - 1));
      await Promise.all([changed, new Promise((resolve) => setTimeout(resolve, pause))]);
      // Records come in bursts, and the rest of this one is still on its way.
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
}

/** `proxy.tools` holds the site's tools only. These three are read from the page, as an agent reads them. */
async function listBuiltins(): Promise<Descriptor[]> {
  const tools = (await document.modelContext?.getTools()) ?? [];
  return tools
    .filter(({ name }) => /^playground_(navigate|get_current_url|request)$/.test(name))
    .map(({ name, title, description, inputSchema, annotations }) => ({
      name,
      title,
      description,
      inputSchema: typeof inputSchema === 'string' ? JSON.parse(inputSchema) : inputSchema,
      annotations: { ...annotations },
    }));
}
