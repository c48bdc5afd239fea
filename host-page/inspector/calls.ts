/** The person's calls. They outlive the panel that began them, as does whatever was typed into it. */

import type { Remote } from 'comlink';
import type { Finding, RunningCall } from '../../crates/check/js/index.js';
import type { Descriptor, Failure, TimelineRecord, Tool } from '../../crates/host/js/types.js';
import type { Stage } from '../stage.js';
import type { CheckerWorker } from './checker.js';
import type { Evidence } from './evidence.js';
import type { Drafts } from './fields.js';
import { asText, isObject } from './format.js';

export interface Result {
  input: string;
  text: string;
  ms: number;
  isError: boolean;
  failure?: Failure['error'];
  findings: Finding[];
}

/** All that the inspector holds for one tool's name. */
export interface Desk {
  drafts: Drafts;
  /** Present while the raw JSON is what is being edited. */
  json?: string;
  running?: { controller: AbortController; from: number };
  result?: Result;
}

/** A longer payload is exported from the proxy's own preview. */
const LONGEST_KEPT = 100_000;

/** Dispatches `change`. */
export class Calls extends EventTarget {
  #desks = new Map<string, Desk>();
  /** The proxy keeps only how a payload begins, and a secret is best recognised in the whole. */
  #payloads = new WeakMap<TimelineRecord, { input: string; result: string }>();

  constructor(
    private readonly stage: Stage,
    private readonly evidence: Evidence,
    private readonly checker: Remote<CheckerWorker>,
    private readonly onStart: () => void,
  ) {
    super();
  }

  get running(): RunningCall[] {
    return [...this.#desks].flatMap(([tool, { running }]) => (running ? [{ tool, from: running.from }] : []));
  }

  deskOf(tool: string): Desk {
    return this.#desks.get(tool) ?? { drafts: new Map() };
  }

  update(tool: string, changes: Partial<Desk>): void {
    this.#desks.set(tool, { ...this.deskOf(tool), ...changes });
    this.dispatchEvent(new Event('change'));
  }

  withWholePayloads(record: TimelineRecord): TimelineRecord {
    return { ...record, ...this.#payloads.get(record) };
  }

  async call(tool: Descriptor, input: object): Promise<void> {
    const { site } = this.stage;
    if (!site || this.deskOf(tool.name).running) return;
    const running = { controller: new AbortController(), from: this.evidence.now() };
    this.update(tool.name, { running, result: undefined });
    this.onStart();
    const value = await site.proxy.call(tool.name, input, { signal: running.controller.signal });
    const ms = this.evidence.now() - running.from;
    this.update(tool.name, { running: undefined });
    // A tool may itself return `isError`, with or without the rest of a failure.
    const isError = isObject(value) && value.isError === true;
    const isFailure = isError && isObject(value.error) && typeof value.error.outcome === 'string';
    const failure = isFailure ? (value.error as Failure['error']) : undefined;
    const whole = { input: asText(input), result: asText(failure ?? value) };
    const record = this.evidence.recordOfCall(tool.name);
    if (record && whole.input.length + whole.result.length < LONGEST_KEPT) this.#payloads.set(record, whole);
    const findings = tool.outputSchema ? await this.checker.resultFindings(tool as Tool, value) : [];
    this.update(tool.name, { result: { input: whole.input, text: whole.result, ms, isError, failure, findings } });
  }
}
