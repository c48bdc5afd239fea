import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Browser, test as base, expect } from '@playwright/test';
import { startSandbox } from '../../cli/serve.js';
import { Embedded, startHost } from './host.js';
import { type Site, type SiteOptions, startWordPress } from './site.js';

export const PROBE = fileURLToPath(new URL('probe', import.meta.url));
const EXAMPLES = fileURLToPath(new URL('../../dist/wordpress/examples/', import.meta.url));

type Host = Awaited<ReturnType<typeof startHost>>;

/** Sites that tests share, each started when first needed. */
class Sites {
  #servers = new Map<string, Site>();
  #sandbox?: Embedded;
  #cleanUps: (() => Promise<void>)[] = [];

  constructor(
    readonly browser: Browser,
    readonly host: Host,
  ) {}

  async server(options: SiteOptions = {}): Promise<Site> {
    const key = JSON.stringify(Object.entries(options));
    const allowedHosts = [this.host.origin, this.host.crossSite];
    const site = this.#servers.get(key) ?? (await startWordPress({ plugins: [PROBE], allowedHosts, ...options }));
    this.#servers.set(key, site);
    return site;
  }

  /** For a test that changes the site. It lasts until the next is asked for. */
  async fresh(options: SiteOptions): Promise<Site> {
    await this.#servers.get('fresh')?.close();
    this.#servers.delete('fresh');
    const site = await startWordPress({ plugins: [PROBE], ...options });
    this.#servers.set('fresh', site);
    return site;
  }

  async sandbox(): Promise<Embedded> {
    if (this.#sandbox) return this.#sandbox;
    const sandbox = await startSandbox({ plugins: [PROBE, ...readdirSync(EXAMPLES).map((name) => EXAMPLES + name)] });
    const page = await this.browser.newPage();
    this.#cleanUps.push(sandbox.close, () => page.close());
    await page.goto(`${sandbox.url}?bare&blank`);
    this.#sandbox = new Embedded(page, await page.evaluate(async () => (await window.toolhoist).siteUrl));
    return this.#sandbox;
  }

  async close(): Promise<void> {
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
    for (const site of this.#servers.values()) await site.close();
  }
}

interface Fixtures {
  /** Which WordPress `wp` is: one under `php -S`, or the one in the browser. */
  runtime: SiteOptions | 'sandbox';
  wp: Embedded;
}

export const test = base.extend<Fixtures, { host: Host; sites: Sites }>({
  host: [
    async ({ browserName: _ }, use) => {
      const host = await startHost();
      await use(host);
      host.close();
    },
    { scope: 'worker' },
  ],
  sites: [
    async ({ browser, host }, use) => {
      const sites = new Sites(browser, host);
      await use(sites);
      await sites.close();
    },
    { scope: 'worker' },
  ],
  runtime: [{}, { option: true }],
  wp: async ({ runtime, sites, host, page }, use) => {
    if (runtime === 'sandbox') return use(await sites.sandbox());
    const site = await sites.server(runtime);
    const logged = (await site.log()).length;
    await use(await Embedded.open(page, host.origin, site.url));
    expect((await site.log()).slice(logged), "PHP's log").toBe('');
  },
});

const RUNTIMES = {
  'under php -S': {},
  'in the browser': 'sandbox',
  'in a subfolder with plain permalinks': { path: '/blog/', permalinks: 'plain' },
  'under /scope:x/ as a must-use plugin': { path: '/scope:x/', toolhoist: 'must-use' },
} as const;

type Runtime = keyof typeof RUNTIMES;
export const BOTH: Runtime[] = ['under php -S', 'in the browser'];
export const EVERYWHERE = Object.keys(RUNTIMES) as Runtime[];

/** Declares the same tests for several kinds of site. */
export function on(names: Runtime[], declare: () => void): void {
  for (const name of names) {
    test.describe(name, () => {
      test.use({ runtime: RUNTIMES[name] });
      declare();
    });
  }
}

/** Matches a failure by its `error` member. */
export const failure = (error: object) => ({ isError: true, error });

export { expect };
