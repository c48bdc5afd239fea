/** Where things are, for the parts of the site that run apart: the server, the frame and both workers. */

/** Each tab's site lives under `scope:<id>/` in the sandbox's folder, so that one service worker can serve them all. */
export const SCOPE_PREFIX = 'scope:';

/** Within a scope: gives the `blob:` URL in the query an address that the service worker controls. */
export const BLOB_PATH = 'toolhoist-blob';

/** In PHP's file system. */
export const DOCUMENT_ROOT = '/wordpress';
export const SQLITE_FOLDER = 'wp-content/sqlite';

/** In the boot archive: the paths and sizes of the files that it leaves out. */
export const ON_DEMAND_LIST = 'on-demand.json';

/** `/scope:a1/wp-admin/` is the scope `/scope:a1/` and the path `wp-admin/`. */
export function splitScope(pathname: string): { scope: string; path: string } | undefined {
  const [, scope, path = ''] = /^(.*?\/scope:\w+)(?:\/(.*))?$/.exec(pathname) ?? [];
  return scope === undefined ? undefined : { scope: `${scope}/`, path };
}

/** Posted by the service worker on the broadcast channel named after the scope. */
export interface SiteRequest {
  /** The broadcast channel for the {@link SiteResponse}. */
  replyTo: string;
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
  body: Uint8Array<ArrayBuffer>;
}
