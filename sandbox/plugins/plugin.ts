/** Finds the WordPress plugin in a set of files. The CLI uses this too. */

import { type Files, under, unzip } from './archive.js';
import { isSecret, Selection } from './selection.js';

export interface PluginHeader {
  /** The `Plugin Name` header. */
  name: string;
  /** Its folder under `wp-content/plugins`. */
  slug: string;
  /** The file with the header. */
  main: string;
  /** The slugs in its `Requires Plugins` header. */
  requires: string[];
}

export interface Plugin extends PluginHeader {
  files: Files;
  /** The paths of the files that were left out as secrets. */
  secrets: string[];
}

/** Gives the files of a folder or zip that are wanted. A folder's path ends in a slash. */
export type Reader = (wanted: (path: string) => boolean) => Files;

/** WordPress reads no further than this for headers. */
const HEADER_BYTES = 8192;

/** From a zip or a single PHP file. */
export function pluginFromFile(fileName: string, bytes: Uint8Array): Plugin {
  if (/\.php$/i.test(fileName)) return findPlugin(fileName, () => new Map([[fileName, bytes]]));
  if (/\.zip$/i.test(fileName)) return findPlugin(fileName, (wanted) => unzip(fileName, bytes, wanted));
  throw new Error(`${fileName} is not a plugin: it is neither a .zip nor a .php file.`);
}

/** `source` is the name of the folder or file that the files came from. */
export function findPlugin(source: string, read: Reader): Plugin {
  const files = readSelection(read);
  const depth = (path: string) => path.split('/').length;
  const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);
  const header = (path: string, name: string) => {
    const text = new TextDecoder().decode(files.get(path)?.subarray(0, HEADER_BYTES));
    const value = new RegExp(`^(?:[ \\t]*<\\?(?:php)?)?[ \\t/*#@]*${name}:(.*)$`, 'im').exec(text)?.[1];
    return value?.replace(/(\*\/|\?>).*/, '').trim();
  };

  const scripts = [...files.keys()].filter((path) => path.endsWith('.php'));
  let found: string[] = [];
  // The shallowest wins: a plugin may carry others in `vendor`, and a zip may wrap it in a folder or two.
  for (let level = 1; level <= 3 && found.length === 0; level++) {
    found = scripts.filter((path) => depth(path) === level && header(path, 'Plugin Name')).sort();
  }
  const [first] = found;
  if (!first) {
    const hint = files.has('style.css') ? ' It may be a theme.' : '';
    throw new Error(`${source} is not a plugin: no PHP file at its top has a "Plugin Name:" header.${hint}`);
  }
  const root = folderOf(first);
  if (found.some((path) => folderOf(path) !== root)) {
    throw new Error(`${source} holds several plugins (${found.slice(0, 5).join(', ')}). Give each one by itself.`);
  }
  // A browser numbers a second download of the same file.
  const folder = root.split('/').at(-2) ?? source.replace(/( ?\(\d+\))?\.(zip|php)$/i, '');
  const slug = folder.normalize().replace(/[^\p{L}\p{M}\p{N}_.-]+|^\./gu, '-');
  const main = found.find((path) => path === `${root}${slug}.php`) ?? first;
  const inside = [...under(root, files)];
  const secrets = inside.filter(([path, bytes]) => isSecret(path, bytes)).map(([path]) => path);
  return {
    name: header(main, 'Plugin Name') ?? slug,
    slug,
    main: main.slice(root.length),
    requires: header(main, 'Requires Plugins')?.match(/[^\s,]+/g) ?? [],
    files: new Map(inside.filter(([path]) => !secrets.includes(path))),
    secrets,
  };
}

/** Whether two are copies of one plugin, whatever their folders or zips are called. */
export function isSamePlugin(a: PluginHeader, b: PluginHeader): boolean {
  return a.name === b.name && (a.slug === b.slug || a.main === b.main);
}

/** What else is wanted depends on what the usual files name. */
function readSelection(read: Reader): Files {
  const usual = new Selection();
  const files = read((path) => usual.admits(path));
  const named = new Selection(files);
  return named.namesAnything ? read((path) => named.admits(path)) : files;
}
