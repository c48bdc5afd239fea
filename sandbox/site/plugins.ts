/** The plugins that the sandbox itself installs: the manifest's, each a layer under the site, and files given later. */

import { unzipSync } from 'fflate';
import { PLUGINS_FOLDER } from '../layout.js';
import type { PluginHeader } from '../plugins/plugin.js';
import type { Facts, InstalledPlugin } from './facts.js';
import { type Layer, layerOf } from './image.js';
import type { WordPress } from './wordpress.js';

export const folderOf = (slug: string) => `${PLUGINS_FOLDER}/${slug}`;

/** The zip has the plugin's folder at its top. */
export function pluginLayer(zip: Uint8Array, modified: number): Layer {
  return layerOf(Object.entries(unzipSync(zip)), modified, `${PLUGINS_FOLDER}/`);
}

/** Records in `facts` how it went, and does not reject. */
export async function activate(wordpress: WordPress, facts: Facts, plugin: InstalledPlugin): Promise<void> {
  const { slug, name, main, requires, revision } = plugin;
  const failure = await wordpress.switchPlugin(`${slug}/${main}`, 'again').catch((error: Error) => error.message);
  facts.plugins[slug] = { slug, name, main, requires, revision, failure: failure ?? undefined };
}

/** Each plugin after those that it requires. */
export function inOrderOfNeed<Plugin extends PluginHeader>(plugins: Plugin[]): Plugin[] {
  const [seen, ordered] = [new Set<Plugin>(), [] as Plugin[]];
  const add = (plugin: Plugin) => {
    if (seen.has(plugin)) return;
    seen.add(plugin);
    plugins.filter(({ slug }) => plugin.requires.includes(slug)).forEach(add);
    ordered.push(plugin);
  };
  plugins.forEach(add);
  return ordered;
}
