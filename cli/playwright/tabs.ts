/** Starting WordPress takes several times as long as resetting it, so a worker's tests share a tab where that is safe. */

import type { BrowserContext, Page } from 'playwright-core';
import type { SandboxSite, Session } from '../session/index.js';

/** The page that a test's site is in. */
export class Tab {
  /** The sandbox that an earlier test left running here. */
  session?: Session<SandboxSite>;
  /** A route, an init script or a clock cannot be taken back, so no test inherits a tab that may have one. */
  isReusable = false;
  #page?: Promise<Page>;

  constructor(readonly context: BrowserContext) {}

  page(): Promise<Page> {
    this.#page ??= this.context.newPage();
    return this.#page;
  }
}

/** Holds a worker's shared tab from one test to the next. */
export class TabKeeper {
  #kept?: { tab: Tab; options: string; lent: BrowserContext };

  /**
   * Gives the context that a test is to use in place of `own`, which Playwright made with the test's options.
   * `settings` are those of its options that Playwright does not keep on the context.
   */
  async lend(own: BrowserContext, settings: object): Promise<BrowserContext> {
    // Playwright has no public way to ask. Without an answer, nothing is shared.
    const known: { recordVideo?: unknown } | undefined = Reflect.get(own, '_options');
    const browser = own.browser();
    if (!known || known.recordVideo || !browser) return own;
    const options = JSON.stringify([known, settings]);
    if (this.#kept?.options !== options) {
      await this.close();
      // During a test, a new context gets that test's options.
      const tab = Object.assign(new Tab(await browser.newContext()), { isReusable: true });
      this.#kept = { tab, options, lent: spoilingOnUse(tab) };
    }
    return this.#kept.lent;
  }

  tabIn(context: BrowserContext): Tab {
    return context === this.#kept?.lent ? this.#kept.tab : new Tab(context);
  }

  async takeBack(hasPassed: boolean): Promise<void> {
    const tab = this.#kept?.tab;
    // A test may also have closed the page, or opened another.
    const [page, ...others] = tab?.context.pages() ?? [];
    const isAsLent = others.length === 0 && Boolean(page) === Boolean(tab?.session);
    if (!hasPassed || !tab?.isReusable || !isAsLent) await this.close();
  }

  async close(): Promise<void> {
    const context = this.#kept?.tab.context;
    this.#kept = undefined;
    await context?.close();
  }
}

/** The `site` fixture needs the context too, so only its use tells that a test asked for it. */
function spoilingOnUse(tab: Tab): BrowserContext {
  return new Proxy(tab.context, {
    get(context, name) {
      const member = Reflect.get(context, name);
      // Every `await` looks for a `then`.
      if (name !== 'then') tab.isReusable = false;
      return typeof member === 'function' ? member.bind(context) : member;
    },
  });
}
