// Whether more tools are expected: until `load`, and while a `waitForToolsUntil` promise is pending.

import { tellHosts } from './hosts.js';

let openWaits = 0;

export const isLoading = () => openWaits > 0;

export function waitForToolsUntil(promise: unknown): void {
  count(1);
  // A task later, so that what the page chained to the promise has registered its tools.
  const done = () => setTimeout(() => count(-1));
  Promise.resolve(promise).then(done, done);
}

function count(step: number): void {
  openWaits += step;
  tellHosts({ type: 'loading', loading: isLoading() });
}
