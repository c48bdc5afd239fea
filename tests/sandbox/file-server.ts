import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };

export type FileServer = Awaited<ReturnType<typeof serveFiles>>;

/** As plain as they come: no compression, and no header but the type, the length and the date. */
export async function serveFiles(root: string, hostname = 'localhost') {
  const requests: { path: string; status: number; bytes: number }[] = [];
  const server = createServer(({ url = '', headers }, response) => {
    const path = decodeURIComponent(new URL(url, 'http://localhost').pathname);
    const file = join(root, path.replace(/\/$/, '/index.html'));
    const stats = statSync(file, { throwIfNoEntry: false });
    const date = stats?.mtime.toUTCString();
    const status = !stats?.isFile() ? 404 : headers['if-modified-since'] === date ? 304 : 200;
    const body = status === 200 ? readFileSync(file) : Buffer.alloc(0);
    requests.push({ path, status, bytes: body.length });
    const type = TYPES[extname(file)] ?? 'application/octet-stream';
    const described = { 'Content-Type': type, 'Content-Length': body.length, 'Last-Modified': date };
    response.writeHead(status, status === 200 ? described : {}).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://${hostname}:${(server.address() as AddressInfo).port}`,
    requests,
    /** The bytes sent since the last time of asking. */
    takeBytes: () => requests.splice(0).reduce((sum, { bytes }) => sum + bytes, 0),
    close: () => server.close().closeAllConnections(),
  };
}
