/** A site's files as a value. Entries never change, so two images are compared without reading a byte. */

import { strFromU8, strToU8 } from 'fflate';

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

const NEWLINE = 10;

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

/** In a packed layer's index a file is its length, and any other entry is itself. */
interface Index<Notes> {
  entries: [string, number | Entry | null][];
  notes: Notes;
}

/** One line of JSON, and then the files' bytes in its order. Unlike a zip, that is read without copying. */
export function packLayer(layer: Layer, notes?: unknown): Uint8Array {
  const index: Index<unknown> = {
    entries: [...layer].map(([path, entry]) => [path, entry?.kind === 'file' ? entry.bytes.length : entry]),
    notes,
  };
  const files = [...layer.values()].flatMap((entry) => (entry?.kind === 'file' ? [entry.bytes] : []));
  return joinBytes([strToU8(`${JSON.stringify(index)}\n`), ...files]);
}

export function unpackLayer<Notes>(packed: Uint8Array, modified: number): { layer: Layer; notes: Notes } {
  let offset = 0;
  // Not `subarray`: that of a Node.js Buffer is another Buffer, whose `slice` makes no copy.
  const take = (length: number) => {
    if (offset + length > packed.length) throw new Error("One of the sandbox's files is incomplete.");
    offset += length;
    return new Uint8Array(packed.buffer, packed.byteOffset + offset - length, length);
  };
  const { entries, notes }: Index<Notes> = JSON.parse(strFromU8(take(packed.indexOf(NEWLINE) + 1)));
  const layer = new Map<string, Entry | null>();
  for (const [path, entry] of entries) {
    layer.set(path, typeof entry === 'number' ? { kind: 'file', bytes: take(entry), modified } : entry);
  }
  return { layer, notes };
}

export function joinBytes(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
