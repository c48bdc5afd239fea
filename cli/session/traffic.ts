/** What Playwright can tell of the site's frame that the proxy cannot: its requests, statuses and uncaught errors. */

import type { Frame, Page, Request } from 'playwright-core';
import type { Change } from './changes.js';

/** The kinds of request whose answer can lead to a registration. */
const AWAITED = ['document', 'script', 'fetch', 'xhr'];

export class Traffic {
  #pending = new Set<Request>();
  #navigation?: Request;
  #course: Request[] = [];

  constructor(
    page: Page,
    origin: string,
    private readonly frame: () => Frame | undefined,
    tell: (change: Change) => void,
  ) {
    const end = (request: Request) => this.#pending.delete(request) && tell({ type: 'requests' });
    page.on('request', (request) => {
      if (request.isNavigationRequest() && request.frame() === frame()) {
        this.#navigation = request;
        if (!request.redirectedFrom()) this.#course.push(request);
        // The old page's requests may never be reported as ended.
        this.#pending.clear();
      }
      // The end of a worker's `blob:` script, such as WordPress's emoji test, is never reported.
      const isAwaited = AWAITED.includes(request.resourceType()) && request.url().startsWith('http');
      if (!isAwaited || request.frame() !== frame()) return;
      this.#pending.add(request);
      tell({ type: 'requests' });
    });
    page.on('response', (response) => {
      const request = response.request();
      if (request === this.#navigation) tell({ type: 'response', status: response.status() });
      // A body that nobody reads, or that streams, never finishes.
      if (request === this.#navigation || request.resourceType() === 'fetch') end(request);
    });
    page.on('requestfinished', end);
    page.on('requestfailed', (request) => {
      end(request);
      const reason = request.failure()?.errorText;
      if (request !== this.#navigation) return;
      // A download and a 204 end as aborted, and leave the page as it was.
      if (reason === 'net::ERR_ABORTED') tell({ type: 'response' });
      else tell({ type: 'unreachable', reason: `The page could not be loaded (${reason}).` });
    });
    // The diagnostics script reports the site's own errors. Those of another origin's script are hidden from it.
    page.context().on('weberror', (webError) => {
      const { url, line } = webError.location();
      if (webError.page() !== page || !url.startsWith('http') || url.startsWith(`${origin}/`)) return;
      const { name, message, stack = '' } = webError.error();
      const error = { message: name ? `${name}: ${message}` : message, url, line: line + 1, stack };
      tell({ type: 'clues', clues: [{ page: this.url, type: 'error', ...error }] });
    });
  }

  /** Gives a function that says whether, since now, the page went elsewhere in place of going to `url`. */
  watchCourse(url: string): () => boolean {
    const begun: Request[] = [];
    this.#course = begun;
    return () => {
      const asked = begun.findIndex((request) => request.url() === url.split('#')[0]);
      const wasOvertaken = asked < 0 || begun[asked]?.failure()?.errorText === 'net::ERR_ABORTED';
      return wasOvertaken && begun.length > asked + 1;
    };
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

  /** Where the frame is, or where it failed to go. */
  get url(): string {
    const url = this.frame()?.url() ?? '';
    return url.startsWith('chrome-error:') ? (this.#navigation?.url() ?? url) : url;
  }
}
