import type { Frame } from '@playwright/test';
import type { TimelineRecord, Tool } from '../../crates/host/js/types.js';
import type { SiteOptions } from '../site-options.js';

/** Relative paths start at the folder of Playwright's configuration. */
export type ToolhoistOptions =
  | (Omit<SiteOptions, 'map'> & { url?: undefined })
  | {
      /** A running site, which tests share and may change. */
      url: string;
      /** Default: `TOOLHOIST_USER` and `TOOLHOIST_PASSWORD`. */
      account?: { user: string; password: string };
      /** The file of a login that Playwright saved, in place of `account`. */
      storageState?: string;
    };

export interface SiteRequest {
  method?: string;
  headers?: Record<string, string>;
  /** An object is sent as JSON. */
  body?: string | object;
}

export interface SiteResponse {
  status: number;
  headers: Record<string, string>;
  text: string;
  json<Body = unknown>(): Body;
}

/** One site, framed in the test's own page. It starts as a visitor, on its front page. */
export interface Site {
  /** The home address, ending in a slash. */
  readonly url: string;
  /** Where the site's pages are: use it as you would `page`, but navigate with `goto`. */
  readonly frame: Frame;
  /** The tools that an agent can call now. To wait for one, use `toHaveTool`. */
  readonly tools: Tool[];
  /** Opens a path within the site. Rejects if it cannot be reached, or answers with a status of 500 or above. */
  goto(path: string): Promise<void>;
  /** Becomes a user or a role, the administrator with `true` or a visitor with `false`, then opens `path` or reloads. */
  login(who?: string | boolean, path?: string): Promise<void>;
  /** Waits for the tool, and calls it once. Rejects with a `ToolError` if the call fails. */
  call<Result = unknown>(
    tool: string,
    input?: object,
    options?: { signal?: AbortSignal; timeout?: number },
  ): Promise<Result>;
  /** Asks the site as the logged-in user, with the REST nonce. It resolves whatever the status. */
  request(path: string, options?: SiteRequest): Promise<SiteResponse>;
  /** In the sandbox: runs PHP inside WordPress as the logged-in user, and gives its output. */
  php(code: string): Promise<string>;
  timeline(): Promise<TimelineRecord[]>;
}
