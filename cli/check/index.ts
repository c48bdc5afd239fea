/** `toolhoist check`: drives a browser as `crates/check` directs, and prints what it concludes. */

import { basename, resolve } from 'node:path';
import { type Run, startRun } from '../../crates/check/js/run.js';
import { causeOf, Refusal } from '../session/errors.js';
import { builtFile, readText, writeText } from '../session/files.js';
import { readArguments, type Settings, USAGE } from './arguments.js';
import { drive } from './driver.js';

/** Runs `toolhoist check` and resolves with its exit code. */
export async function runCheck(args: string[]): Promise<number> {
  let settings: Settings | undefined;
  try {
    settings = readArguments(args, process.env);
  } catch (error) {
    throw new Error(`${causeOf(error)}\n\n${USAGE}`);
  }
  if (!settings) {
    console.log(USAGE);
    return 0;
  }
  const { url, plugins, timeoutMs, account, storageState, json, junit, html } = settings;
  // With --json, standard output holds the JSON and nothing else.
  const screen = json ? process.stderr : process.stdout;
  // A reader that stops early, as `head` does, must not cost the reports or the exit code.
  process.stdout.on('error', (error) => {
    if (error.code !== 'EPIPE') throw error;
  });
  const color = process.env.FORCE_COLOR ? process.env.FORCE_COLOR !== '0' : Boolean(screen.isTTY && screen.hasColors());
  const target = url ?? plugins.map((path) => basename(resolve(path))).join(', ');
  const run = await startRun(
    await builtFile('check.wasm'),
    { target, timeoutMs, password: account?.password, hasSession: storageState !== undefined },
    { columns: screen.columns || 120, color },
  );
  process.once('SIGINT', () => process.exit(130));
  const showProgress = () => void screen.write(run.progress());
  await check(run, settings, showProgress).catch((error) => run.abandon(causeOf(error), error instanceof Refusal));
  showProgress();

  const report = run.finish();
  screen.write(report.terminal());
  if (json) process.stdout.write(report.json());
  if (junit) await writeText(junit, report.junit());
  if (html) await writeText(html, report.html());
  return report.exitCode;
}

async function check(run: Run, settings: Settings, showProgress: () => void): Promise<void> {
  const { scenario } = settings;
  if (scenario !== undefined && !run.readScenario(scenario, await readText(scenario))) return;
  await drive(run, settings, showProgress);
}
