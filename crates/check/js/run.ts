/** The typed side of one `toolhoist check`. */

import type { Command, Location, Observation, Options, Survey, Terminal, Waited } from './generated/types.js';
import init, { locateSite as locate, Runner, scenarioLimit, Waiter } from './generated/wasm.js';
import { toJson } from './json.js';

export type * from './generated/types.js';

/** Where a running site is, or why it cannot be used. */
export async function locateSite(wasm: BufferSource, survey: Survey): Promise<{ Ok: Location } | { Err: string }> {
  await init({ module_or_path: wasm });
  return JSON.parse(locate(toJson(survey)));
}

export type ToolExpectation = Partial<Record<'present' | 'absent' | 'exactly', string[]>>;

/** Gives a function that judges each look at the page, until the expectation is met or its time is up. */
export async function startWait(wasm: BufferSource, expectation: ToolExpectation, timeoutMs: number) {
  await init({ module_or_path: wasm });
  const waiter = new Waiter(toJson(expectation), timeoutMs, performance.now());
  return (seen: Partial<Observation>): Waited =>
    JSON.parse(waiter.observe(toJson({ ...seen, now: performance.now() })));
}

export type Run = Awaited<ReturnType<typeof startRun>>;

/** Times are `performance.now()`, which in Node counts from the start of the process. */
export async function startRun(wasm: BufferSource, options: Options, terminal: Terminal) {
  await init({ module_or_path: wasm });
  const runner = new Runner(toJson(options));
  return {
    /** False if the scenario has mistakes, which the report then lists. */
    readScenario: (file: string, text: string) => runner.readScenario(file, text),
    /** In bytes. */
    scenarioLimit: scenarioLimit(),
    readMap: (file: string, text: string) => runner.readMap(file, text),
    beginInSandbox: (siteUrl: string) => runner.beginInSandbox(siteUrl, performance.now()),
    /** Whether the run needs the password. If this site cannot be checked, the run is over and its report says why. */
    beginOnSite: (survey: Survey) => runner.beginOnSite(toJson(survey), performance.now()),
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
        /** Nothing unless a map was asked for, and every page was seen. */
        map: () => outcome.map(),
      };
    },
  };
}
