/** The middle frame. It admits a host, starts both workers and steers WordPress's frame, and knows nothing of tools. */

import { expose } from 'comlink';
import { SCOPE_PREFIX } from '../layout.js';
import { type Manifest, VERSION } from '../manifest.js';
import type { Setup } from '../site/site.js';
import { followPosition, type Position, type PositionReport } from './position.js';
import { Tab } from './tab.js';

const FOLDER_URL = new URL('.', location.href).href;

/** A file server sends no `frame-ancestors`, so any page may be the parent. */
export function awaitHost(manifest: Manifest): void {
  addEventListener('message', function admit({ source, origin, data, ports: [framePort, sitePort] }) {
    if (source !== parent || !data?.toolhoistSandbox || !framePort || !sitePort) return;
    removeEventListener('message', admit);
    const refusal = refuse(manifest, origin);
    expose(refusal ? { start: () => Promise.reject(new Error(refusal)) } : new Frame(manifest, sitePort), framePort);
  });
  parent.postMessage({ toolhoistSandbox: VERSION }, '*');
}

function refuse({ hosts, siteUrl }: Manifest, host: string): string | undefined {
  if (siteUrl && new URL(siteUrl).origin !== location.origin) {
    return `This sandbox was built to run at ${siteUrl}, not at ${FOLDER_URL}. Give that address as \`url\`.`;
  }
  if (host === 'null' || ![location.origin, ...hosts].includes(host)) {
    return `${host} may not embed the sandbox at ${FOLDER_URL}. Build it with --site-url and --host ${host}.`;
  }
  if (!navigator.serviceWorker) {
    return 'The sandbox needs service workers, which this browser window lacks. They need HTTPS or localhost.';
  }
}

export class Frame {
  #manifest: Manifest;
  #sitePort: MessagePort;
  #worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
  #workerFailed = new Promise((resolve) => this.#worker.addEventListener('error', resolve));
  #serviceWorker: Promise<void>;
  #frame?: HTMLIFrameElement;
  #report!: (position: Position, arrived: boolean) => void;
  #onZipDrag!: () => void;
  #tab!: Tab;
  /** Where a page that isolates itself said that it is. */
  #isolated?: Position;

  constructor(manifest: Manifest, sitePort: MessagePort) {
    this.#manifest = manifest;
    this.#sitePort = sitePort;
    this.#serviceWorker = startServiceWorker(manifest.scripts);
  }

  /**
   * `slot` tells apart the sandboxes of one page. `report` is told whether a navigation has ended. `onZipDrag` lets
   * the top page catch a plugin dragged here. `firstScript` runs in every page, ahead of the page's own.
   */
  async start(
    slot: string,
    report: (position: Position, arrived: boolean) => void,
    onZipDrag: () => void,
    firstScript?: string,
  ) {
    this.#tab = await Tab.claim(FOLDER_URL, slot);
    const { siteUrl, keptUrl, lastPath, isRemembered } = this.#tab;
    this.#onZipDrag = onZipDrag;
    this.#report = (position, arrived) => {
      this.#tab.visit(position.url);
      report(position, arrived);
    };
    addEventListener('message', ({ source, origin, data }) => {
      if (source !== this.#frame?.contentWindow || origin !== location.origin || !data?.toolhoistPosition) return;
      if (this.#isolated || data.toolhoistPosition.cause === 'opened') this.#isolated = data.toolhoistPosition;
      this.#follow(data.toolhoistPosition);
    });
    const manifest = this.#manifest;
    const setup: Setup = { manifest, folderUrl: FOLDER_URL, siteUrl, keptUrl, isRemembered, firstScript };
    this.#worker.postMessage(setup, [this.#sitePort]);
    return { siteUrl, lastPath, map: this.#manifest.map };
  }

  /** Rejects if either worker cannot load. */
  async failure(): Promise<void> {
    await this.#serviceWorker;
    await this.#workerFailed;
    throw new Error("PHP's worker could not start. The browser's console has the cause.");
  }

  async goto(url: string): Promise<void> {
    await this.#serviceWorker;
    this.#frame ??= this.#addFrame();
    this.#frame.src = url;
  }

  traverse(steps: number): void {
    history.go(steps);
  }

  reload(): void {
    const page = this.#frame?.contentDocument;
    if (page) page.location.reload();
    else this.#frame?.contentWindow?.postMessage('toolhoist:reload', location.origin);
  }

  /** Ends the page and its history, and asks nobody about unsaved changes. */
  clear(): void {
    this.#frame?.remove();
    this.#frame = undefined;
    this.#tab.forgetPage();
  }

  #addFrame(): HTMLIFrameElement {
    const frame = Object.assign(document.createElement('iframe'), { name: 'wordpress', title: 'WordPress' });
    document.body.append(frame);
    frame.addEventListener('load', () => {
      const page = frame.contentDocument?.defaultView;
      if (!page) this.#report(this.#isolated ?? { canGoBack: true, canGoForward: false }, true);
      else if (page.location.href !== 'about:blank') {
        followPosition(page, (position) =>
          this.#follow(position.cause === 'opened' ? { ...position, cause: 'arrived' } : position),
        );
      }
      this.#isolated = undefined;
      page?.addEventListener('dragenter', ({ dataTransfer }) => {
        if (/zip(-compressed)?$/.test(dataTransfer?.items[0]?.type ?? '')) this.#onZipDrag();
      });
    });
    return frame;
  }

  #follow({ cause, ...position }: PositionReport): void {
    this.#report(position, cause === 'arrived');
  }
}

/** Its address changes with its code, so the browser replaces an earlier build's before any page is opened. */
async function startServiceWorker(version: string): Promise<void> {
  const registration = await navigator.serviceWorker
    .register(`service-worker.js?${version}`, { scope: `./${SCOPE_PREFIX}` })
    .catch((error) => {
      const remedy = `Let ${location.host} store data, also inside other sites' pages.`;
      throw new Error(`The browser refused the sandbox's service worker. ${remedy} (${error.message})`);
    });
  const starting = registration.installing ?? registration.waiting;
  while (starting && starting.state !== 'activated' && starting.state !== 'redundant') {
    await new Promise((changed) => starting.addEventListener('statechange', changed, { once: true }));
  }
}
