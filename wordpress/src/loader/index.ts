// Inline in every page, after the guest. It fetches the client only when something needs it.

import type {} from 'webmcp-types';
import type { Client } from '../contract.js';
import { guest, HOSTS_FRESH_MS, PAGE, type Page, type Settings } from '../page.js';
import { keepTargetsInFrame } from './targets.js';

const ABILITIES_MODULE = '@wordpress/abilities';

function start(settings: Settings, nonce: string | undefined): void {
  let loading: Promise<Client> | undefined;
  // A classic script, unlike a module, needs no CORS headers from a CDN, and need not wait for the import map.
  const load = () =>
    new Promise<Client>((resolve, reject) => {
      const script = Object.assign(document.createElement('script'), { src: settings.clientUrl, nonce });
      script.onload = script.onerror = () => {
        if (page.loaded) return resolve(page.loaded);
        loading = undefined;
        reject(new Error(`The Toolhoist plugin's script did not load from ${settings.clientUrl}.`));
      };
      document.head.append(script);
    });
  const client = () => {
    loading ??= load();
    return loading;
  };
  const page: Page = { settings, client };
  Reflect.set(globalThis, PAGE, page);
  for (const name of ['request', 'readPage', 'elsewhere'] as const) {
    const service = async (...given: unknown[]) => Reflect.apply((await client())[name], undefined, given);
    Reflect.set(globalThis, Symbol.for(`toolhoist.${name}`), service);
  }

  const offer = (list: (client: Client) => Promise<void>) => {
    if (!document.modelContext) return;
    const offered = client()
      .then(list)
      .catch((error) => console.error('Toolhoist could not list the Abilities.', error));
    document.modelContext.waitForToolsUntil?.(offered);
  };
  if (settings.hasAbilities) {
    const offerAbilities = () => offer((client) => client.offerAbilities());
    // A polyfill further down the page may yet supply the context.
    if (document.modelContext) offerAbilities();
    else whenParsed(offerAbilities);
  }
  whenParsed(() => {
    const moduleUrl = findModule(ABILITIES_MODULE);
    if (moduleUrl) offer((client) => client.offerBrowserAbilities(moduleUrl));
  });

  if (top === window) return;
  keepTargetsInFrame(settings.place);
  if (settings.place === 'login') whenParsed(async () => (await client()).explainBlockedCookies());
  watchHosts(client);
}

/** A page's own tools send nothing through the client, so their use is what prompts a look at the list of hosts. */
function watchHosts(client: () => Promise<Client>): void {
  let lookedAt = Date.now();
  document.modelContext?.addEventListener?.('toolactivated', () => {
    if (Date.now() - lookedAt < HOSTS_FRESH_MS || !guest()?.hosts().length) return;
    lookedAt = Date.now();
    client()
      .then((loaded) => loaded.confirmHosts())
      .catch(() => {});
  });
}

/** An optimising plugin may have put this script off until after the page was parsed. */
function whenParsed(listener: () => void): void {
  if (document.readyState === 'loading') addEventListener('DOMContentLoaded', listener);
  else listener();
}

/** WordPress lists a module in the import map if another needs it, and gives it a tag if it is enqueued itself. */
function findModule(id: string): string | undefined {
  const map = document.getElementById('wp-importmap')?.textContent;
  return (map && JSON.parse(map).imports?.[id]) || document.getElementById(`${id}-js-module`)?.getAttribute('src');
}

const script = document.currentScript;
if (script?.dataset.settings && !(PAGE in globalThis)) start(JSON.parse(script.dataset.settings), script.nonce);
