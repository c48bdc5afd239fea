/** The sandbox's own host page, without its inspector. */

import type { Page } from 'playwright-core';
import type { Sandbox } from '../../sandbox/types.js';
import { within } from './errors.js';
import type { Stage } from './stage.js';

const BOOT_LIMIT_MS = 120_000;

export async function openSandbox(page: Page, hostUrl: string): Promise<Stage> {
  await page.goto(`${hostUrl}?bare&blank`);
  const booted = page.evaluateHandle((): Promise<Sandbox> => Reflect.get(window, 'toolhoist'));
  const sandbox = await within(BOOT_LIMIT_MS, 'WordPress did not start', booted);
  return {
    page,
    siteUrl: await sandbox.evaluate(({ siteUrl }) => siteUrl),
    frame: () => page.mainFrame().childFrames()[0]?.childFrames()[0],
    open: (url) => sandbox.evaluate((site, url) => site.goto(url), url),
    login: (loggedIn, url) =>
      sandbox.evaluate((site, { loggedIn, url }) => site.login(loggedIn, url), { loggedIn, url }),
    back: () => sandbox.evaluate((site) => site.back()),
    reload: () => sandbox.evaluate((site) => site.reload()),
    secrets: () => [],
    close: () => sandbox.dispose(),
  };
}
