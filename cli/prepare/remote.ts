/** A Blueprint's downloads. Each is kept, asked for again only if it has changed, and used as it is when offline. */

import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { sizeGuard } from '../../sandbox/plugins/archive.js';
import { cacheFolder, type Progress } from '../cache.js';
import { digest } from '../digest.js';
import type { PinnedFiles } from '../downloads.js';
import { listFolder } from '../site/folder.js';

const WP_CLI = 'https://playground.wordpress.net/wp-cli.phar';
const IMPORTER = /^https:\/\/downloads\.wordpress\.org\/plugin\/wordpress-importer\.(latest-stable\.)?zip$/;
/** How long a server has to begin its answer, when there is a copy to fall back on. */
const PATIENCE_MS = 5000;

interface Copy {
  headers: Record<string, string>;
  body: Uint8Array<ArrayBuffer>;
}

const networkFetch = globalThis.fetch;

/** A GET that does not succeed rejects with its cause. */
export function cachingFetch(pinned: PinnedFiles, notify: Progress): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    if (request.method !== 'GET') return networkFetch(request);
    if (request.url === WP_CLI) return new Response(await readFile(pinned.wpCli));
    if (IMPORTER.test(request.url)) return new Response(await importerZip(pinned.importer));
    const { body, headers } = await download(request, notify);
    return new Response(body, { headers });
  };
}

async function download(request: Request, notify: Progress): Promise<Copy> {
  const { url, headers } = request;
  const file = join(cacheFolder(), 'remote', digest([url]));
  const kept = await recall(file);
  if (kept?.headers.etag) headers.set('if-none-match', kept.headers.etag);
  else if (kept?.headers['last-modified']) headers.set('if-modified-since', kept.headers['last-modified']);
  if (!kept) notify(`downloading ${url}`);

  const impatience = new AbortController();
  const timer = kept && setTimeout(() => impatience.abort(), PATIENCE_MS);
  const response = await networkFetch(request, { signal: impatience.signal }).catch((error: Error) => error);
  clearTimeout(timer);
  const isDown = response instanceof Error || response.status >= 500;
  if (kept && isDown) notify(`${url} cannot be reached, so its cached copy is used`);
  if (kept && (isDown || response.status === 304)) return kept;
  if (response instanceof Error) {
    const { code, message } = (response.cause ?? response) as NodeJS.ErrnoException;
    throw new Error(`Could not download ${url}: ${message || code}.`);
  }
  if (!response.ok) throw new Error(`Could not download ${url}: status ${response.status}.`);

  sizeGuard(url)(Number(response.headers.get('content-length')));
  const wanted = [...response.headers].filter(([name]) =>
    /^(etag|last-modified|content-(type|disposition))$/.test(name),
  );
  const copy = { headers: Object.fromEntries(wanted), body: new Uint8Array(await response.arrayBuffer()) };
  await mkdir(join(file, '..'), { recursive: true });
  await writeFile(file, copy.body);
  await writeFile(`${file}.json`, JSON.stringify({ url, headers: copy.headers, digest: digest([copy.body]) }));
  return copy;
}

/** Nothing for a copy that is missing, damaged or half written. */
async function recall(file: string): Promise<Copy | undefined> {
  try {
    const [body, notes] = [await readFile(file), JSON.parse(await readFile(`${file}.json`, 'utf8'))];
    return notes.digest === digest([body]) ? { body, headers: notes.headers } : undefined;
  } catch {
    return undefined;
  }
}

async function importerZip(folder: string): Promise<Uint8Array<ArrayBuffer>> {
  const files = [...listFolder(folder, sizeGuard(folder), () => true).files];
  const entries = files.map(async ([path, { file }]) => [`wordpress-importer/${path}`, await readFile(file)]);
  return zipSync(Object.fromEntries(await Promise.all(entries)), { level: 0 }) as Uint8Array<ArrayBuffer>;
}
