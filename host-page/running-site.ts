/** A running site in the person's own browser, which can see of it only what its guest tells. */

import { FRAME_RIGHTS } from '../crates/host/js/frame-rights.js';
import { attach } from '../crates/host/js/toolhoist.js';
import type { TimelineRecord, ToolProxy } from '../crates/host/js/types.js';
import type { RunningConfig } from './config.js';
import type { State } from './state.js';

/** How long after its page has loaded a guest may still say hello. */
const HELLO_WAIT_MS = 500;

export class RunningSite {
  readonly attachedAt = performance.now();
  readonly siteUrl: string;
  /** The document in the frame, while it is connected. */
  #open?: { document: number; url: string };
  /** Until a page connects: why none has. */
  #obstacle?: 'silence' | 'unlisted' = 'silence';
  #asked?: string;
  #loads = 0;

  private constructor(
    readonly iframe: HTMLIFrameElement,
    readonly proxy: ToolProxy,
    readonly config: RunningConfig,
    readonly state: State,
  ) {
    this.siteUrl = config.url;
    proxy.addEventListener('record', ({ detail }) => this.#follow(detail));
    iframe.addEventListener('load', () => this.#arrive());
  }

  static async start(iframe: HTMLIFrameElement, config: RunningConfig, state: State): Promise<RunningSite> {
    const { url, firstUrl, map } = config;
    // The sandbox keeps a frame-busting script from replacing the inspector.
    iframe.sandbox = FRAME_RIGHTS;
    iframe.allow = "tools 'none'";
    const options = { origins: [new URL(url).origin], builtins: { siteUrl: url }, map, recordPayloads: true };
    const site = new RunningSite(iframe, await attach(iframe, options), config, state);
    state.advance('ready');
    site.#go(firstUrl);
    return site;
  }

  goto = async (path: string): Promise<void> => {
    // WordPress's own folder may lie outside the home address.
    const url = path.startsWith(`${new URL(this.siteUrl).origin}/`) ? path : this.proxy.site?.resolve(path);
    if (!url) throw new Error(`${path} is outside the site at ${this.siteUrl}.`);
    this.#go(url);
    await this.proxy.settled();
  };

  reload = (): Promise<void> => this.goto(this.state.page?.url.split('#')[0] || this.config.firstUrl);

  #go(url: string): void {
    this.#asked = url;
    this.iframe.src = url;
  }

  #follow(record: TimelineRecord): void {
    if (record.type === 'document' && record.depth === 0) [this.#open, this.#obstacle] = [record, undefined];
    if (record.type === 'left' && record.document === this.#open?.document) this.#open = undefined;
    if (record.type === 'refused' && record.reason === 'host_not_listed') this.#obstacle = 'unlisted';
  }

  async #arrive(): Promise<void> {
    const [id, asked, began] = [++this.#loads, this.#asked, performance.now()];
    this.#asked = undefined;
    if (!this.#open) await new Promise((resolve) => setTimeout(resolve, HELLO_WAIT_MS));
    if (id !== this.#loads) return;
    const url = this.#open?.url ?? asked ?? '';
    const page = { id, url, began, hasGuest: this.#open !== undefined };
    this.state.update({ page, path: url ? (this.proxy.site?.pathOf(url) ?? url) : undefined });
    if (this.#obstacle) this.state.addProblem(ADVICE[this.#obstacle]);
  }
}

const LISTING = `Add ${location.origin} under Settings → Toolhoist, or to TOOLHOIST_ALLOWED_HOSTS in wp-config.php`;

const ADVICE = {
  unlisted: {
    title: 'The site does not list this inspector as a host',
    detail: `${LISTING}, and reload. A listed host can act as whoever is logged in, so remove it when you are done.`,
  },
  silence: {
    title: 'The site has not connected',
    detail:
      `It needs the Toolhoist plugin, or the guest script, and must let this page frame it. ${LISTING}, and reload.\n` +
      '`toolhoist check --url` and `toolhoist mcp --url` need nothing on the site.',
  },
};
