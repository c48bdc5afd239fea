/** A site's files as a value. Entries never change, so two images are compared without reading a byte. */

import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

export type Entry =
  | { kind: 'file'; bytes: Uint8Array; modified: number }
  /** Stays in the sandbox's folder, at `source`, until somebody reads it. */
  | { kind: 'remote'; source: string; size: number }
  | { kind: 'link'; target: string }
  | { kind: 'folder' };

/** By path, with `/` between folders. Every folder has an entry. */
export type Image = ReadonlyMap<string, Entry>;

/** What to lay over an image. Null removes an entry, and folders above an entry may be left out. */
export type Layer = ReadonlyMap<string, Entry | null>;

export const FOLDER: Entry = { kind: 'folder' };

/** WordPress's own files have this date everywhere, which keeps their compiled code valid from machine to machine. */
export const LONG_AGO = Date.UTC(2020, 0);

/** PHP tells versions of a file apart by whole seconds, so it caches none that is under two seconds old. */
export const aMomentAgo = () => Date.now() - 5000;

/** In a layer's zip: its entries other than files, and its notes. */
const INDEX = 'toolhoist-layer.json';

export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export function stack(...layers: Layer[]): Image {
  const image = new Map<string, Entry>();
  for (const layer of layers) {
    for (const [path, entry] of layer) {
      if (entry) image.set(path, entry);
      else image.delete(path);
    }
  }
  // This also visits the folders that it adds.
  for (const path of image.keys()) {
    const parent = parentOf(path);
    if (parent && image.get(parent)?.kind !== 'folder') image.set(parent, FOLDER);
  }
  return image;
}

/** The layer that turns `before` into `after`. */
export function difference(before: Image, after: Image): Layer {
  const layer = new Map<string, Entry | null>();
  for (const path of before.keys()) if (!after.has(path)) layer.set(path, null);
  for (const [path, entry] of after) {
    const old = before.get(path);
    if (old !== entry && !(old?.kind === 'folder' && entry.kind === 'folder')) layer.set(path, entry);
  }
  return layer;
}

export function without<Value>(folder: string, entries: ReadonlyMap<string, Value>): Map<string, Value> {
  return new Map([...entries].filter(([path]) => !`${path}/`.startsWith(`${folder}/`)));
}

/** `prefix` is empty or ends in a slash. */
export function layerOf(files: Iterable<[string, Uint8Array | string]>, modified: number, prefix = ''): Layer {
  const layer = new Map<string, Entry>();
  for (const [path, content] of files) {
    layer.set(prefix + path, {
      kind: 'file',
      bytes: typeof content === 'string' ? strToU8(content) : content,
      modified,
    });
  }
  return layer;
}

/** Not compressed: gzip does better on the whole zip than on each file. */
export function packLayer(layer: Layer, notes?: unknown): Uint8Array {
  const files: Record<string, Uint8Array> = {};
  const others: [string, Entry | null][] = [];
  for (const [path, entry] of layer) {
    if (entry?.kind === 'file') files[path] = entry.bytes;
    else others.push([path, entry]);
  }
  return zipSync({ ...files, [INDEX]: strToU8(JSON.stringify({ others, notes })) }, { level: 0, mtime: LONG_AGO });
}

export function unpackLayer<Notes>(zip: Uint8Array, modified: number): { layer: Layer; notes: Notes } {
  const { [INDEX]: index, ...files } = unzipSync(zip);
  const { others, notes } = JSON.parse(strFromU8(index as Uint8Array));
  return { layer: new Map([...others, ...layerOf(Object.entries(files), modified)]), notes };
}
