// Whether more tools are expected: until `load`, and while a `waitForToolsUntil` promise is pending.

import * as globals from './globals.js';
import { tellHosts } from './hosts.js';

let openWaits = 0;

export const isLoading = () => openWaits > 0;

export function waitForToolsUntil(promise: unknown): void {
  count(1);
  // A task later, so that what the page chained to the promise has registered its tools.
  const done = () => globals.setTimeout(() => count(-1));
  globals.Promise.resolve(promise).then(done, done);
}

function count(step: number): void {
  openWaits += step;
  tellHosts({ type: 'loading', loading: isLoading() });
}
