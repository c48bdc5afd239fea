import { existsSync, type FSWatcher, readFileSync, statSync, watch } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { zipSync } from 'fflate';
import type { ListedPlugin, UnreadablePlugin } from '../../sandbox/manifest.js';
import { sizeGuard } from '../../sandbox/plugins/archive.js';
import { findPlugin, type Plugin, pluginFromFile } from '../../sandbox/plugins/plugin.js';
import { LONG_AGO } from '../../sandbox/site/image.js';
import type { Progress } from '../cache.js';
import { digest } from '../digest.js';
import { isFolder, listFolder } from './folder.js';

/** One save or build is many events. */
const QUIET_MS = 100;

export type PluginSummary = Omit<ListedPlugin, 'zip'>;

/** A plugin on disk: a folder, a zip or one PHP file. */
export class PluginSource {
  readonly path: string;
  readonly slug: string;
  /** The plugin when it was last readable. */
  summary!: PluginSummary;
  #files!: Plugin['files'];
  #error?: string;
  #folders: string[] = [];
  #told = new Set<string>();
  #watchers: FSWatcher[] = [];
  /** A change on disk that waits for more to follow. */
  #pending?: { timer: NodeJS.Timeout; read(): void };

  /** Throws unless there is a plugin at `path`. */
  constructor(
    path: string,
    readonly onProgress: Progress,
  ) {
    this.path = resolve(path);
    this.#read();
    this.slug = this.summary.slug;
  }

  /** Differs with the contents, and with the reason that they cannot be read. */
  get version(): string {
    return this.#error ?? this.summary.version;
  }

  /** For the manifest. */
  listing(zip: string): ListedPlugin | UnreadablePlugin {
    return this.#error ? { slug: this.slug, error: this.#error } : { ...this.summary, zip };
  }

  /** With the plugin's folder at its top. */
  zip(): Uint8Array {
    const entries = [...this.#files].map(([path, bytes]) => [`${this.slug}/${path}`, bytes]);
    return zipSync(Object.fromEntries(entries), { level: 0, mtime: LONG_AGO });
  }

  /** Calls `onChange` when the contents differ, and when the plugin stops or starts being readable. */
  watch(onChange: () => void): void {
    const read = () => {
      const previous = this.version;
      try {
        this.#read();
      } catch (error) {
        this.#error = (error as Error).message;
      }
      arm();
      if (this.version !== previous) onChange();
    };
    const changed = () => {
      clearTimeout(this.#pending?.timer);
      this.#pending = { timer: setTimeout(read, QUIET_MS), read };
    };
    // Folder by folder, because a recursive watch would descend into node_modules. The parent is watched too, since
    // editors and builds replace files and folders rather than change them.
    const arm = () => {
      this.close();
      const add = (folder: string, matters: (name: string) => boolean) => {
        if (!existsSync(folder)) return;
        this.#watchers.push(watch(folder, (_, name) => (!name || matters(name)) && changed()).on('error', changed));
      };
      try {
        add(dirname(this.path), (name) => name === basename(this.path));
        for (const folder of this.#folders) add(folder, (name) => !/^\.git$|~$|\.sw.$/.test(name));
      } catch (error) {
        this.onProgress(`Changes to ${this.path} may go unnoticed: ${(error as Error).message}`);
      }
    };
    arm();
  }

  /** Reads a change that has been noticed, without waiting for more. */
  catchUp(): void {
    this.#pending?.read();
  }

  close(): void {
    clearTimeout(this.#pending?.timer);
    this.#pending = undefined;
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  #read(): void {
    const { files, secrets, ...header } = this.#find();
    for (const path of secrets) this.#tellOnce(`Left out ${path}: it looks like a secret`);
    const digests = [...files].map(([path, bytes]) => `${digest([bytes])} ${path}`).sort();
    const [version, revision] = [digest(digests), digest(digests.filter((line) => line.endsWith('.php')))];
    this.summary = { ...header, slug: this.slug ?? header.slug, version, revision };
    this.#files = files;
    this.#error = undefined;
  }

  #find(): Plugin {
    const name = basename(this.path);
    if (!isFolder(this.path)) {
      sizeGuard(name)(statSync(this.path).size);
      return pluginFromFile(name, readFileSync(this.path));
    }
    return findPlugin(name, (wanted) => {
      const { files, folders, outsideLinks, hiddenLinks } = listFolder(this.path, sizeGuard(name), wanted);
      this.#folders = folders;
      for (const link of outsideLinks) this.#tellOnce(`Left out ${link}: it links to a place outside ${this.path}`);
      for (const link of hiddenLinks) this.#tellOnce(`Left out ${link}: it links to a hidden file`);
      return new Map([...files].map(([path, { file }]) => [path, readFileSync(file)]));
    });
  }

  #tellOnce(message: string): void {
    if (!this.#told.has(message)) this.onProgress(message);
    this.#told.add(message);
  }
}
