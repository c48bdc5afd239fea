/** The middle frame. It starts both workers and steers WordPress's frame, and knows nothing of tools. */

import { expose } from 'comlink';
import { fetchOk } from '../download.js';
import { SCOPE_PREFIX } from '../layout.js';
import { MANIFEST, type Manifest } from '../manifest.js';
import { followPosition, type Position, type PositionReport } from './position.js';

const worker = new Worker('worker.js', { type: 'module' });
const workerFailed = new Promise((resolve) => worker.addEventListener('error', resolve));

const manifest: Promise<Manifest> = fetchOk(MANIFEST).then((response) => response.json());

export class Frame {
  #frame = Object.assign(document.createElement('iframe'), { name: 'wordpress', title: 'WordPress' });

  /** `report` is told whether a navigation has ended. `onZipDrag` lets the top page catch a plugin dragged here. */
  async start(report: (position: Position, arrived: boolean) => void, onZipDrag: () => void): Promise<void> {
    await startServiceWorker();
    const frame = document.body.appendChild(this.#frame);
    let isolated: Position | undefined;
    const follow = ({ cause, ...position }: PositionReport) => report(position, cause === 'arrived');
    addEventListener('message', ({ source, origin, data }) => {
      if (source !== frame.contentWindow || origin !== location.origin || !data?.toolhoistPosition) return;
      if (isolated || data.toolhoistPosition.cause === 'opened') isolated = data.toolhoistPosition;
      follow(data.toolhoistPosition);
    });
    frame.addEventListener('load', () => {
      const page = frame.contentDocument?.defaultView;
      if (!page) report(isolated ?? { canGoBack: true, canGoForward: false }, true);
      else if (page.location.href !== 'about:blank') {
        followPosition(page, (position) =>
          follow(position.cause === 'opened' ? { ...position, cause: 'arrived' } : position),
        );
      }
      isolated = undefined;
      page?.addEventListener('dragenter', ({ dataTransfer }) => {
        if (/zip(-compressed)?$/.test(dataTransfer?.items[0]?.type ?? '')) onZipDrag();
      });
    });
  }

  manifest(): Promise<Manifest> {
    return manifest;
  }

  async download(path: string): Promise<ArrayBuffer> {
    return (await fetchOk(path)).arrayBuffer();
  }

  /** Rejects if the PHP worker cannot load. */
  async failure(): Promise<never> {
    await workerFailed;
    throw new Error("PHP's worker could not start. The browser's console has the cause.");
  }

  goto(url: string): void {
    this.#frame.src = url;
  }

  traverse(steps: number): void {
    history.go(steps);
  }

  reload(): void {
    const page = this.#frame.contentDocument;
    if (page) page.location.reload();
    else this.#frame.contentWindow?.postMessage('toolhoist:reload', location.origin);
  }
}

async function startServiceWorker(): Promise<void> {
  if (!navigator.serviceWorker) throw new Error('This browser window has no service workers, which the site needs.');
  const registration = await navigator.serviceWorker.register('service-worker.js', { scope: `./${SCOPE_PREFIX}` });
  const starting = registration.installing ?? registration.waiting;
  while (starting && starting.state !== 'activated' && starting.state !== 'redundant') {
    await new Promise((changed) => starting.addEventListener('statechange', changed, { once: true }));
  }
}

// A file server sends no `frame-ancestors`, so any page may be the parent.
addEventListener('message', async function connect({ source, origin, ports: [framePort, workerPort] }) {
  if (source !== parent || !framePort || !workerPort) return;
  removeEventListener('message', connect);
  if (![location.origin, ...(await manifest).hosts].includes(origin)) return;
  expose(new Frame(), framePort);
  worker.postMessage(null, [workerPort]);
});
