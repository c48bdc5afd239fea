/** The `.bin` files of the sandbox's folder. A file server may neither compress nor cache, so both happen here. */

import { gunzipSync } from 'fflate';
import type { Manifest } from './manifest.js';

export type OnBytes = (fraction: number) => void;

export class Downloads {
  #cache?: Promise<Cache | undefined>;

  constructor(
    readonly folderUrl: string,
    readonly packed: boolean,
  ) {}

  /** Gives what `use` makes of the file. `onBytes` is told how far the transfer has come, from 0 to 1. */
  async read<Result>(path: string, use: (file: Response) => Promise<Result>, onBytes?: OnBytes): Promise<Result> {
    const url = this.folderUrl + path;
    if (!this.packed) return use(await fetchOk(url));
    const cache = await this.#open();
    const kept = await cache?.match(url);
    const response = kept ?? (await fetchOk(url));
    // A full store only costs the next visit its speed.
    const keeping = kept ? undefined : cache?.put(url, response.clone()).catch(() => {});
    try {
      return await use(new Response(counted(response, onBytes).pipeThrough(new DecompressionStream('gzip'))));
    } catch (cause) {
      // A file that was caught halfway through its upload must not stay for good.
      await keeping;
      await cache?.delete(url);
      throw new Error(`${url} is damaged, or its download broke off. Reload to try again.`, { cause });
    }
  }

  async bytes(path: string, onBytes?: OnBytes): Promise<Uint8Array<ArrayBuffer>> {
    return new Uint8Array(await this.read(path, (file) => file.arrayBuffer(), onBytes));
  }

  /** For a response. A packed file is read to its end first, since only that shows whether it is whole. */
  async body(path: string): Promise<BodyInit | null> {
    return this.packed ? this.bytes(path) : this.read(path, async ({ body }) => body);
  }

  /** Blocks, as PHP's `fread` does. */
  bytesNow(path: string): Uint8Array {
    const request = new XMLHttpRequest();
    request.open('GET', this.folderUrl + path, false);
    request.responseType = 'arraybuffer';
    request.send();
    if (request.status !== 200) throw new Error(`Could not load ${request.responseURL}: status ${request.status}.`);
    const bytes = new Uint8Array(request.response);
    return this.packed ? gunzipSync(bytes) : bytes;
  }

  /** Forgets the files of earlier builds. */
  async keepOnly({ php, wordpress, site }: Manifest): Promise<void> {
    const folders = [php, wordpress, site].map((path) => `${this.folderUrl}${path.split('/')[0]}/`);
    const cache = await this.#open();
    for (const request of (await cache?.keys()) ?? []) {
      if (!folders.some((folder) => request.url.startsWith(folder))) await cache?.delete(request);
    }
  }

  async #open(): Promise<Cache | undefined> {
    if (this.packed) this.#cache ??= caches.open(`toolhoist ${this.folderUrl}`).catch(() => undefined);
    return this.#cache;
  }
}

/** Rejects with the server's own explanation, where it has one. */
export async function fetchOk(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => {
    throw new Error(`Could not load ${url}. Is its server still running?`);
  });
  // Many servers answer for a missing file with their front page, which must not be kept in its place.
  const isPage = response.headers.get('content-type')?.startsWith('text/html');
  if (response.ok && !isPage) return response;
  if (response.status === 500 && !isPage) throw new Error(await response.text());
  throw new Error(`Could not load ${url}: ${response.ok ? 'the server sent a page' : `status ${response.status}`}.`);
}

function counted(response: Response, onBytes?: OnBytes): ReadableStream<BufferSource> {
  const body = response.body as ReadableStream<Uint8Array<ArrayBuffer>>;
  const total = Number(response.headers.get('content-length'));
  if (!onBytes || !total) return body;
  let loaded = 0;
  return body.pipeThrough(
    new TransformStream({
      transform(chunk, output) {
        loaded += chunk.length;
        onBytes(Math.min(1, loaded / total));
        output.enqueue(chunk);
      },
    }),
  );
}
