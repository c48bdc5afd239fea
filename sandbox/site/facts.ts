import type { PluginHeader } from '../plugins/plugin.js';
import type { Complaint } from './log.js';
import type { Constants } from './wordpress.js';

/** What a site is beside its files. It travels with the prepared site, and then with the kept one. */
export interface Facts {
  /** The address that its content has. */
  url: string;
  constants: Constants;
  landingPage: string;
  /** The user whom the Blueprint logs in. */
  login?: string;
  /** A digest of the Blueprint and of the files beside it that it read. */
  blueprint?: string;
  /** By slug, in order of installation. */
  plugins: Record<string, InstalledPlugin>;
  /** What PHP logged while the site was prepared. */
  log: Complaint[];
}

export interface InstalledPlugin extends PluginHeader {
  /** The manifest's, when the plugin was last activated. */
  revision?: string;
  /** Why it could not be activated. */
  failure?: string;
  /** It was deactivated through the sandbox, and a change to its code leaves it so. */
  isOff?: boolean;
}

/** The must-use plugin gives a site's transients the time that has passed since it last began. */
export function beginningNow(facts: Facts): Facts {
  return { ...facts, constants: { ...facts.constants, TOOLHOIST_SITE_BEGAN: Math.floor(Date.now() / 1000) } };
}

/** A prepared site has this address until a tab gives it its own. */
export const PREPARED_URL = 'http://toolhoist.invalid/scope:unplaced/';
