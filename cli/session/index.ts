/** Opens a session: on the sandbox or a running site, in a browser of its own or on a page that it is lent. */

import type { Page } from 'playwright-core';
import { type SandboxOptions, startSandbox } from '../serve.js';
import { lentPages, ownPages, type Pages } from './browser.js';
import { causeOf, Refusal, within } from './errors.js';
import { openRunningSite, type RunningSite, type RunningSiteOptions } from './running-site.js';
import { openSandbox, type SandboxSite, type Served } from './sandbox-site.js';
import { Session } from './session.js';
import type { Stage } from './stage.js';

export type { Change } from './changes.js';
export type { RunningSite, SandboxSite, Session };

/** A page that freezes, or a browser that stops answering, has no time limit of its own. */
const OPEN_LIMIT_MS = 90_000;
const CLOSE_LIMIT_MS = 10_000;

export interface BrowserOptions {
  /** A page to use in place of a browser of the session's own. It serves one session, and is left open. */
  page?: Page;
  /** Shows the session's own browser. */
  headed?: boolean;
  onProgress?: (message: string) => void;
}

type Closing = { close(): Promise<unknown> };

async function open<OnStage extends Stage>(
  { page, headed, onProgress = () => {} }: BrowserOptions,
  openStage: (pages: Pages, started: Closing[]) => Promise<OnStage>,
): Promise<Session<OnStage>> {
  const pages = page ? lentPages(page) : ownPages({ headed, onProgress });
  const started: Closing[] = [pages];
  const release = async () => {
    const closed = Promise.allSettled(started.map((part) => part.close()));
    await within(CLOSE_LIMIT_MS, 'The browser did not close', closed);
  };
  try {
    const stage = await openStage(pages, started);
    started.push(stage);
    return await Session.start(stage, release);
  } catch (error) {
    await release().catch(() => undefined);
    throw error;
  }
}

/** `sandbox` is the options of one to start, or one that is being served. */
export function openInSandbox(
  sandbox: SandboxOptions | Served,
  options: BrowserOptions = {},
): Promise<Session<SandboxSite>> {
  return open(options, async (pages, started) => {
    // The browser starts while the server does, whose complaints come first.
    const page = pages.main([]);
    page.catch(() => undefined);
    const serve = async (sandbox: SandboxOptions) => {
      const server = await startSandbox({ onProgress: options.onProgress, ...sandbox }).catch((error) => {
        throw new Refusal(causeOf(error));
      });
      started.push(server);
      return server;
    };
    const served = 'url' in sandbox ? sandbox : await serve(sandbox);
    options.onProgress?.('Starting WordPress…');
    return openSandbox(await page, served);
  });
}

export function openOnSite(site: RunningSiteOptions, options: BrowserOptions = {}): Promise<Session<RunningSite>> {
  options.onProgress?.('Opening the site…');
  return open(options, (pages) => within(OPEN_LIMIT_MS, 'The site did not open', openRunningSite(pages, site)));
}
