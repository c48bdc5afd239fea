/** What the options leave to be decided. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isSamePlugin } from '../../sandbox/plugins/plugin.js';
import type { Progress } from '../cache.js';
import { DIST } from '../dist.js';
import { PHP_VERSIONS, type PhpVersion, USUAL_PHP } from '../downloads.js';
import type { SiteOptions } from '../site-options.js';
import { preferredPhp, readBlueprint } from './blueprint-file.js';
import { PluginSource } from './plugin-source.js';

/** Toolhoist's own plugin comes first. */
export function choosePlugins({ plugins = [], blueprint }: SiteOptions, onProgress: Progress): PluginSource[] {
  const examples = join(DIST, 'wordpress/examples');
  if (!existsSync(examples)) throw new Error(`${DIST} is incomplete. Run \`cargo xtask build\`, or install again.`);
  const isChosen = plugins.length > 0 || blueprint !== undefined;
  const paths = isChosen ? plugins : readdirSync(examples).map((name) => join(examples, name));
  const chosen: PluginSource[] = [];
  for (const path of [join(DIST, 'wordpress/toolhoist'), ...paths]) {
    const plugin = new PluginSource(path, onProgress);
    const index = chosen.findIndex(
      ({ slug, summary }) => slug === plugin.slug || isSamePlugin(summary, plugin.summary),
    );
    const rival = chosen[index];
    if (rival && !isSamePlugin(rival.summary, plugin.summary)) {
      throw new Error(`${rival.path} and ${plugin.path} would both be installed as "${plugin.slug}". Rename one.`);
    }
    if (rival && rival.path !== plugin.path) onProgress(`${plugin.path} replaces ${rival.path}: they are one plugin`);
    chosen[rival ? index : chosen.length] = plugin;
  }
  return chosen;
}

export function choosePhp({ php, blueprint }: SiteOptions): PhpVersion {
  const preferred = blueprint === undefined ? undefined : preferredPhp(readBlueprint(blueprint).declaration);
  const wanted = php ?? preferred ?? USUAL_PHP;
  const version = PHP_VERSIONS.find((version) => version === wanted);
  if (version) return version;
  const range = `${PHP_VERSIONS[0]} to ${PHP_VERSIONS.at(-1)}`;
  if (php !== undefined) throw new Error(`--php takes a version from ${range}, not "${php}".`);
  throw new Error(`${blueprint} asks for PHP ${wanted}, and the sandbox has ${range}. Choose one with --php.`);
}
