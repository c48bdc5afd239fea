/** The options that say which site the sandbox runs. Every command that has a sandbox shares them. */

import type { ToolMap } from './tool-map.js';

export interface SiteOptions {
  /** Folders, zips or single PHP files. Default: the examples, unless there is a Blueprint. */
  plugins?: string[];
  /** A Playground Blueprint: its JSON file, or a bundle's folder or zip. */
  blueprint?: string;
  /** From `8.0` to `8.5`. Default: the Blueprint's, or else 8.3. */
  php?: string;
  /** A folder or zip. Default: the pinned release. */
  wordpress?: string;
  /** Tells agents of tools on pages that they have not seen. */
  map?: ToolMap;
}

/** For `parseArgs`. */
export const SITE_OPTIONS = {
  plugin: { type: 'string', multiple: true },
  blueprint: { type: 'string' },
  php: { type: 'string' },
  wordpress: { type: 'string' },
} as const;

/** Lines for a command's help. Descriptions begin in column 25. */
export const SITE_USAGE = `  --plugin DIR|ZIP      A plugin to activate. One PHP file works too. May be repeated
  --blueprint FILE      A Playground Blueprint to set the site up with: JSON, or a bundle
  --php VERSION         8.0 to 8.5. Default: the Blueprint's, or 8.3
  --wordpress DIR|ZIP   Another WordPress to run`;

/** For the commands that serve agents. To `check`, a map is something else: a contract. */
export const MAP_OPTION = { map: { type: 'string' } } as const;
export const MAP_USAGE =
  '  --map FILE            A tool map, which tells agents of tools on pages that they have not seen';

/** From what `parseArgs` made of {@link SITE_OPTIONS}. */
export function siteOptions(values: Omit<SiteOptions, 'plugins' | 'map'> & { plugin?: string[] }): SiteOptions {
  const { plugin: plugins, blueprint, php, wordpress } = values;
  return { plugins, blueprint, php, wordpress };
}
