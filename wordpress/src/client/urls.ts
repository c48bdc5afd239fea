import { pluginPage } from '../page.js';

const ROUTE = 'rest_route';

/** Whether `url` is the folder `root` or lies under it. */
export function isWithin(url: URL, root: string): boolean {
  const { origin, pathname } = new URL(root);
  // Servers differ on whether an encoded slash separates segments, so `..%2F` might climb out.
  const mayClimb = /%2f|%5c/i.test(url.pathname) && /\.\.|%2e/i.test(url.pathname);
  return url.origin === origin && `${url.pathname}/`.startsWith(pathname) && !mayClimb;
}

/** The address of a REST route such as `wp/v2/posts`. The root may have a query: the route itself, or a language. */
export function restUrl(route: string, search = ''): URL {
  const url = new URL(pluginPage().settings.restUrl);
  if (url.searchParams.has(ROUTE)) url.searchParams.set(ROUTE, `/${route}`);
  else url.pathname += route;
  url.search = [url.search.slice(1), search.slice(1)].filter(Boolean).join('&');
  return url;
}

/** Whether this site's REST API answers at `url`. Nothing else may be sent the nonce. */
export function isRest(url: URL): boolean {
  const root = restUrl('');
  const isPlain = root.searchParams.has(ROUTE);
  if (!url.searchParams.has(ROUTE)) return !isPlain && isWithin(url, root.href);
  return isWithin(url, isPlain ? new URL('.', root).href : pluginPage().settings.homeUrl);
}

/** Agents know the REST API as `/wp-json/`, which a site with plain permalinks does not serve. */
export function withRealRestRoot(url: URL): URL {
  const usual = new URL('wp-json/', pluginPage().settings.homeUrl);
  if (isRest(url) || !isWithin(url, usual.href)) return url;
  return restUrl(url.pathname.slice(usual.pathname.length), url.search);
}
