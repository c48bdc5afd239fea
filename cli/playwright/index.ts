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
import { loadChecker } from '../../crates/check/js/index.js';
import { findChromium, PLAIN_WINDOW_FLAG, WEBMCP_FLAG } from '../chromium.js';
import { startSandbox } from '../serve.js';
import { LOCAL_SITE_FLAG } from '../session/browser.js';
import { openInSandbox, openOnSite } from '../session/index.js';
import { seemsLocal } from '../session/running-site.js';
import type { Served } from '../session/sandbox-site.js';
import { accountIn } from '../site-address.js';
import { say } from '../terminal.js';
import { checkWasm, TestSite } from './site.js';
import { type Tab, TabKeeper } from './tabs.js';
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

type TestFixtures = { site: Site; toolhoistTab: Tab };
type WorkerFixtures = WorkerOptions & { toolhoistServer: Served | undefined; toolhoistKeeper: TabKeeper };

// Spelt out, since the inferred type names a package that pnpm does not let this one see.
type Test = TestType<
  PlaywrightTestArgs & PlaywrightTestOptions & { site: Site },
  PlaywrightWorkerArgs & PlaywrightWorkerOptions & WorkerOptions
>;

export const test: Test = base.extend<TestFixtures, WorkerFixtures>({
  toolhoist: [{}, { option: true, scope: 'worker' }],

  launchOptions: [
    async ({ launchOptions, browserName, toolhoist }, use, { project }) => {
      if (browserName !== 'chromium') return use(launchOptions);
      const flags = toolhoist.url !== undefined && seemsLocal(toolhoist.url) ? [LOCAL_SITE_FLAG] : [];
      // The fixture `channel` depends on this one, and so cannot be asked.
      const channel = project.use.channel ?? launchOptions.channel;
      const executablePath = launchOptions.executablePath ?? (channel ? undefined : findChromium());
      const args = [WEBMCP_FLAG, PLAIN_WINDOW_FLAG, ...flags, ...(launchOptions.args ?? [])];
      await use({ ...launchOptions, executablePath, args });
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

  toolhoistKeeper: [
    // Named, so that the tab is closed before the browser and the server are.
    async ({ browser: _browser, toolhoistServer: _server }, use) => {
      const keeper = new TabKeeper();
      await use(keeper);
      await keeper.close();
    },
    { scope: 'worker', box: true },
  ],

  context: [
    async ({ context, contextOptions, actionTimeout, navigationTimeout, toolhoist, toolhoistKeeper }, use, info) => {
      if (toolhoist.url !== undefined || contextOptions.recordHar) return use(context);
      await use(await toolhoistKeeper.lend(context, { actionTimeout, navigationTimeout }));
      await toolhoistKeeper.takeBack(info.status === 'passed');
    },
    { scope: 'test', box: true },
  ],

  toolhoistTab: [({ context, toolhoistKeeper }, use) => use(toolhoistKeeper.tabIn(context)), { box: true }],

  async page({ toolhoistTab }, use) {
    toolhoistTab.isReusable = false;
    await use(await toolhoistTab.page());
  },

  site: [
    async ({ toolhoistTab: tab, toolhoist, toolhoistServer }, use, info) => {
      const lent = { page: await tab.page() };
      const earlier = tab.session;
      const open = async () => {
        if (toolhoist.url === undefined) {
          tab.session ??= await openInSandbox(toolhoistServer as Served, lent);
          return tab.session;
        }
        const { url, account = accountIn(process.env), storageState } = toolhoist;
        return openOnSite({ url, account, storageState: storageState && located(storageState, info) }, lent);
      };
      const site = new TestSite(await open());
      try {
        await earlier?.reset();
        await site.session.goto(site.url);
        tab.watchFrame(site.session.frame);
        await use(site);
        // A page that has frozen or crashed has no timeline to give, and the test has its own error to show.
        if (info.status !== info.expectedStatus) await attachEvidence(site, info).catch(() => undefined);
      } finally {
        if (tab.isReusable) site.session.removeAllListeners();
        else await site.session.close();
      }
    },
    { timeout: SITE_LIMIT_MS },
  ],
});
