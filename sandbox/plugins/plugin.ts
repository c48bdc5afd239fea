/** Finds the WordPress plugin in a set of files. The CLI uses this too. */

import { type Files, under, unzip } from './archive.js';

export interface Plugin {
  /** The `Plugin Name` header. */
  name: string;
  /** Its folder under `wp-content/plugins`. */
  slug: string;
  /** The file with the header. */
  main: string;
  /** Whether it has a `Requires Plugins` header. */
  needsOthers: boolean;
  files: Files;
}

/** WordPress reads no further than this for headers. */
const HEADER_BYTES = 8192;

/** From a zip or a single PHP file. */
export function pluginFromFile(fileName: string, bytes: Uint8Array): Plugin {
  if (/\.php$/i.test(fileName)) return findPlugin(fileName, new Map([[fileName, bytes]]));
  if (/\.zip$/i.test(fileName)) return findPlugin(fileName, unzip(fileName, bytes));
  throw new Error(`${fileName} is not a plugin: it is neither a .zip nor a .php file.`);
}

/** `source` is the name of the folder or file that the files came from. */
export function findPlugin(source: string, files: Files): Plugin {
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
  const slug = (root.split('/').at(-2) ?? source.replace(/\.(zip|php)$/i, '')).replace(/[^\w.-]+|^\./g, '-');
  const main = found.find((path) => path === `${root}${slug}.php`) ?? first;
  return {
    name: header(main, 'Plugin Name') ?? slug,
    slug,
    main: main.slice(root.length),
    needsOthers: Boolean(header(main, 'Requires Plugins')),
    files: under(root, files),
  };
}
