/** The inspector's own files, around a sandbox or a running site. */

import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { Config } from '../host-page/config.js';
import { DIST } from './dist.js';
import { type Handler, refuse, send } from './loopback.js';
import { type FileTable, folderTable } from './site/source.js';

/** `configFor` is given the address of each request. */
export function hostPage(configFor: (url: URL) => Config): Handler {
  const files: FileTable = folderTable(join(DIST, 'host-page'));
  files.delete('LICENSES.txt');
  for (const name of ['toolhoist.js', 'toolhoist.wasm', 'check.wasm'])
    files.set(name, () => readFile(join(DIST, name)));
  return async (url, response) => {
    const config = configFor(url);
    const { origin } = new URL(config.url);
    response.setHeader(
      'Content-Security-Policy',
      `default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-src ${origin}; frame-ancestors 'none'`,
    );
    if (url.pathname === '/config.json') send(response, url.pathname, JSON.stringify(config));
    else await route(files, url.pathname === '/' ? '/index.html' : url.pathname, response);
  };
}

export async function route(files: FileTable, pathname: string, response: ServerResponse): Promise<void> {
  const read = files.get(pathname.slice(1));
  if (read) send(response, pathname, await read());
  else refuse(response, 404, 'Not found.');
}
