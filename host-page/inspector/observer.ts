import { wrap } from 'comlink';
import type { Chart, Finding, Origin, Visit } from '../../crates/check/js/index.js';
import type { Descriptor, TimelineRecord, Tool, Usage } from '../../crates/host/js/types.js';
import type { Stage } from '../stage.js';
import { Calls } from './calls.js';
import type { CheckerWorker } from './checker.js';
import { Evidence } from './evidence.js';
import { type Elsewhere, Knowledge } from './knowledge.js';

/** Everything that the panels show, as of one moment. */
export interface View {
  tools: Tool[];
  builtins: Descriptor[];
  elsewhere: Elsewhere[];
  origins: Map<string, Origin>;
  usage: Usage;
  timeline: TimelineRecord[];
  visits: Visit[];
  findings: Finding[];
  chart: Chart;
  /** A page's address as the person would type it. */
  pathOf(url: string): string;
}

const SHORTEST_PAUSE_MS = 50;
/** How often the mark of a running call grows. */
const TICK_MS = 250;
/** Room past the last record, so that what is still open can be seen. */
const ROOM_MS = 250;

/** Follows the site, and dispatches `change` with each new view. */
export class Observer extends EventTarget {
  view?: View;
  readonly calls: Calls;
  readonly knowledge: Knowledge;
  #checker = wrap<CheckerWorker>(new Worker('/checker.js', { type: 'module' }));
  #evidence: Evidence;
  #changed = Promise.withResolvers<void>();

  constructor(readonly stage: Stage) {
    super();
    const wake = () => this.#changed.resolve();
    this.#evidence = new Evidence(stage, wake);
    this.knowledge = new Knowledge(stage, this.#evidence, this.#checker, wake);
    this.calls = new Calls(stage, this.#evidence, this.#checker, wake);
    stage.onStart = (site) => {
      this.#evidence.follow(site);
      this.knowledge.renew();
      site.proxy.addEventListener('change', wake);
      wake();
    };
    stage.onStop = (url) => url && this.#evidence.addVisit({ url, ending: 'stopped' });
    this.#follow().catch((error) =>
      stage.state.addProblem({ title: 'The inspector has stopped', detail: error.message }),
    );
  }

  /** The text of a timeline file. No pattern knows every secret, so payloads are there only if asked for. */
  exportTimeline(withPayloads: boolean): Promise<string> {
    const { site } = this.stage;
    const timeline = this.#evidence.records.map((record) =>
      withPayloads ? this.calls.withWholePayloads(record) : { ...record, input: undefined, result: undefined },
    );
    const { visits } = this.#evidence;
    return this.#checker.exportTimeline({ timeline, visits, tools: site?.proxy.tools ?? [], siteUrl: site?.siteUrl });
  }

  async #follow(): Promise<void> {
    let builtins: Descriptor[] = [];
    for (;;) {
      await this.#changed.promise;
      // Records come in bursts, and the rest of this one is still on its way.
      await pause(0);
      this.#changed = Promise.withResolvers();
      const began = performance.now();
      if (builtins.length === 0) builtins = await listBuiltins();
      await this.#review(builtins);
      if (this.calls.running.length > 0) setTimeout(this.#changed.resolve, TICK_MS);
      // The more there is to judge, the longer the rest, so that a busy site keeps its share of the processor.
      await pause(Math.max(SHORTEST_PAUSE_MS, performance.now() - began));
    }
  }

  async #review(builtins: Descriptor[]): Promise<void> {
    if (!this.stage.site) return;
    const { proxy, siteUrl } = this.stage.site;
    const { tools, usage, site } = proxy;
    const { records: timeline, clues, visits, freshFrom } = this.#evidence;
    const { account, elsewhere } = this.knowledge;
    const { running } = this.calls;
    const snapshot = { timeline, tools, siteUrl, budget: usage.budget, clues, account, visits, running };
    const last = Math.max(timeline.at(-1)?.at ?? 0, visits.at(-1)?.at ?? 0);
    const room = Math.max(ROOM_MS, (last - (visits.at(-1)?.at ?? 0)) * 0.05);
    const review = await this.#checker.review(
      snapshot,
      freshFrom,
      running.length > 0 ? this.#evidence.now() : last + room,
    );
    const pathOf = (url: string) => site?.pathOf(url) ?? url;
    this.view = { ...review, tools, builtins, elsewhere, usage, timeline, visits: [...visits], pathOf };
    this.dispatchEvent(new Event('change'));
  }
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** `proxy.tools` holds the site's tools only. The built-ins are read from the page, as an agent reads them. */
async function listBuiltins(): Promise<Descriptor[]> {
  const context: typeof document.modelContext = document.modelContext ?? Reflect.get(navigator, 'modelContext');
  const tools = (await context?.getTools?.()) ?? [];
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
