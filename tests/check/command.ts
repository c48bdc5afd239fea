import { type ChildProcess, execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';
import { findChromium } from '../../cli/chromium.js';
import { OFFLINE_FLAG } from '../support/browser.js';

export const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const example = (name: string) => fromRoot(`dist/wordpress/examples/${name}`);
export const ADMIN = { TOOLHOIST_USER: 'admin', TOOLHOIST_PASSWORD: 'password' };

/** Writes a file in the test's own folder, where the command runs. */
export function file(name: string, content: string | Uint8Array | object, mode?: number): string {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  const isRaw = typeof content === 'string' || content instanceof Uint8Array;
  writeFileSync(path, isRaw ? content : JSON.stringify(content, null, 2), { mode });
  return path;
}

export const scenario = (...steps: object[]) => file('scenario.json', { steps });

/** A file, a text in it, and what to put there. */
export type Edit = [file: string, before: string | RegExp, after: string];

/** A copy of a plugin in the test's own folder, with changes. */
export function edited(plugin: string, edits: Edit[]): string {
  const copy = test.info().outputPath(basename(plugin));
  cpSync(plugin, copy, { recursive: true });
  for (const [name, before, after] of edits) {
    const text = readFileSync(join(copy, name), 'utf8');
    expect(text).toMatch(before);
    writeFileSync(join(copy, name), text.replace(before, after));
  }
  return copy;
}

/** Names a browser that reaches only loopback. `shop.test` is loopback too. */
export function offlineEnvironment() {
  const flag = OFFLINE_FLAG.replace('MAP', 'MAP shop.test 127.0.0.1, MAP');
  const browser = file('chromium', `#!/bin/sh\nexec "${findChromium()}" "${flag}" "$@"\n`, 0o755);
  return { ...process.env, FORCE_COLOR: '0', TOOLHOIST_USER: '', TOOLHOIST_PASSWORD: '', TOOLHOIST_CHROMIUM: browser };
}

/** Runs the built `toolhoist check`. */
export function check(args: string[], env: Record<string, string> = {}, onStart?: (child: ChildProcess) => void) {
  const options = { cwd: test.info().outputPath(), env: { ...offlineEnvironment(), ...env }, maxBuffer: 2 ** 28 };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const command = [fromRoot('dist/cli.js'), 'check', ...args];
    const child = execFile(
      process.execPath,
      command,
      { ...options, timeout: test.info().timeout },
      (error, stdout, stderr) => resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
    onStart?.(child);
  });
}

/** The JSON report, with `found` as `code tool,tool` for each finding, and `text` as a person would have read it. */
export async function report(args: string[], env?: Record<string, string>) {
  const { code, stdout, stderr } = await check([...args, '--json'], env);
  if (!stdout) throw new Error(stderr);
  const json = JSON.parse(stdout);
  const found: string[] = json.findings.map(({ code, tools }) => `${code} ${tools}`.trim());
  const failures: string[] = json.steps.flatMap(({ status, message }) => (status === 'failed' ? [message] : []));
  return { ...json, code, found, failures, text: stderr, everything: stdout + stderr };
}
