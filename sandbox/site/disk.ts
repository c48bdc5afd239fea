/**
 * One folder of PHP's file system, read and written as an {@link Image}. It shares its bytes with the image until PHP
 * writes, so loading and reading one costs only what differs, and it outlives PHP's runtime.
 */

import { difference, type Entry, FOLDER, type Image, LONG_AGO, parentOf } from './image.js';

/** The little of Emscripten's in-memory file system that is needed here. */
interface MemoryNode {
  name: string;
  parent: MemoryNode;
  mode: number;
  mtime: number;
  /** A folder's children, or a file's bytes with room to grow. */
  contents: Record<string, MemoryNode> | Uint8Array | null;
  usedBytes: number;
  link: string;
  /** Ours: what this node holds, until it is changed. */
  entry?: Entry;
}
type Operations = Record<string, (target: never, ...rest: unknown[]) => unknown>;
export interface FileSystem {
  ErrnoError: new (code: number) => Error;
  mkdirTree(path: string): void;
  lookupPath(path: string): { node: MemoryNode };
  destroyNode(node: MemoryNode): void;
  isDir(mode: number): boolean;
  isLink(mode: number): boolean;
  filesystems: {
    MEMFS: {
      createNode(parent: MemoryNode, name: string, mode: number, device: number): MemoryNode;
      ops_table: Record<'dir' | 'file', { node: Operations; stream: Operations }>;
    };
  };
}

const MODES = { file: 0o100666, remote: 0o100666, link: 0o120777, folder: 0o40777 };
const EIO = 29;

const childrenOf = (folder: MemoryNode) => folder.contents as Record<string, MemoryNode>;

export class Disk {
  #fs!: FileSystem;
  #image: Image = new Map();
  /** By path. The folder itself is `''`. */
  #nodes = new Map<string, MemoryNode>();
  #isStale = false;

  /** `download` gives a remote file's bytes. */
  constructor(
    readonly path: string,
    readonly download: (source: string) => Uint8Array,
  ) {}

  /** Fills the folder in a new runtime. Returns what to run before that runtime is replaced. */
  attach(fs: FileSystem): () => void {
    const image = this.#image;
    fs.mkdirTree(this.path);
    const root = fs.lookupPath(this.path).node;
    [this.#fs, this.#image, this.#nodes, this.#isStale] = [fs, new Map(), new Map([['', root]]), false];
    this.#watch();
    this.image = image;
    return () => {
      this.#scan();
      // php-wasm would otherwise copy every file to the next runtime.
      root.contents = {};
    };
  }

  /** The same object until something changes. */
  get image(): Image {
    if (this.#isStale) this.#scan();
    return this.#image;
  }

  set image(image: Image) {
    const changes = difference(this.image, image);
    for (const path of changes.keys()) this.#remove(path);
    const add = (path: string): MemoryNode =>
      this.#nodes.get(path) ?? this.#create(add(parentOf(path)), path, image.get(path) ?? FOLDER);
    for (const [path, entry] of changes) if (entry) add(path);
    this.#image = image;
  }

  #remove(path: string): void {
    const node = this.#nodes.get(path);
    if (!node) return;
    delete childrenOf(node.parent)[node.name];
    this.#fs.destroyNode(node);
    this.#nodes.delete(path);
  }

  #create(parent: MemoryNode, path: string, entry: Entry): MemoryNode {
    const node = this.#fs.filesystems.MEMFS.createNode(
      parent,
      path.slice(path.lastIndexOf('/') + 1),
      MODES[entry.kind],
      0,
    );
    node.entry = entry;
    if (entry.kind === 'file')
      [node.contents, node.usedBytes, node.mtime] = [entry.bytes, entry.bytes.length, entry.modified];
    if (entry.kind === 'remote') [node.usedBytes, node.mtime] = [entry.size, LONG_AGO];
    if (entry.kind === 'link') node.link = entry.target;
    this.#nodes.set(path, node);
    return node;
  }

  #scan(): void {
    const root = this.#nodes.get('') as MemoryNode;
    const image = new Map<string, Entry>();
    this.#nodes = new Map([['', root]]);
    const visit = (folder: MemoryNode, prefix: string) => {
      for (const [name, node] of Object.entries(childrenOf(folder))) {
        node.entry ??= this.#describe(node);
        image.set(prefix + name, node.entry);
        this.#nodes.set(prefix + name, node);
        if (node.entry.kind === 'folder') visit(node, `${prefix}${name}/`);
      }
    };
    visit(root, '');
    if (difference(this.#image, image).size > 0) this.#image = image;
    this.#isStale = false;
  }

  #describe(node: MemoryNode): Entry {
    if (this.#fs.isDir(node.mode)) return FOLDER;
    if (this.#fs.isLink(node.mode)) return { kind: 'link', target: node.link };
    const bytes = (node.contents as Uint8Array | null)?.slice(0, node.usedBytes) ?? new Uint8Array();
    node.contents = bytes;
    return { kind: 'file', bytes, modified: node.mtime };
  }

  /** Emscripten has no hooks, so its operations are wrapped. */
  #watch(): void {
    const { dir, file } = this.#fs.filesystems.MEMFS.ops_table;
    const before = <Target>(operations: Operations, names: string[], hook: (target: Target) => void) => {
      for (const name of names) {
        const operation = operations[name] as Operations[string];
        operations[name] = (target, ...rest) => {
          hook(target);
          return operation(target, ...rest);
        };
      }
    };
    before(dir.node, ['mknod', 'rename', 'unlink', 'rmdir', 'symlink'], () => {
      this.#isStale = true;
    });
    before<MemoryNode>(file.node, ['setattr'], (node) => this.#prepareToChange(node));
    before<{ node: MemoryNode }>(file.stream, ['write'], ({ node }) => this.#prepareToChange(node));
    before<{ node: MemoryNode }>(file.stream, ['read', 'mmap'], ({ node }) => this.#fill(node));
  }

  #prepareToChange(node: MemoryNode): void {
    this.#isStale = true;
    this.#fill(node);
    if (node.entry?.kind === 'file') node.contents = node.entry.bytes.slice();
    node.entry = undefined;
  }

  #fill(node: MemoryNode): void {
    if (node.entry?.kind !== 'remote' || node.contents) return;
    try {
      node.contents = this.download(node.entry.source);
    } catch (error) {
      console.error(error);
      throw new this.#fs.ErrnoError(EIO);
    }
  }
}
