import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test } from '@playwright/test';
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

/** Runs the built `toolhoist check`, with a browser that reaches only loopback. `shop.test` is loopback too. */
export function check(args: string[], env: Record<string, string> = {}) {
  const flag = OFFLINE_FLAG.replace('MAP', 'MAP shop.test 127.0.0.1, MAP');
  const browser = file('chromium', `#!/bin/sh\nexec "${findChromium()}" "${flag}" "$@"\n`, 0o755);
  const clean = { FORCE_COLOR: '0', TOOLHOIST_USER: '', TOOLHOIST_PASSWORD: '', TOOLHOIST_CHROMIUM: browser };
  const options = { cwd: dirname(browser), env: { ...process.env, ...clean, ...env }, maxBuffer: 2 ** 28 };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const command = [fromRoot('dist/cli.js'), 'check', ...args];
    execFile(process.execPath, command, { ...options, timeout: test.info().timeout }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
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
