import type { Frame, Page } from 'playwright-core';
import type { User, Who } from '../../crates/check/js/run.js';

/** A site in a frame, under a top page that has the proxy. It starts as a visitor, with no page open. */
export interface Stage {
  page: Page;
  /** The site's home address, ending in a slash. */
  siteUrl: string;
  frame(): Frame | undefined;
  open(url: string): Promise<void>;
  /** Changes the user, then opens `url` or reloads. Rejects with a `Refusal` if there is no such user to be had. */
  login(who: Who, url?: string): Promise<void>;
  user(): Promise<User | undefined>;
  back(): Promise<void>;
  reload(): Promise<void>;
  /** Returns to the start. Only the sandbox can also undo what was done on the server. */
  reset(): Promise<void>;
  /** Values that must stay out of reports, besides the cookies. */
  secrets(): string[];
  close(): Promise<unknown>;
}
