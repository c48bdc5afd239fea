/** Which of the site's scripts speak of tools, and what they say there. */

import type { Excerpt } from '../generated/types.js';
import { tell } from './tell.js';

const ABOUT_TOOLS = /registerTool|registerComponent|registerAbility|provideContext/g;
const PLATFORM = /\/(wp-includes|wp-admin|plugins\/toolhoist)\//;
const MARGIN = 800;
const MOST_EXCERPTS = 5;

function report(url: string, source: string): void {
  const excerpts: Excerpt[] = [];
  let covered = -1;
  for (const { index } of source.matchAll(ABOUT_TOOLS)) {
    if (index < covered) continue;
    const start = Math.max(0, index - MARGIN);
    covered = index + MARGIN / 2;
    const line = source.slice(0, start).split('\n').length;
    if (excerpts.push({ line, text: source.slice(start, index + MARGIN) }) === MOST_EXCERPTS) break;
  }
  if (excerpts.length > 0) tell({ type: 'script', url, excerpts });
}

export function watchScripts(): void {
  // The page's own `fetch` may be replaced later, by one that counts or changes requests.
  const read = fetch.bind(window);
  new PerformanceObserver((entries) => {
    for (const { name, initiatorType } of entries.getEntries() as PerformanceResourceTiming[]) {
      const { origin, pathname } = new URL(name);
      // Only a plain file can be asked for twice with no effect.
      const isPluginFile = origin === location.origin && /\.m?js$/.test(pathname) && !PLATFORM.test(pathname);
      if (!isPluginFile || initiatorType === 'fetch') continue;
      read(name, { cache: 'force-cache' })
        .then(async (response) => report(name, await response.text()))
        .catch(() => {});
    }
  }).observe({ type: 'resource' });
  addEventListener('DOMContentLoaded', () => {
    for (const { src, id, text, type, dataset } of document.scripts) {
      const isOurs = id.startsWith('toolhoist-') || 'hosts' in dataset;
      if (!src && !isOurs && /^$|module|javascript/.test(type)) report(location.href, text);
    }
  });
}
