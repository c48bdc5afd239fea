// Inline in every page, after the guest. It fetches the REST client only when something needs it.

import type {} from 'webmcp-types';
import type { Cancellable, SiteRequest } from './contract.js';
import { PAGE, type Page, type Settings } from './page.js';

function start(settings: Settings): void {
  const parsed = new Promise((resolve) => {
    if (document.readyState === 'loading') document.addEventListener('readystatechange', resolve);
    else resolve(undefined);
  });
  // Firefox ignores an import map that comes after the first import, which would break every module of the site.
  const page: Page = { settings, client: () => parsed.then(() => import(settings.clientUrl)) };
  Object.assign(globalThis, {
    [PAGE]: page,
    [Symbol.for('toolhoist.request')]: async (request: SiteRequest, options?: Cancellable) =>
      (await page.client()).siteRequest(request, options),
  });

  const offerAbilities = () => {
    const context = document.modelContext;
    if (!context) return;
    const offered = page
      .client()
      .then((client) => client.offerAbilities())
      .catch((error) => console.error('Toolhoist could not list the Abilities.', error));
    context.waitForToolsUntil?.(offered);
  };
  const whenParsed = (listener: () => void) => addEventListener('DOMContentLoaded', listener);

  if (settings.place === 'login') {
    if (top !== window) whenParsed(async () => (await page.client()).explainBlockedCookies());
  } else if (settings.hasAbilities) {
    // A polyfill further down the page may yet supply the context.
    if (document.modelContext) offerAbilities();
    else whenParsed(offerAbilities);
  }
}

const settings = document.currentScript?.dataset.settings;
if (settings && !(PAGE in globalThis)) start(JSON.parse(settings));
