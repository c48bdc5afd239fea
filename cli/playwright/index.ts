/** `toolhoist/playwright`: Playwright's `test`, with a `site` for each test. */

import { dirname, resolve } from 'node:path';
import {
  test as base,
  type PlaywrightTestArgs,
  type PlaywrightTestOptions,
  type PlaywrightWorkerArgs,
  type PlaywrightWorkerOptions,
  type TestInfo,
  type TestType,
  type WorkerInfo,
} from '@playwright/test';
import type { Page } from 'playwright-core';
import { loadChecker } from '../../crates/check/js/index.js';
import { findChromium, WEBMCP_FLAG } from '../chromium.js';
import { startSandbox } from '../serve.js';
import { LOCAL_SITE_FLAG } from '../session/browser.js';
import { openInSandbox, openOnSite } from '../session/index.js';
import { seemsLocal } from '../session/running-site.js';
import { accountIn } from '../site-address.js';
import { say } from '../terminal.js';
import { checkWasm, TestSite } from './site.js';
import type { Site, ToolhoistOptions } from './types.js';

export type { Tool } from '../../crates/host/js/types.js';
export { expect } from './matchers.js';
export { ToolError } from './site.js';
export type * from './types.js';

/** For `defineConfig<{}, WorkerOptions>`. */
export interface WorkerOptions {
  toolhoist: ToolhoistOptions;
}

/** The first run downloads WordPress and PHP. */
const SERVER_LIMIT_MS = 600_000;
/** The site's start is not taken from the test's own time. */
const SITE_LIMIT_MS = 180_000;

const located = (path: string, { config }: WorkerInfo) => resolve(dirname(config.configFile ?? 'here'), path);

/** Calls' inputs and results stay out, since reports end up in CI and bug trackers. */
async function attachEvidence(site: TestSite, info: TestInfo): Promise<void> {
  const checker = await loadChecker(await checkWasm());
  const timeline = (await site.timeline()).map((record) => ({ ...record, input: undefined, result: undefined }));
  const snapshot = { timeline, tools: site.session.tools, siteUrl: site.url, clues: site.clues };
  const attach = (name: string, body: string) => info.attach(name, { body, contentType: 'application/json' });
  await attach('toolhoist-timeline.json', checker.exportTimeline(snapshot));
  await attach('toolhoist-findings.json', JSON.stringify(checker.findings(snapshot), null, 2));
}

type Served = { url: string; plugins: string[] };

// Spelt out, since the inferred type names a package that pnpm does not let this one see.
type Test = TestType<
  PlaywrightTestArgs & PlaywrightTestOptions & { site: Site },
  PlaywrightWorkerArgs & PlaywrightWorkerOptions & WorkerOptions
>;

export const test: Test = base.extend<{ site: Site }, WorkerOptions & { toolhoistServer: Served | undefined }>({
  toolhoist: [{}, { option: true, scope: 'worker' }],

  launchOptions: [
    async ({ launchOptions, browserName, toolhoist }, use, { project }) => {
      if (browserName !== 'chromium') return use(launchOptions);
      const flags = toolhoist.url !== undefined && seemsLocal(toolhoist.url) ? [LOCAL_SITE_FLAG] : [];
      // The fixture `channel` depends on this one, and so cannot be asked.
      const channel = project.use.channel ?? launchOptions.channel;
      const executablePath = launchOptions.executablePath ?? (channel ? undefined : findChromium());
      await use({ ...launchOptions, executablePath, args: [WEBMCP_FLAG, ...flags, ...(launchOptions.args ?? [])] });
    },
    { scope: 'worker', box: true },
  ],

  toolhoistServer: [
    async ({ toolhoist }, use, info) => {
      if (toolhoist.url !== undefined) return use(undefined);
      const { plugins, blueprint, wordpress, php } = toolhoist;
      if (!plugins?.length && !blueprint)
        throw new Error('Set the option `toolhoist` to { plugins }, { blueprint } or { url }.');
      const server = await startSandbox({
        plugins: plugins?.map((path) => located(path, info)),
        blueprint: blueprint && located(blueprint, info),
        wordpress: wordpress && located(wordpress, info),
        php,
        onProgress: say,
      });
      await use(server);
      await server.close();
    },
    { scope: 'worker', box: true, timeout: SERVER_LIMIT_MS },
  ],

  site: [
    async ({ page, toolhoist, toolhoistServer }, use, info) => {
      const lent = { page: page as Page };
      const open = async () => {
        if (toolhoist.url === undefined) return openInSandbox(toolhoistServer as Served, lent);
        const { url, account = accountIn(process.env), storageState } = toolhoist;
        return openOnSite({ url, account, storageState: storageState && located(storageState, info) }, lent);
      };
      const site = new TestSite(await open());
      try {
        await site.session.goto(site.url);
        await use(site);
        // A page that has frozen or crashed has no timeline to give, and the test has its own error to show.
        if (info.status !== info.expectedStatus) await attachEvidence(site, info).catch(() => undefined);
      } finally {
        await site.session.close();
      }
    },
    { timeout: SITE_LIMIT_MS },
  ],
});
