/** Where things are, for the parts of the site that run apart: the frame, its pages and both workers. */

/** Each tab's site lives under `scope:<id>/` in the sandbox's folder, so that one service worker can serve them all. */
export const SCOPE_PREFIX = 'scope:';

/** Within a scope: gives the `blob:` URL in the query an address that the service worker controls. */
export const BLOB_PATH = 'toolhoist-blob';

/** The `Server` header of every answer from the site. */
export const SERVER_NAME = 'Toolhoist';

/** In PHP's file system. */
export const DOCUMENT_ROOT = '/wordpress';
export const SQLITE_FOLDER = 'wp-content/sqlite';
export const PLUGINS_FOLDER = 'wp-content/plugins';

/** `/try/scope:a1/wp-admin/` is the scope `/try/scope:a1/` and the path `wp-admin/`. */
export function splitScope(pathname: string): { scope: string; path: string } | undefined {
  const [, scope, path = ''] = /^(.*?\/scope:\w+)(?:\/(.*))?$/.exec(pathname) ?? [];
  return scope === undefined ? undefined : { scope: `${scope}/`, path };
}

/** The broadcast channel on which a site and its pages exchange {@link PageNews}. */
export const pagesChannel = (scope: string) => `${scope}pages`;

export interface Cookie {
  name: string;
  value: string;
  path: string;
  /** In milliseconds since 1970. Absent for the length of the session. */
  expires?: number;
  httpOnly: boolean;
}

export type PageNews = { cookies: Cookie[] } | { unsupported: string; url: string };

export interface SiteRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body: Uint8Array;
  withCookies: boolean;
  isNavigation: boolean;
}

export interface SiteResponse {
  status: number;
  headers: [string, string][];
  /** The bytes, or the file of the sandbox's folder that has them. */
  body: Uint8Array<ArrayBuffer> | { path: string; packed: boolean };
}
