/** Starting WordPress takes several times as long as resetting it, so a worker's tests share a tab where that is safe. */

import type { BrowserContext, Frame, Page } from 'playwright-core';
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

  /** A frame and its locators lead to their page too. */
  watchFrame(frame: Frame): void {
    const page = frame.page();
    frame.page = () => (this.isReusable ? this.watched(page) : page);
  }

  /** A stand-in for the page or the context. Once a test uses it, no other test gets this tab. */
  watched<Part extends Page | BrowserContext>(part: Part): Part {
    return new Proxy(part, {
      get: (_, name) => {
        // Each locator reads `page().context()._options`, and every `await` looks for a `then`.
        if (name === 'context') return () => this.watched(this.context);
        if (name !== 'then' && !String(name).startsWith('_')) this.isReusable = false;
        const member = Reflect.get(part, name);
        return typeof member === 'function' ? member.bind(part) : member;
      },
    });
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
      // The `site` fixture needs the context too, so only its use tells that a test asked for it.
      this.#kept = { tab, options, lent: tab.watched(tab.context) };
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
