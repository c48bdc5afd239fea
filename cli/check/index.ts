/** `toolhoist check`: drives a browser as `crates/check` directs, and prints what it concludes. */

import { once } from 'node:events';
import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { type Run, startRun } from '../../crates/check/js/run.js';
import { MAP_FORMAT } from '../../crates/core/js/generated/builtins.js';
import { causeOf, Refusal } from '../session/errors.js';
import { builtFile, readText, writeText } from '../session/files.js';
import { say, withUsage } from '../terminal.js';
import { MAP_LIMIT } from '../tool-map.js';
import { readArguments, type Settings, USAGE } from './arguments.js';
import { drive } from './driver.js';

const INTERRUPTED = 130;

/** Runs `toolhoist check` and resolves with its exit code. */
export async function runCheck(args: string[]): Promise<number> {
  const settings = withUsage(USAGE, () => readArguments(args, process.env));
  if (!settings) return 0;
  const { url, site, timeoutMs, account, user, roles, maxPages, storageState, json, junit, html, writeMap } = settings;
  // With --json, standard output holds the JSON and nothing else.
  const screen = json ? process.stderr : process.stdout;
  // A reader that stops early, as `head` does, must not cost the reports or the exit code.
  process.stdout.on('error', (error) => {
    if (error.code !== 'EPIPE') throw error;
  });
  const color = process.env.FORCE_COLOR ? process.env.FORCE_COLOR !== '0' : Boolean(screen.isTTY && screen.hasColors());
  const given = [...(site.plugins ?? []), ...(site.blueprint ? [site.blueprint] : [])];
  const target = url ?? given.map((path) => basename(resolve(path))).join(', ');
  const login = { password: account?.password, hasSession: storageState !== undefined, user, roles };
  const run = await startRun(
    await builtFile('check.wasm'),
    { target, timeoutMs, maxPages, writesMap: writeMap !== undefined, ...login },
    { columns: screen.columns || 120, color },
  );
  const showProgress = () => void screen.write(run.progress());
  let wasInterrupted = false;
  const interruption = once(process, 'SIGINT').then(() => {
    wasInterrupted = true;
    throw new Refusal('The check was interrupted.');
  });
  await Promise.race([check(run, settings, showProgress), interruption]).catch((error) =>
    run.abandon(causeOf(error), error instanceof Refusal),
  );
  showProgress();

  const report = run.finish();
  screen.write(report.terminal());
  if (json) await new Promise((written) => process.stdout.write(report.json(), written));
  if (junit) await writeText(junit, report.junit());
  if (html) await writeText(html, report.html());
  const map = writeMap && report.map();
  if (writeMap && map) await writeText(writeMap, map);
  else if (writeMap) say(`${writeMap} was not written, since the check did not see every page.`);
  // The browser may still be at work. Playwright kills it when this process exits.
  if (wasInterrupted) process.exit(INTERRUPTED);
  return report.exitCode;
}

async function check(run: Run, settings: Settings, showProgress: () => void): Promise<void> {
  const { scenarios, map, writeMap } = settings;
  // A map that a merge left unreadable may be replaced, and a file that never was one may not.
  const replaces = writeMap && statSync(writeMap, { throwIfNoEntry: false })?.isFile();
  const replaced = replaces ? await readText(writeMap, MAP_LIMIT) : '';
  if (replaced.trim() && !replaced.includes(JSON.stringify(MAP_FORMAT))) {
    throw new Refusal(`${writeMap} is not a tool map, so --write-map will not replace it.`);
  }
  let isSound = map === undefined || run.readMap(map, await readText(map, MAP_LIMIT));
  for (const file of scenarios) isSound = run.readScenario(file, await readText(file, run.scenarioLimit)) && isSound;
  if (isSound) await drive(run, settings, showProgress);
}
