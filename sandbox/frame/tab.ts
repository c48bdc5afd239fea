/** Which site is this tab's. Session storage outlives a reload and Back, and ends with the tab. */

import { SCOPE_PREFIX } from '../layout.js';

/** The page before a reload lets go of its site within moments. One that does not is another tab. */
const HANDOVER_MS = 1500;

interface Remembered {
  siteUrl: string;
  /** From `siteUrl`. */
  lastPath?: string;
}

export class Tab {
  /** False where the browser forbids session storage, or it is full. */
  isRemembered = true;

  private constructor(
    readonly key: string,
    readonly siteUrl: string,
    /** The site to go on from. In a duplicated tab it is the other tab's, and gets copied. */
    readonly keptUrl?: string,
    readonly lastPath?: string,
  ) {
    this.#remember(lastPath);
  }

  static async claim(folderUrl: string, slot: string): Promise<Tab> {
    const key = `toolhoist-sandbox 1 ${folderUrl} ${slot}`;
    const { siteUrl: keptUrl, lastPath } = recall(key) ?? {};
    if (keptUrl && (await hold(keptUrl, AbortSignal.timeout(HANDOVER_MS))))
      return new Tab(key, keptUrl, keptUrl, lastPath);
    const siteUrl = `${folderUrl}${SCOPE_PREFIX}${crypto.randomUUID().replaceAll('-', '').slice(0, 12)}/`;
    await hold(siteUrl);
    return new Tab(key, siteUrl, keptUrl, lastPath);
  }

  visit(url?: string): void {
    if (url?.startsWith(this.siteUrl)) this.#remember(url.slice(this.siteUrl.length));
  }

  forgetPage(): void {
    this.#remember(undefined);
  }

  #remember(lastPath?: string): void {
    try {
      sessionStorage.setItem(this.key, JSON.stringify({ siteUrl: this.siteUrl, lastPath } satisfies Remembered));
    } catch {
      this.isRemembered = false;
    }
  }
}

function recall(key: string): Remembered | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? '');
  } catch {
    return undefined;
  }
}

/** The service worker, and whoever clears old sites away, learn from this lock that the site is running. */
function hold(siteUrl: string, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    navigator.locks
      .request(new URL(siteUrl).pathname, { signal }, () => new Promise(() => resolve(true)))
      .catch(() => resolve(false));
  });
}
