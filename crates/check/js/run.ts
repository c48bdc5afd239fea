/** The typed side of one `toolhoist check`. `src/run/protocol.rs` documents each field. */

import type { TimelineRecord, Tool } from '../../host/js/types.js';
import init, { Runner } from './generated/wasm.js';
import { toJson } from './json.js';

export interface RunOptions {
  target: string;
  timeoutMs: number;
  password?: string;
  hasSession: boolean;
}

export type Command =
  | { do: 'open'; url: string; logIn: boolean }
  | { do: 'login'; loggedIn: boolean }
  | { do: 'click'; selector: string }
  | { do: 'back' }
  | { do: 'reload' }
  | { do: 'call'; tool: string; input: object }
  | { do: 'fetch'; url: string }
  | { do: 'watch'; ms: number };

export interface Observation {
  now: number;
  timelineNow: number;
  url: string;
  status?: number;
  records: TimelineRecord[];
  tools?: Tool[];
  listed?: string[];
  errors: { message: string; url: string; line: number }[];
  fatals: string[];
  requests: number;
  nextTimer?: number;
  secrets: string[];
  failure?: string;
  result?: unknown;
}

export interface Survey {
  given: string;
  url: string;
  status: number;
  server?: string;
  restRoot?: string;
  files: string[];
  post?: string;
}

export interface Terminal {
  columns: number;
  color: boolean;
}

export type Run = Awaited<ReturnType<typeof startRun>>;

/** Times are `performance.now()`, which in Node counts from the start of the process. */
export async function startRun(wasm: BufferSource, options: RunOptions, terminal: Terminal) {
  await init({ module_or_path: wasm });
  const runner = new Runner(toJson(options));
  return {
    /** False if the scenario has mistakes, which the report then lists. */
    readScenario: (file: string, text: string) => runner.readScenario(file, text),
    beginInSandbox: (siteUrl: string) => runner.beginInSandbox(siteUrl, performance.now()),
    /** Null if this site cannot be checked, and the report then says why. */
    beginOnSite: (survey: Survey): { siteUrl: string; loginPage: string | null; isLocal: boolean } | null =>
      JSON.parse(runner.beginOnSite(toJson(survey), performance.now())),
    advance: (observation?: Observation): Command | null =>
      JSON.parse(runner.advance(observation && toJson(observation))),
    /** The lines for the steps that have ended since the last time. */
    progress: () => runner.progress(toJson(terminal)),
    /** `isOwn` marks text that quotes no site, and so needs no secrets taken out. */
    abandon: (reason: string, isOwn: boolean) => runner.abandon(reason, isOwn, performance.now()),
    finish() {
      const outcome = runner.finish();
      return {
        exitCode: outcome.exitCode(),
        terminal: () => outcome.terminal(toJson(terminal)),
        json: () => outcome.json(),
        junit: () => outcome.junit(),
        html: () => outcome.html(),
      };
    },
  };
}
