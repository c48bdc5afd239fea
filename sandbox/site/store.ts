/**
 * Sites kept in IndexedDB, so that they outlive a reload. The database's version is that of the format: `sites` holds
 * a {@link KeptSite} by its address, and `files` an entry of its layer by address and path.
 */

import type { Cookie } from '../layout.js';
import type { Facts } from './facts.js';
import type { Entry, Layer } from './image.js';

export const DATABASE = 'toolhoist-sandbox';
const FORMAT_VERSION = 1;

/** No event tells a closed tab from one that may come Back, so sites that are not running go by age and number. */
const KEEP_IDLE_MS = 7 * 24 * 60 * 60 * 1000;
const KEEP_IDLE_SITES = 10;

export interface KeptSite {
  /** The manifest's. */
  identity: string;
  facts: Facts;
  cookies: Cookie[];
  usedAt: number;
}

const filesOf = (url: string) => IDBKeyRange.bound([url], [url, []]);

/** Storing a view would store the whole of the layer that it is part of. */
const alone = (entry: Entry | null) => (entry?.kind === 'file' ? { ...entry, bytes: entry.bytes.slice() } : entry);

function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Store {
  #database?: Promise<IDBDatabase>;
  /** What the store has of this site's files. Absent until it has been read or cleared. */
  #written?: Layer;

  constructor(readonly url: string) {}

  /** `url` may be another tab's. */
  async read(url: string): Promise<(KeptSite & { layer: Layer }) | undefined> {
    const transaction = (await this.#open()).transaction(['sites', 'files']);
    const files = transaction.objectStore('files');
    const [site, keys, entries] = await Promise.all([
      resultOf<KeptSite | undefined>(transaction.objectStore('sites').get(url)),
      resultOf(files.getAllKeys(filesOf(url))),
      resultOf<(Entry | null)[]>(files.getAll(filesOf(url))),
    ]);
    const layer = new Map(keys.map((key, index) => [(key as string[])[1] as string, entries[index] ?? null]));
    if (url === this.url) this.#written = layer;
    return site && { ...site, layer };
  }

  /** Writes only what changed, and all of it or none. One write must end before the next begins. */
  async write(site: KeptSite, layer: Layer): Promise<void> {
    await this.#change((sites, files) => {
      sites.put(site, this.url);
      if (!this.#written) files.delete(filesOf(this.url));
      for (const path of this.#written?.keys() ?? []) if (!layer.has(path)) files.delete([this.url, path]);
      for (const [path, entry] of layer)
        if (this.#written?.get(path) !== entry) files.put(alone(entry), [this.url, path]);
    });
    this.#written = layer;
  }

  async clearOldSites(): Promise<void> {
    const { held = [] } = await navigator.locks.query();
    const all = (await this.#open()).transaction('sites').objectStore('sites');
    const [urls, sites] = await Promise.all([resultOf(all.getAllKeys()), resultOf<KeptSite[]>(all.getAll())]);
    const old = sites
      .map(({ usedAt }, index) => ({ usedAt, url: urls[index] as string }))
      .filter(({ url }) => !held.some(({ name }) => name === new URL(url).pathname))
      .sort((a, b) => b.usedAt - a.usedAt)
      .filter(({ usedAt }, rank) => rank >= KEEP_IDLE_SITES || Date.now() - usedAt > KEEP_IDLE_MS);
    await this.#change((sites, files) => {
      for (const { url } of old) {
        sites.delete(url);
        files.delete(filesOf(url));
      }
    });
  }

  async #change(edit: (sites: IDBObjectStore, files: IDBObjectStore) => void): Promise<void> {
    const transaction = (await this.#open()).transaction(['sites', 'files'], 'readwrite', { durability: 'relaxed' });
    edit(transaction.objectStore('sites'), transaction.objectStore('files'));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }

  async #open(): Promise<IDBDatabase> {
    if (!this.#database) {
      const request = indexedDB.open(DATABASE, FORMAT_VERSION);
      request.onupgradeneeded = () => {
        for (const name of ['sites', 'files']) request.result.createObjectStore(name);
      };
      // A later format's upgrade must not wait for this tab.
      this.#database = resultOf(request).then((database) =>
        Object.assign(database, { onversionchange: () => database.close() }),
      );
    }
    return this.#database;
  }
}
