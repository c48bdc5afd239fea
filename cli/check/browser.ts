/** Starts the browser and the site, runs the check's commands to the end, and stops both. */

import type { Browser } from 'playwright-core';
import type { Run } from '../../crates/check/js/run.js';
import { findChromium, WEBMCP_FLAG } from '../chromium.js';
import { startSandbox } from '../serve.js';
import { say } from '../terminal.js';
import type { Settings } from './arguments.js';
import { Driver, type Target } from './driver.js';
import { causeOf, Refusal, within } from './errors.js';
import { trackTimers } from './in-page.js';
import { readSession } from './login.js';
import { openSandbox } from './sandbox-target.js';
import { openSite } from './url-target.js';

/** A page that freezes, or a browser that stops answering, has no time limit of its own. */
const OPEN_LIMIT_MS = 90_000;
const CLOSE_LIMIT_MS = 10_000;

async function start(flags: string[]): Promise<Browser> {
  // Playwright takes a while to load, which no other command and no mistake in a scenario should wait for.
  const { chromium } = await import('playwright-core');
  const options = { executablePath: findChromium(), args: [WEBMCP_FLAG, ...flags] };
  // Chromium's own sandbox cannot start as root, nor in many containers.
  if (process.getuid?.() !== 0) {
    const browser = await chromium.launch({ ...options, chromiumSandbox: true }).catch(() => undefined);
    if (browser) return browser;
    say("Chromium's process sandbox cannot start here. Trying without it.");
  }
  return chromium.launch(options);
}

export async function drive(run: Run, settings: Settings, showProgress: () => void): Promise<void> {
  const { url, plugins, wordpress, storageState, account, timeoutMs } = settings;
  const session = storageState === undefined ? undefined : await readSession(storageState);
  const browsers: Promise<Browser>[] = [];
  const launch = (flags: string[] = []) => {
    const browser = start(flags).catch((error) => {
      throw new Refusal(`No browser could start: ${causeOf(error)}`);
    });
    browsers.push(browser);
    return browser;
  };
  let sandbox: Awaited<ReturnType<typeof startSandbox>> | undefined;
  try {
    let target: Target | undefined;
    if (url === undefined) {
      const browser = launch();
      // It starts while the sandbox does, and is awaited below.
      browser.catch(() => undefined);
      sandbox = await startSandbox({ plugins, wordpress, onProgress: say }).catch((error) => {
        throw new Refusal(causeOf(error));
      });
      say('Starting WordPress…');
      target = await openSandbox(await (await browser).newContext(), sandbox.url, run);
    } else {
      say('Opening the site…');
      target = await within(OPEN_LIMIT_MS, 'The site did not open', openSite(launch, { url, account }, session, run));
    }
    if (!target) return;
    await target.page.addInitScript(trackTimers);
    const driver = await Driver.attach(target, timeoutMs);
    for (let command = run.advance(); command; showProgress()) command = run.advance(await driver.perform(command));
  } finally {
    const closed = Promise.allSettled([...browsers.map(async (browser) => (await browser).close()), sandbox?.close()]);
    // A browser that will not close must not cost the report. Playwright kills it when this process exits.
    await within(CLOSE_LIMIT_MS, 'The browser did not close', closed).catch(() =>
      setTimeout(process.exit, CLOSE_LIMIT_MS).unref(),
    );
  }
}
