import { readFileSync } from 'node:fs';
import { SQLITE_FOLDER } from '../../sandbox/layout.js';
import { sizeGuard, under, unzip } from '../../sandbox/plugins/archive.js';
import { Selection } from '../../sandbox/plugins/selection.js';
import { type Entry, type Layer, LONG_AGO } from '../../sandbox/site/image.js';
import { digest } from '../digest.js';
import { isFolder, listFolder } from './folder.js';

interface SourceFile {
  size: number;
  /** Changes with the contents. */
  stamp: string;
  read(): Uint8Array;
}

const MARKER = 'wp-includes/version.php';

/** The software and its themes. A real site's configuration, drop-ins, plugins and uploads stay where they are. */
const SOFTWARE =
  /^(wp-admin|wp-includes|wp-content\/themes)\/|^wp-content\/$|^(index|xmlrpc|wp-(?!config)[a-z-]+)\.php$/;

/** What PHP reads to build a page. Scripts, fonts and images are most of the bytes, and only the browser reads those. */
const READ_BY_PHP = /\.(php|json|html|copy)$|^wp-includes\/blocks\/.*(?<!-rtl)\.min\.css$|\/style(\.min)?\.css$/;

/** PHP opens the source of a script that it has compiled, and does not read it. */
const MOSTLY_COMPILED = /^wp-(admin|includes)\/.*\.php$/;

/** `lean` is for a site that is also given WordPress compiled. */
export type Weight = 'full' | 'lean';

/** WordPress's software, from a folder or zip, with the SQLite driver. */
export class WordPressSource {
  /** Its folder among the sandbox's files, which changes when it does. */
  readonly folder: string;
  readonly version: string;
  readonly #files: Map<string, SourceFile>;

  constructor(path: string, sqlite: string) {
    const selection = new Selection();
    const files = isFolder(path)
      ? fromFolder(path, (name) => SOFTWARE.test(name) && selection.admits(name))
      : fromZip(path, (name) => selection.admits(name));
    const marker = files.get(MARKER);
    if (!marker) throw new Error(`${path} is not WordPress: it has no ${MARKER}.`);
    if (![...files.keys()].some((name) => /^wp-content\/themes\/[^/]+\/style\.css$/.test(name))) {
      throw new Error(`${path} has no theme in wp-content/themes, so its pages would be blank.`);
    }
    for (const [name, file] of fromFolder(sqlite, () => true)) files.set(`${SQLITE_FOLDER}/${name}`, file);

    this.version = /\$wp_version = '(.*)'/.exec(new TextDecoder().decode(marker.read()))?.[1] ?? 'unknown';
    const stamps = [...files].map(([name, { stamp }]) => `${name} ${stamp}`).sort();
    this.folder = `wordpress-${digest([READ_BY_PHP.source, MOSTLY_COMPILED.source, ...stamps])}`;
    this.#files = files;
  }

  /** What PHP needs at once, with the names and sizes of the other files. */
  layer(weight: Weight): Layer {
    const entries = [...this.#files].map(([path, file]): [string, Entry] => [
      path,
      isRemote(path, file, weight)
        ? { kind: 'remote', source: this.#sourceOf(path), size: file.size }
        : { kind: 'file', bytes: new Uint8Array(file.read()), modified: LONG_AGO },
    ]);
    return new Map(entries);
  }

  /** Those other files, by their path among the sandbox's files. */
  remoteFiles(weight: Weight): Map<string, () => Uint8Array> {
    const files = [...this.#files].filter(([path, file]) => isRemote(path, file, weight));
    return new Map(files.map(([path, { read }]) => [this.#sourceOf(path), read]));
  }

  #sourceOf(path: string): string {
    return `${this.folder}/${digest([path])}.bin`;
  }
}

function isRemote(path: string, { size }: SourceFile, weight: Weight): boolean {
  return size > 0 && (!READ_BY_PHP.test(path) || (weight === 'lean' && MOSTLY_COMPILED.test(path)));
}

function fromFolder(folder: string, wanted: (path: string) => boolean): Map<string, SourceFile> {
  const files = [...listFolder(folder, sizeGuard(folder), wanted).files];
  return new Map(
    files.map(([path, { file, size, modified }]) => [
      path,
      { size, stamp: `${size} ${modified}`, read: () => readFileSync(file) },
    ]),
  );
}

function fromZip(zip: string, wanted: (path: string) => boolean): Map<string, SourceFile> {
  const archive = readFileSync(zip);
  const [files, stamp] = [unzip(zip, archive, wanted), digest([archive])];
  const root = [...files.keys()].find((path) => `/${path}`.endsWith(`/${MARKER}`))?.slice(0, -MARKER.length) ?? '';
  const software = [...under(root, files)].filter(([path]) => SOFTWARE.test(path));
  return new Map(software.map(([path, bytes]) => [path, { size: bytes.length, stamp, read: () => bytes }]));
}
