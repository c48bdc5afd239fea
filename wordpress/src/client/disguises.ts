// A host approves a request by its path and method. WordPress has ways to run another route or method than those.

import { toolError } from '../failure.js';
import { isWithin, restUrl } from './urls.js';

const REMEDIES = {
  method: 'Give the method as "method", and not as _method or in an override header.',
  route: 'Name the REST route once, in "url", as /wp-json/ROUTE, with no rest_route in the query or in a form.',
};

export function disguised(part: keyof typeof REMEDIES): Error {
  return toolError(`The request hides its real ${part}, so it did not run. ${REMEDIES[part]}`, {
    code: 'toolhoist_disguised',
  });
}

/** The key under which PHP files a parameter. */
function phpName(name: string): string {
  const [beforeNull = ''] = name.replace(/^ +/, '').split('\0');
  const bracket = beforeNull.indexOf('[');
  const isList = bracket > 0 && beforeNull.includes(']', bracket);
  return (isList ? beforeNull.slice(0, bracket) : beforeNull).replace(/[ .[]/g, '_');
}

/** A form in the body is left to the plugin's PHP, which alone knows how it would be read. */
export function refuseDisguises(url: URL, headers: Headers): void {
  const named = (wanted: string) => [...url.searchParams.keys()].filter((name) => phpName(name) === wanted);
  const hasOverride = [...headers.keys()].some((name) => /^x.http.method.override$/.test(name));
  if (hasOverride || named('_method').length > 0) throw disguised('method');

  const routes = named('rest_route');
  const root = restUrl('');
  const hasRouteInPath =
    /\/wp-json(\/|$)/.test(url.pathname) || (!root.searchParams.has('rest_route') && isWithin(url, root.href));
  if (routes.length > 0 && (hasRouteInPath || routes.join() !== 'rest_route')) throw disguised('route');
}
