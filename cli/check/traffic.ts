/** What Playwright can tell of the site's frame that the proxy cannot: its requests, statuses and uncaught errors. */

import type { Frame, Page, Request } from 'playwright-core';
import type { Observation } from '../../crates/check/js/run.js';

/** The kinds of request whose answer can lead to a registration. */
const AWAITED = ['document', 'script', 'fetch', 'xhr'];
/** A page that throws on every frame must not fill the report. */
const MOST_ERRORS = 20;

export class Traffic {
  #pending = new Set<Request>();
  #navigation?: Request;
  #news: Pick<Observation, 'status' | 'failure' | 'errors'> = { errors: [] };

  constructor(
    page: Page,
    private readonly frame: () => Frame | undefined,
  ) {
    page.on('request', (request) => {
      if (request.isNavigationRequest() && request.frame() === frame()) {
        this.#navigation = request;
        // The old page's requests may never be reported as ended.
        this.#pending.clear();
      }
      // The end of a worker's `blob:` script, such as WordPress's emoji test, is never reported.
      const isAwaited = AWAITED.includes(request.resourceType()) && request.url().startsWith('http');
      if (isAwaited && request.frame() === frame()) this.#pending.add(request);
    });
    page.on('response', (response) => {
      const request = response.request();
      if (request === this.#navigation) this.#news.status = response.status();
      // A body that nobody reads, or that streams, never finishes.
      if (request === this.#navigation || request.resourceType() === 'fetch') this.#pending.delete(request);
    });
    page.on('requestfinished', (request) => this.#pending.delete(request));
    page.on('requestfailed', (request) => {
      this.#pending.delete(request);
      const reason = request.failure()?.errorText;
      if (request !== this.#navigation) return;
      // A download and a 204 end as aborted, and leave the page as it was.
      if (reason === 'net::ERR_ABORTED') this.#news.status = undefined;
      else this.#news.failure = `The page could not be loaded (${reason}).`;
    });
    page.context().on('weberror', (webError) => {
      if (webError.page() !== page || this.#news.errors.length >= MOST_ERRORS) return;
      const { name, message } = webError.error();
      const { url, line } = webError.location();
      this.#news.errors.push({ message: name ? `${name}: ${message}` : message, url, line: line + 1 });
    });
  }

  get requests(): number {
    return this.#pending.size;
  }

  /** Resolves with whether there was an unanswered navigation to wait for. */
  async waitForNavigation(): Promise<boolean> {
    const request = this.#navigation;
    if (!request || !this.#pending.has(request)) return false;
    await request.response().catch(() => undefined);
    this.#pending.delete(request);
    return true;
  }

  /** What has happened since the last time, and where the frame is. */
  take(): Pick<Observation, 'status' | 'failure' | 'errors' | 'url'> {
    const news = this.#news;
    this.#news = { errors: [] };
    const url = this.frame()?.url() ?? '';
    return { ...news, url: url.startsWith('chrome-error:') ? (this.#navigation?.url() ?? url) : url };
  }
}
