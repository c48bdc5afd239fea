/** The `site` of a test: a session, with failures thrown as a test wants them. */

import { type Clue, startWait, type ToolExpectation } from '../../crates/check/js/run.js';
import type { Failure, TimelineRecord } from '../../crates/host/js/types.js';
import { builtFile } from '../session/files.js';
import type { RunningSite, SandboxSite, Session } from '../session/index.js';
import type { Site, SiteRequest, SiteResponse } from './types.js';

const TOOL_TIMEOUT_MS = 5000;

/** A call that failed. `code` is the proxy's, and `details.code` the tool's own, such as `rest_forbidden`. */
export class ToolError extends Error {
  override name = 'ToolError';
  readonly code: string;
  readonly outcome?: string;
  readonly details?: Failure['error']['details'];

  constructor(tool: string, { error, content }: Partial<Failure>) {
    // A tool may also report its own failure, in MCP's form, which has no code.
    super(`${tool} failed: ${error?.message ?? content?.[0]?.text ?? 'no message'}`);
    this.code = error?.code ?? 'tool_error';
    this.outcome = error?.outcome;
    this.details = error?.details;
  }
}

let wasm: ReturnType<typeof builtFile> | undefined;
export const checkWasm = () => {
  wasm ??= builtFile('check.wasm');
  return wasm;
};

export class TestSite implements Site {
  readonly clues: Clue[] = [];
  #fault?: string;
  #records: TimelineRecord[] = [];

  constructor(readonly session: Session<SandboxSite> | Session<RunningSite>) {
    session.on('change', (change) => {
      if (change.type === 'clues') this.clues.push(...change.clues);
      else if (change.type === 'proxy') this.#records = [...change.records];
      else if (change.type === 'unreachable') this.#fault = change.reason;
      else if (change.type === 'response' && Number(change.status) >= 500) {
        this.#fault = `The page answered with HTTP status ${change.status}.`;
      }
    });
  }

  get url() {
    return this.session.stage.siteUrl;
  }

  get frame() {
    return this.session.frame as Site['frame'];
  }

  get tools() {
    return this.session.tools.filter(({ status }) => status !== 'dropped');
  }

  goto(path: string): Promise<void> {
    return this.#arrive(this.session.goto(path));
  }

  login(who: string | boolean = true, path?: string): Promise<void> {
    return this.#arrive(this.session.login(who, path));
  }

  async call<Result>(tool: string, input?: object, options: { signal?: AbortSignal; timeout?: number } = {}) {
    // The proxy's own tools are not among the site's.
    if (!tool.startsWith('playground_')) {
      const [message] = await this.unmet({ present: [tool] }, options.timeout ?? TOOL_TIMEOUT_MS);
      if (message) throw new ToolError(tool, { error: { code: 'unknown_tool', outcome: 'not_run', message } });
    }
    const result = await this.session.call(tool, input, options);
    if (Object(result).isError === true) throw new ToolError(tool, result as Failure);
    return result as Result;
  }

  async request(path: string, options?: SiteRequest): Promise<SiteResponse> {
    type Answer = { headers: Record<string, string[]>; text?: string; httpStatusCode: number };
    const answer = await this.call<Answer>('playground_request', { url: path, ...options });
    const { httpStatusCode: status, text = '' } = answer;
    const headers = Object.fromEntries(
      Object.entries(answer.headers).map(([name, values]) => [name, values.join(', ')]),
    );
    return { status, headers, text, json: () => JSON.parse(text) };
  }

  async php(code: string): Promise<string> {
    const { stage } = this.session;
    if (!('runPhp' in stage)) throw new Error('Only the sandbox runs PHP for a test.');
    return stage.runPhp(code);
  }

  timeline() {
    return this.session.timeline();
  }

  /** Waits until the tools are as expected, and gives what is still wrong when the time is up. */
  async unmet(expectation: ToolExpectation, timeoutMs: number): Promise<string[]> {
    const { session } = this;
    const judge = await startWait(await checkWasm(), expectation, timeoutMs);
    for (;;) {
      await session.settled();
      const moment = await session.catchUp();
      const verdict = judge({ ...moment, tools: session.tools, records: this.#records.splice(0) });
      if ('over' in verdict) return verdict.over;
      await session.nextChange(verdict.again);
    }
  }

  async #arrive(navigation: Promise<void>): Promise<void> {
    this.#fault = undefined;
    await navigation;
    if (this.#fault) throw new Error(this.#fault);
  }
}
