/** `--plugin`: the sandbox's own host page, without its inspector. */

import type { BrowserContext } from 'playwright-core';
import type { Run } from '../../crates/check/js/run.js';
import type { Sandbox } from '../../host-page/sandbox.js';
import type { Target } from './driver.js';
import { within } from './errors.js';

const BOOT_LIMIT_MS = 120_000;

export async function openSandbox(context: BrowserContext, url: string, run: Run): Promise<Target> {
  const page = await context.newPage();
  await page.goto(`${url}?bare&blank`);
  const booted = page.evaluateHandle((): Promise<Sandbox> => Reflect.get(window, 'toolhoist'));
  const sandbox = await within(BOOT_LIMIT_MS, 'WordPress did not start', booted);
  run.beginInSandbox(await sandbox.evaluate(({ siteUrl }) => siteUrl));
  return {
    page,
    frame: () => page.mainFrame().childFrames()[0]?.childFrames()[0],
    open: (url, logIn) =>
      sandbox.evaluate((site, { url, logIn }) => (logIn ? site.login(true, url) : site.goto(url)), { url, logIn }),
    login: (loggedIn) => sandbox.evaluate((site, loggedIn) => site.login(loggedIn), loggedIn),
    back: () => sandbox.evaluate((site) => site.back()),
    reload: () => sandbox.evaluate((site) => site.reload()),
  };
}
