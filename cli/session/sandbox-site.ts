/** The sandbox's own host page, without its inspector. */

import type { Page } from 'playwright-core';
import type { User } from '../../crates/check/js/run.js';
import type { FramedSandbox } from '../../sandbox/sandbox.js';
import { DATABASE } from '../../sandbox/site/store.js';
import type { Problem } from '../../sandbox/types.js';
import { causeOf, Refusal, within } from './errors.js';
import { clearStorage } from './in-page.js';
import type { Stage } from './stage.js';

const BOOT_LIMIT_MS = 120_000;

/** A sandbox that a server is serving. */
export interface Served {
  url: string;
  /** The slugs of the plugins that it was given. */
  plugins: string[];
}

export interface SandboxSite extends Stage, Pick<Served, 'plugins'> {
  /** Runs PHP inside WordPress, as whoever is logged in, and gives its output. */
  runPhp(code: string): Promise<string>;
  /** Runs a whole PHP file, which loads WordPress if it needs it. */
  runScript(code: string): Promise<string>;
  /** Has PHP make a page that is about to be opened. Until it is, the site shows no trace of that. */
  renderAhead(url: string): Promise<void>;
  /** Leaves the open page as it is. */
  setPluginActive(slug: string, active: boolean): Promise<void>;
  /** Installs what has changed on disk, reloads the page, and gives the plugins that are not running. */
  refreshPlugins(): Promise<Problem[]>;
}

export async function openSandbox(page: Page, { url, plugins }: Served): Promise<SandboxSite> {
  await page.goto(`${url}?bare&blank`);
  const booted = page.evaluateHandle((): Promise<FramedSandbox> => Reflect.get(window, 'toolhoist'));
  const sandbox = await within(BOOT_LIMIT_MS, 'WordPress did not start', booted);
  const middleFrame = () => page.mainFrame().childFrames()[0];
  const users = new Map<string, User | undefined>();
  const user = async () => {
    const name = await sandbox.evaluate(({ state }) => state.user);
    // The roles take a run of PHP.
    if (name && !users.has(name)) users.set(name, (await sandbox.evaluate((site) => site.currentUser())) ?? undefined);
    return name ? users.get(name) : undefined;
  };
  // A Blueprint may have logged in.
  const logOut = () => sandbox.evaluate((site) => site.login(false));
  await logOut();
  return {
    page,
    plugins,
    siteUrl: await sandbox.evaluate(({ siteUrl }) => siteUrl),
    frame: () => middleFrame()?.childFrames()[0],
    open: (url) => sandbox.evaluate((site, url) => site.goto(url), url),
    login: (who, url) =>
      sandbox
        .evaluate((site, { who, url }) => site.login(who, url), { who, url })
        .catch(async (error) => {
          const now = await user();
          const isUnknown = typeof who === 'string' && now?.name !== who && !now?.roles.includes(who);
          throw isUnknown ? new Refusal(causeOf(error)) : error;
        }),
    user,
    back: () => sandbox.evaluate((site) => site.back()),
    reload: () => sandbox.evaluate((site) => site.reload()),
    async reset() {
      users.clear();
      await sandbox.evaluate((site) => site.reset(false));
      await Promise.all([logOut(), middleFrame()?.evaluate(clearStorage, DATABASE)]);
    },
    runPhp: (code) => sandbox.evaluate((site, code) => site.runPhp(code), code),
    runScript: (code) => sandbox.evaluate((site, code) => site.runPhp(code, { loadWordPress: false }), code),
    renderAhead: (url) => sandbox.evaluate((site, url) => site.renderAhead(url), url),
    setPluginActive: (slug, active) =>
      sandbox.evaluate((site, { slug, active }) => (active ? site.activatePlugin(slug) : site.deactivatePlugin(slug)), {
        slug,
        active,
      }),
    refreshPlugins: () =>
      sandbox.evaluate(async (site) => {
        await site.refreshPlugins();
        return site.state.problems.filter(({ plugin }) => plugin);
      }),
    secrets: () => [],
    close: () => sandbox.dispose(),
  };
}
