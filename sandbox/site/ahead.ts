/**
 * A page that PHP makes before the browser asks for it. What PHP did for it is undone at once, and done again only if
 * that very request then comes to that very site, so the outcome is the same as without.
 */

import type { SiteRequest, SiteResponse } from '../layout.js';
import type { Disk } from './disk.js';
import type { Image } from './image.js';
import type { Complaint } from './log.js';
import type { WordPress } from './wordpress.js';

/** A page may depend on the time. */
const FRESH_MS = 1000;

interface Rendered {
  /** The request and its cookies. */
  key: string;
  at: number;
  changes: { disk: Disk; before: Image; after: Image }[];
  complaints: Complaint[];
  response: SiteResponse;
}

const keyOf = (request: SiteRequest, cookie: string) => JSON.stringify([request, cookie]);

export class PageAhead {
  #rendered?: Rendered;

  constructor(readonly wordpress: WordPress) {}

  async render(request: SiteRequest, cookie: string, run: () => Promise<SiteResponse>): Promise<void> {
    const { runtime, onLog } = this.wordpress;
    const disks = [runtime.disk, runtime.temporary].map((disk) => ({ disk, before: disk.image }));
    const complaints: Complaint[] = [];
    this.wordpress.onLog = (entries) => complaints.push(...entries);
    try {
      const response = await run();
      const changes = disks.map(({ disk, before }) => ({ disk, before, after: disk.image }));
      this.#rendered = { key: keyOf(request, cookie), at: performance.now(), changes, complaints, response };
    } finally {
      this.wordpress.onLog = onLog;
      for (const { disk, before } of disks) disk.image = before;
    }
  }

  /** The response to `request`, with all its effects, if that was rendered and still holds. */
  take(request: SiteRequest, cookie: string): SiteResponse | undefined {
    const rendered = this.#rendered;
    if (!rendered || !request.isNavigation) return;
    this.#rendered = undefined;
    const { key, at, changes, complaints, response } = rendered;
    const isSameSite = changes.every(({ disk, before }) => disk.image === before);
    if (!isSameSite || performance.now() - at > FRESH_MS || key !== keyOf(request, cookie)) return;
    for (const { disk, after } of changes) disk.image = after;
    if (complaints.length > 0) this.wordpress.onLog(complaints);
    return response;
  }
}
