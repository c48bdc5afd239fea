import type { Frame, Page } from 'playwright-core';

/** A site in a frame, under a top page that has the proxy. It starts as a visitor, with no page open. */
export interface Stage {
  page: Page;
  /** The site's home address, ending in a slash. */
  siteUrl: string;
  frame(): Frame | undefined;
  open(url: string): Promise<void>;
  /** Changes the user, then opens `url` or reloads, so that no tool of the old user stays. */
  login(loggedIn: boolean, url?: string): Promise<void>;
  back(): Promise<void>;
  reload(): Promise<void>;
  /** Values that must stay out of reports, besides the cookies. */
  secrets(): string[];
  close(): Promise<unknown>;
}
