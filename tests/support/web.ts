import { readFile } from 'node:fs/promises';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';

const TYPES = { '.js': 'text/javascript', '.wasm': 'application/wasm' };
const DIST = new URL('../../dist/', import.meta.url);

/** One loopback origin that serves `dist/` and whatever a test puts on it. */
export class Origin {
  url = '';
  #routes = new Map<string, RequestListener>();
  #server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '/', this.url);
    const route = this.#routes.get(pathname);
    if (route) return route(request, response);
    const file = /^\/dist\/([\w.-]+)$/.exec(pathname)?.[1];
    const body = file && (await readFile(new URL(file, DIST)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(pathname)] ?? 'text/plain' }).end(body);
  });

  static async start(hostname: 'localhost' | '127.0.0.1'): Promise<Origin> {
    const origin = new Origin();
    await new Promise<void>((resolve) => origin.#server.listen(0, '127.0.0.1', resolve));
    origin.url = `http://${hostname}:${(origin.#server.address() as AddressInfo).port}`;
    return origin;
  }

  route(listener: RequestListener, path = `/page-${this.#routes.size}`): string {
    this.#routes.set(path, listener);
    return this.url + path;
  }

  serve(
    body: string | Uint8Array,
    { path = undefined as string | undefined, status = 200, headers = {} } = {},
  ): string {
    const allHeaders = { 'content-type': TYPES[extname(path ?? '')] ?? 'text/html; charset=utf-8', ...headers };
    return this.route((_, response) => response.writeHead(status, allHeaders).end(body), path);
  }

  /** The query of the next request for `/report`, by which a page speaks that Playwright has lost. */
  nextReport(): Promise<string> {
    return new Promise((resolve) =>
      this.route((request, response) => {
        resolve(decodeURIComponent(request.url.split('?')[1]));
        response.end();
      }, '/report'),
    );
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
