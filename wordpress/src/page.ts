import type { Client } from './contract.js';

export type Place = 'front' | 'admin' | 'login';

/** What the plugin prints into a page. It is the same for every user, so the page may be cached. */
export interface Settings {
  place: Place;
  /** Whether any Ability opts in for this place, for anyone. */
  hasAbilities: boolean;
  clientUrl: string;
  homeUrl: string;
  restUrl: string;
  bootstrapUrl: string;
}

/** What the loader leaves on the window for the client and for every copy of the site kit. */
export interface Page {
  settings: Settings;
  client(): Promise<Client>;
}

export const PAGE = Symbol.for('toolhoist.page');

export function pluginPage(): Page {
  const page: Page | undefined = Reflect.get(globalThis, PAGE);
  if (!page) throw new Error('Abilities need the Toolhoist plugin, which is not active on this page.');
  return page;
}
