/** The top page's line to the sandbox's frame and to its PHP worker. */

import { type Remote, wrap } from 'comlink';
import { FRAME_RIGHTS } from '../crates/host/js/frame-rights.js';
import type { Frame } from './frame/frame.js';
import { VERSION } from './manifest.js';
import type { Site } from './site/site.js';

/** A frame fires `load` for an error page too, so only silence tells. */
const ANSWER_TIMEOUT_MS = 20_000;

const connections = new WeakMap<HTMLIFrameElement, Connection>();

export class Connection {
  readonly frame: Remote<Frame>;
  readonly site: Remote<Site>;
  /** Resolves once the frame has the ports. */
  readonly opened: Promise<void>;
  readonly #iframe: HTMLIFrameElement;
  readonly #lifetime = new AbortController();

  /** Loads the frame from the folder at `url`, in place of any sandbox that it holds. */
  constructor(iframe: HTMLIFrameElement, url: URL) {
    connections.get(iframe)?.close();
    connections.set(iframe, this);
    this.#iframe = iframe;
    const [frame, site] = [new MessageChannel(), new MessageChannel()];
    this.frame = wrap(frame.port1);
    this.site = wrap(site.port1);

    const advice = 'Check that the whole build is served there. If you forward ports, forward that one too.';
    const timer = setTimeout(
      () => this.close(new Error(`The site at ${url} did not load. ${advice}`)),
      ANSWER_TIMEOUT_MS,
    );
    this.closed.addEventListener('abort', () => {
      clearTimeout(timer);
      for (const { port1 } of [frame, site]) port1.close();
    });

    const { promise, resolve } = Promise.withResolvers<void>();
    let isOpen = false;
    const onMessage = ({ source, origin, data }: MessageEvent) => {
      if (source !== iframe.contentWindow || origin !== url.origin || !data?.toolhoistSandbox) return;
      if (data.error) return this.close(new Error(`The site at ${url} did not load: ${data.error}`));
      if (data.toolhoistSandbox !== VERSION) {
        return this.close(new Error(`The site at ${url} was built by another release of Toolhoist. Build it again.`));
      }
      if (isOpen) return this.close(new Error("The sandbox's iframe was moved or reloaded. Start it again."));
      isOpen = true;
      clearTimeout(timer);
      iframe.contentWindow?.postMessage({ toolhoistSandbox: VERSION }, origin, [frame.port2, site.port2]);
      resolve();
    };
    addEventListener('message', onMessage, { signal: this.closed });
    this.opened = this.whileOpen(promise);
    // Otherwise the browser would offer some of the frame's tools a second time, past the proxy's policy.
    if (!/\btools\b/.test(iframe.allow)) iframe.allow = [iframe.allow, "tools 'none'"].filter(Boolean).join('; ');
    // A frame-busting script must not replace the page, while a link to another site opens as it would from a server.
    if (!iframe.hasAttribute('sandbox')) iframe.sandbox.value = `${FRAME_RIGHTS} allow-popups-to-escape-sandbox`;
    iframe.src = new URL('frame.html', url).href;
  }

  get closed(): AbortSignal {
    return this.#lifetime.signal;
  }

  /** A closed port never answers, so whatever waits on one rejects with the reason for closing. */
  whileOpen<Result>(work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const stop = () => reject(this.closed.reason);
      if (this.closed.aborted) stop();
      this.closed.addEventListener('abort', stop);
      work.then(resolve, reject).finally(() => this.closed.removeEventListener('abort', stop));
    });
  }

  close(reason: unknown = new DOMException('The sandbox has been stopped.', 'AbortError')): void {
    if (this.closed.aborted) return;
    this.#lifetime.abort(reason);
    // Not if a successor has the frame by then, as under React's StrictMode: the two navigations would race.
    queueMicrotask(() => {
      if (connections.get(this.#iframe) === this) this.#iframe.src = 'about:blank';
    });
  }
}
