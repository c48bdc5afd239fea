import { createHash } from 'node:crypto';
import { existsSync, type FSWatcher, readFileSync, statSync, watch } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { zipSync } from 'fflate';
import { isClutter, sizeGuard } from '../sandbox/plugins/archive.js';
import { findPlugin, type Plugin, pluginFromFile } from '../sandbox/plugins/plugin.js';
import type { Progress } from './cache.js';
import { isFolder, listFolder } from './folder.js';

/** One save or build is many events. */
const QUIET_MS = 100;

/** A plugin on disk: a folder, a zip or one PHP file. */
export class PluginSource {
  readonly path: string;
  readonly slug: string;
  #folders: string[] = [];
  #outsideLinks: string[] = [];
  #watchers: FSWatcher[] = [];
  #timer?: NodeJS.Timeout;

  /** Throws unless there is a plugin at `path`. */
  constructor(path: string, onProgress: Progress) {
    this.path = resolve(path);
    this.slug = this.#read().slug;
    for (const link of this.#outsideLinks) onProgress(`Left out ${link}: it links to a place outside ${path}`);
  }

  /** The plugin as it is now, in one folder. */
  zip(): Uint8Array {
    const entries = [...this.#read().files].map(([path, bytes]) => [`${this.slug}/${path}`, bytes]);
    return zipSync(Object.fromEntries(entries), { level: 0 });
  }

  /** Calls `onChange` when the contents differ, and when the plugin stops or starts being readable. */
  watch(onChange: () => void, onProgress: Progress): void {
    let known = this.#fingerprint();
    const changed = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        const previous = known;
        known = this.#fingerprint();
        arm();
        if (known !== previous) onChange();
      }, QUIET_MS);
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
        for (const folder of this.#folders) add(folder, (name) => !isClutter(name));
      } catch (error) {
        onProgress(`Changes to ${this.path} may go unnoticed: ${(error as Error).message}`);
      }
    };
    arm();
  }

  close(): void {
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  #read(): Plugin {
    const name = basename(this.path);
    const count = sizeGuard(name);
    if (!isFolder(this.path)) {
      count(statSync(this.path).size);
      return pluginFromFile(name, readFileSync(this.path));
    }
    const { files, folders, outsideLinks } = listFolder(this.path, count);
    [this.#folders, this.#outsideLinks] = [folders, outsideLinks];
    return findPlugin(name, new Map([...files].map(([path, { file }]) => [path, readFileSync(file)])));
  }

  #fingerprint(): string {
    try {
      const hash = createHash('sha1');
      for (const [path, bytes] of this.#read().files) hash.update(`${path}\0${bytes.length}\0`).update(bytes);
      return hash.digest('hex');
    } catch (error) {
      return (error as Error).message;
    }
  }
}
