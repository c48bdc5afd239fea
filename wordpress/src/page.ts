import type { Client } from './contract.js';

export type Place = 'front' | 'admin' | 'login' | 'error';

/** What the plugin prints into a page. It is the same for every user, so the page may be cached. */
export interface Settings {
  place: Place;
  /** Whether any Ability opts in for this place, for anyone. */
  hasAbilities: boolean;
  clientUrl: string;
  /** This and the next two are on the page's own origin, which for wp-admin need not be that of the front end. */
  homeUrl: string;
  restUrl: string;
  bootstrapUrl: string;
}

/** What the loader leaves on the window for the client and for every copy of the site kit. */
export interface Page {
  settings: Settings;
  client(): Promise<Client>;
  /** Where the client's script puts itself. */
  loaded?: Client;
}

/** What the guest lets the plugin know and decide about hosts. */
interface Guest {
  hosts(): string[];
  allow(origins: string[]): void;
}

export const PAGE = Symbol.for('toolhoist.page');

/** How long the list of allowed hosts is trusted where no request of the client's would check it. */
export const HOSTS_FRESH_MS = 10_000;

export function pluginPage(): Page {
  const page: Page | undefined = Reflect.get(globalThis, PAGE);
  if (!page) throw new Error('Abilities need the Toolhoist plugin, which is not active on this page.');
  return page;
}

/** A top-level page has none. */
export const guest = (): Guest | undefined => Reflect.get(globalThis, Symbol.for('toolhoist.guest'));

/** The page of this site that frames `frame`, as the Customizer frames its preview. */
export function outerPage(frame: Window): Page | undefined {
  try {
    const outer: Page | undefined = frame.parent === frame ? undefined : Reflect.get(frame.parent, PAGE);
    return outer?.settings.homeUrl === pluginPage().settings.homeUrl ? outer : undefined;
  } catch {
    return undefined;
  }
}
