import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { ON_DEMAND_LIST, SQLITE_FOLDER } from '../sandbox/layout.js';
import { sizeGuard, under, unzip } from '../sandbox/plugins/archive.js';
import { isFolder, listFolder } from './folder.js';

export type WordPressFiles = Map<string, { size: number; read(): Uint8Array }>;

const MARKER = 'wp-includes/version.php';

/** The software and its themes. A real site's configuration, drop-ins, plugins and uploads stay where they are. */
const SOFTWARE =
  /^(wp-admin|wp-includes|wp-content\/themes)(\/|$)|^wp-content$|^(index|xmlrpc|wp-(?!config)[a-z-]+)\.php$/;

/** What PHP reads to build a page. Scripts, fonts and images are most of the bytes, and only the browser reads those. */
const READ_BY_PHP = /\.(php|json|html|copy)$|^wp-includes\/blocks\/.*(?<!-rtl)\.min\.css$|\/style(\.min)?\.css$/;

/** The files of a site, from a WordPress folder or zip and the SQLite driver's folder. */
export function readWordPress(path: string, sqlite: string): WordPressFiles {
  const files = isFolder(path) ? fromFolder(path, (name) => SOFTWARE.test(name)) : fromZip(path);
  if (!files.has(MARKER)) throw new Error(`${path} is not WordPress: it has no ${MARKER}.`);
  if (![...files.keys()].some((name) => /^wp-content\/themes\/[^/]+\/style\.css$/.test(name))) {
    throw new Error(`${path} has no theme in wp-content/themes, so its pages would be blank.`);
  }
  for (const [name, file] of fromFolder(sqlite)) files.set(`${SQLITE_FOLDER}/${name}`, file);
  return files;
}

/** One zip of what PHP needs at once, with the sizes of the other files. */
export function bootArchive(files: WordPressFiles): Uint8Array {
  const entries: Record<string, Uint8Array> = {};
  const onDemand: [string, number][] = [];
  for (const [path, file] of files) {
    if (READ_BY_PHP.test(path) || file.size === 0) entries[path] = file.read();
    else onDemand.push([path, file.size]);
  }
  return zipSync({ ...entries, [ON_DEMAND_LIST]: Buffer.from(JSON.stringify(onDemand)) }, { level: 0 });
}

function fromFolder(folder: string, wanted?: (path: string) => boolean): WordPressFiles {
  const { files } = listFolder(folder, sizeGuard(folder), wanted);
  return new Map([...files].map(([path, { file, size }]) => [path, { size, read: () => readFileSync(file) }]));
}

function fromZip(zip: string): WordPressFiles {
  const files = unzip(zip, readFileSync(zip));
  const root = [...files.keys()].find((path) => `/${path}`.endsWith(`/${MARKER}`))?.slice(0, -MARKER.length) ?? '';
  const software = [...under(root, files)].filter(([path]) => SOFTWARE.test(path));
  return new Map(software.map(([path, bytes]) => [path, { size: bytes.length, read: () => bytes }]));
}
