/** Saves a running site in the background, and says so when the browser will not have it. */

import type { Layer } from './image.js';
import { type KeptSite, Store } from './store.js';

export class Keeper {
  readonly #store: Store;
  #writing: Promise<void> = Promise.resolve();
  #next?: Promise<void>;
  /** Why saving fails, for as long as it does. */
  notice?: string;

  /** `current` gives the site as it is now. `notify` gets nothing once saving works again. */
  constructor(
    url: string,
    readonly current: () => [KeptSite, Layer],
    readonly notify: (notice?: string) => void,
  ) {
    this.#store = new Store(url);
  }

  async read(url: string): ReturnType<Store['read']> {
    return this.#store.read(url).catch((error) => void this.#fail(error));
  }

  /** Resolves once the site as it is now has been written, or could not be. */
  save(): Promise<void> {
    this.#next ??= this.#writing.then(() => {
      this.#next = undefined;
      this.#writing = this.#write();
      return this.#writing;
    });
    return this.#next;
  }

  /** A store that cannot be cleared cannot be written either, which is reported. */
  async clearOldSites(): Promise<void> {
    await this.#store.clearOldSites().catch(() => {});
  }

  async #write(): Promise<void> {
    try {
      await this.#store.write(...this.current());
      if (this.notice) this.notify();
      this.notice = undefined;
    } catch (error) {
      this.#fail(error as Error | null);
    }
  }

  #fail(error: Error | null): void {
    const isFull = error?.name === 'QuotaExceededError';
    if (this.notice) return;
    this.notice = notKept(isFull ? 'its storage is full' : `it refuses storage (${error?.name})`);
    this.notify(this.notice);
  }
}

export const notKept = (cause: string) =>
  `The browser cannot keep this site, because ${cause}. Reloading or leaving this page loses your latest changes.`;
