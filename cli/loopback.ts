/** An HTTP server that only this machine, and only its own pages, can read. */

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';

export interface Loopback extends AddressInfo {
  close(): Promise<void>;
}

/** Answers a GET request. */
export type Handler = (url: URL, response: ServerResponse) => Promise<void>;

const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.gif': 'image/gif',
  '.html': 'text/html',
  '.jpg': 'image/jpeg',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
  '.webp': 'image/webp',
};

/** Listens on the first of `ports` that is free. */
export async function listen(ports: number[], handle: Handler): Promise<Loopback> {
  const server = createServer((request, response) => {
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
    response.setHeader('X-Content-Type-Options', 'nosniff');
    response.setHeader('Cache-Control', 'no-store');
    answer(request, response, handle).catch((error) => refuse(response, 500, error.message));
  });
  for (const [index, port] of ports.entries()) {
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      break;
    } catch (error) {
      if (index < ports.length - 1) continue;
      const { code, message } = error as NodeJS.ErrnoException;
      throw new Error(`${code === 'EADDRINUSE' ? `Port ${port} is in use` : message}. Choose another with --port.`);
    }
  }
  return {
    ...(server.address() as AddressInfo),
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

async function answer(request: IncomingMessage, response: ServerResponse, handle: Handler): Promise<void> {
  const { host = '', 'sec-fetch-site': from = 'none', 'sec-fetch-mode': mode } = request.headers;
  // Any other name is a website that pointed its own DNS at this machine.
  if (!/^(localhost|127\.0\.0\.1)(:\d{1,5})?$/.test(host)) return refuse(response, 403, 'Open this as localhost.');
  if (from !== 'none' && from !== 'same-origin' && mode !== 'navigate') {
    return refuse(response, 403, 'Other websites may not read this.');
  }
  if (request.method !== 'GET' && request.method !== 'HEAD') return refuse(response, 405, 'Only GET is served.');
  await handle(new URL(`http://${host}${request.url}`), response);
}

/** `name` decides the content type. */
export function send(response: ServerResponse, name: string, body: string | Uint8Array): void {
  const type = TYPES[extname(name)] ?? 'application/octet-stream';
  response.setHeader('Content-Type', type.startsWith('text/') ? `${type}; charset=utf-8` : type).end(body);
}

export function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8', 'Cache-Control': 'no-store' }).end(reason);
}
