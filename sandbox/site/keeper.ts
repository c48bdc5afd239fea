/** Saves a running site in the background, and says so when the browser will not have it. */

import type { Layer } from './image.js';
import { type KeptSite, Store } from './store.js';

export class Keeper {
  readonly #store: Store;
  #waiting?: [KeptSite, Layer];
  /** Resolves once all that was given to `save` has been written, or could not be. */
  saved: Promise<void> = Promise.resolve();
  /** Why saving fails, for as long as it does. */
  notice?: string;

  /** `notify` gets nothing once saving works again. */
  constructor(
    url: string,
    readonly notify: (notice?: string) => void,
  ) {
    this.#store = new Store(url);
  }

  async read(url: string): ReturnType<Store['read']> {
    return this.#store.read(url).catch((error) => void this.#fail(error));
  }

  /** Of the states that come during a write, only the last is written. */
  save(site: KeptSite, layer: Layer): void {
    this.#waiting = [site, layer];
    this.saved = this.saved.then(() => this.#write());
  }

  /** A store that cannot be cleared cannot be written either, which is reported. */
  async clearOldSites(): Promise<void> {
    await this.#store.clearOldSites().catch(() => {});
  }

  async #write(): Promise<void> {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    if (!waiting) return;
    try {
      await this.#store.write(...waiting);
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
