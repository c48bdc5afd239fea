/** `sandbox.json`: what a folder of static files says about the site in it. Its paths are relative to that folder. */

import type { Options } from '../crates/host/js/types.js';
import type { PluginHeader } from './plugins/plugin.js';
import type { Versions } from './types.js';

export const MANIFEST = 'sandbox.json';
export const MANIFEST_FORMAT = 'toolhoist-sandbox';

/** Of the manifest, and of what a host page and the frame say to each other. */
export const VERSION = 1;

export interface Manifest {
  format: typeof MANIFEST_FORMAT;
  version: number;
  /** Differs when a tab's kept site no longer fits: another WordPress, Blueprint or set of plugins. */
  identity: string;
  versions: Versions;
  /** The origins that may command the site, beside its own. */
  hosts: string[];
  /** The only address at which the folder may run WordPress. Absent if it may run anywhere. */
  siteUrl?: string;
  /** Whether the `.bin` files are gzipped. Then none of them ever changes, and the browser keeps them. */
  packed: boolean;
  /** The folder of the sandbox's scripts. */
  scripts: string;
  /** The folder of php-wasm. */
  php: string;
  /** The layers of the site's files, from the bottom up. */
  wordpress: string;
  plugins: (ListedPlugin | UnreadablePlugin)[];
  site: string;
  /** WordPress as PHP has compiled it, where that is quicker to load than to make. */
  compiled?: string;
  /** The tool map that the site was built with. */
  map?: Options['map'];
}

export interface ListedPlugin extends PluginHeader {
  zip: string;
  /** Changes with any of its files. */
  version: string;
  /** Changes with its PHP. */
  revision: string;
}

export interface UnreadablePlugin {
  slug: string;
  error: string;
}

/** Within the folder of php-wasm. Browsers with JavaScript promise integration run the first build. */
export const PHP_BUILDS = ['jspi', 'asyncify'] as const;
export const PHP_LIBRARY = 'universal/index.js';
export const phpLoader = (build: string) => `loader/${build}.js`;
export const phpWasm = (build: string) => `loader/${build}.bin`;
