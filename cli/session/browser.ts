/** Where a session's pages come from: a browser that it starts, or a page that its user lends it. */

import { createRequire } from 'node:module';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { findChromium, PLAIN_WINDOW_FLAG, WEBMCP_FLAG } from '../chromium.js';
import { causeOf, Refusal } from './errors.js';

/**
 * Chromium takes an intercepted page for a public one, and keeps it from the local network. A site that is itself
 * there gains nothing by this flag.
 */
export const LOCAL_SITE_FLAG = '--ip-address-space-overrides=0.0.0.0/0=public,[::]/0=public';

/** A new profile has no compiled PHP. V8 would spend longer on most of its functions than they ever run. */
const LIGHT_COMPILING = [
  '--wasm-tiering-budget=200000000',
  '--wasm-lazy-validation',
  '--no-wasm-inlining',
  '--no-wasm-loop-unrolling',
  '--no-wasm-loop-peeling',
];

/** wp-admin fades from page to page, which takes a tenth of a check's processor time. */
const NO_FADING_FLAG = `${PLAIN_WINDOW_FLAG},ViewTransitionOnNavigation`;

export interface Pages {
  /** The page that is to frame the site. */
  main(flags: string[], options?: BrowserContextOptions): Promise<Page>;
  /** A page with cookies of its own, to look the site over and to log in. */
  spare(flags: string[], options: BrowserContextOptions): Promise<Page>;
  close(): Promise<unknown>;
}

interface Launch {
  headed?: boolean;
  onProgress(message: string): void;
}

async function launch(flags: string[], { headed, onProgress }: Launch): Promise<Browser> {
  // Playwright takes a while to load, which no other command and no mistake in a scenario should wait for.
  // `import` would first search its megabytes for exports.
  const { chromium }: typeof import('playwright-core') = createRequire(import.meta.url)('playwright-core');
  const options = {
    executablePath: findChromium(),
    args: [WEBMCP_FLAG, NO_FADING_FLAG, `--js-flags=${LIGHT_COMPILING.join(' ')}`, ...flags],
    headless: !headed,
    // What Ctrl+C means is for the session's user to say. Playwright still ends the browser when this process exits.
    handleSIGINT: false,
  };
  // Chromium's own sandbox cannot start as root, nor in many containers.
  if (process.getuid?.() !== 0) {
    const browser = await chromium.launch({ ...options, chromiumSandbox: true }).catch(() => undefined);
    if (browser) return browser;
    onProgress("Chromium's process sandbox cannot start here. Trying without it.");
  }
  return chromium.launch(options);
}

/** Starts a browser for each set of flags that is asked for. */
export function ownPages(settings: Launch): Pages {
  const browsers = new Map<string, Promise<Browser>>();
  const open = async (flags: string[], options?: BrowserContextOptions) => {
    const started = browsers.get(flags.join()) ?? launch(flags, settings);
    browsers.set(flags.join(), started);
    const browser = await started.catch((error) => {
      throw new Refusal(`No browser could start: ${causeOf(error)}`);
    });
    return (await browser.newContext({ ...(settings.headed && { viewport: null }), ...options })).newPage();
  };
  return {
    main: open,
    spare: open,
    close: () => Promise.allSettled([...browsers.values()].map(async (browser) => (await browser).close())),
  };
}

/** The lender has chosen the browser's flags, and keeps the page. */
export function lentPages(page: Page): Pages {
  const spares: Page[] = [];
  return {
    async main(_flags, options) {
      if (options?.httpCredentials) await page.context().setHTTPCredentials(options.httpCredentials);
      return page;
    },
    async spare(_flags, options) {
      const spare = await page.context().browser()?.newPage(options);
      if (!spare) throw new Refusal('A running site needs a page of a browser that can open other contexts.');
      spares.push(spare);
      return spare;
    },
    close: () => Promise.allSettled(spares.map((spare) => spare.close())),
  };
}
