/** `toolhoist build`: a sandbox as static files. */

import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { MANIFEST, type Manifest } from '../sandbox/manifest.js';
import type { Progress } from './cache.js';
import { digest } from './digest.js';
import { DIST } from './dist.js';
import { isBuild, isFolder } from './site/folder.js';
import { notices } from './site/notices.js';
import { type FileTable, SiteSource } from './site/source.js';
import type { SiteOptions } from './site-options.js';

export interface BuildOptions extends SiteOptions {
  out: string;
  /** Where the folder will be served, and the origins of the pages that may embed it. */
  siteUrl?: string;
  hosts?: string[];
  /** In place of those two: it runs anywhere, for pages of its own origin. */
  sameOrigin?: boolean;
  onProgress?: Progress;
}

/** The folders of a build. Whatever else is beside them, such as `.git` or `CNAME`, is the user's. */
const BUILT_FOLDER = /^(scripts|php|wordpress|site)-[0-9a-f]{12}$/;
const PARTIAL = '.toolhoist-partial-';
const FILES_AT_ONCE = 8;

export async function buildSandbox(options: BuildOptions): Promise<void> {
  const { out, onProgress = () => {} } = options;
  const hosting = chooseHosting(options);
  await assertReplaceable(out);
  const source = await SiteSource.open(options, onProgress);
  try {
    for (const { name, failure } of Object.values((await source.facts()).plugins)) {
      if (failure) throw new Error(`${name} could not be activated: ${failure}`);
    }
    const contents = digest([await source.site(), ...source.plugins.map(({ summary }) => summary.version)]);
    const manifest = source.manifest(`site-${contents}`, { ...hosting, packed: true });
    const files = source.files(manifest);
    files.set('index.html', () => readFile(join(DIST, 'sandbox/index.html')));
    files.set('NOTICES.txt', () => notices(source));
    files.set(MANIFEST, () => JSON.stringify(manifest));
    onProgress('Compressing');
    await replace(out, files);
  } finally {
    await source.close();
  }
}

function chooseHosting({ siteUrl, hosts = [], sameOrigin }: BuildOptions): Pick<Manifest, 'hosts' | 'siteUrl'> {
  if (sameOrigin) {
    if (siteUrl !== undefined || hosts.length > 0) throw new Error('--same-origin goes without --site-url and --host.');
    return { hosts };
  }
  if (siteUrl === undefined || hosts.length === 0) {
    throw new Error(
      'Give --site-url URL, where the build will be served, and --host ORIGIN, the origin of your page. That keeps ' +
        "WordPress away from your page's cookies and storage. --same-origin gives that up, and needs neither.",
    );
  }
  const site = secureUrl('--site-url', siteUrl);
  const origins = hosts.map((host) => {
    const { origin, pathname } = secureUrl('--host', host);
    if (pathname !== '/') throw new Error(`--host takes an origin, such as ${origin}, with no path.`);
    if (origin === site.origin)
      throw new Error(`--host ${origin} is the site's own origin. Use --same-origin for that.`);
    return origin;
  });
  return { hosts: [...new Set(origins)], siteUrl: site.href.replace(/\/?$/, '/') };
}

function secureUrl(option: string, text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname || url.host.includes('*')) {
    throw new Error(`${option} takes one plain address, such as https://example.com, not "${text}".`);
  }
  if (url.protocol === 'http:' && !/^(.+\.)?localhost$|^127(\.\d+){3}$|^\[::1\]$/.test(url.hostname)) {
    throw new Error(`${option} needs https://, since browsers run service workers only there and on localhost.`);
  }
  return url;
}

async function assertReplaceable(out: string): Promise<void> {
  if (!existsSync(out)) return;
  if (!isFolder(out)) throw new Error(`--out takes a folder, and ${out} is a file.`);
  const isEmpty = (await readdir(out)).every((name) => name.startsWith(PARTIAL));
  if (!isEmpty && !isBuild(out))
    throw new Error(`${out} is not empty, and is not an earlier build. Choose another folder.`);
}

/** An earlier build stays whole until this one is complete, and the manifest moves in after all that it names. */
async function replace(out: string, files: FileTable): Promise<void> {
  await mkdir(out, { recursive: true });
  const earlier = (await readdir(out)).filter((name) => BUILT_FOLDER.test(name) || name.startsWith(PARTIAL));
  const work = await mkdtemp(join(out, PARTIAL));
  try {
    const queue = files.entries();
    const writeSome = async () => {
      for (const [path, read] of queue) {
        const content = await read();
        await mkdir(dirname(join(work, path)), { recursive: true });
        await writeFile(join(work, path), path.endsWith('.bin') ? await promisify(gzip)(content) : content);
      }
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, writeSome));
    const names = [...(await readdir(work)).filter((name) => name !== MANIFEST), MANIFEST];
    for (const name of names) {
      if (earlier.includes(name)) await rename(join(out, name), join(work, `earlier-${name}`));
      await rename(join(work, name), join(out, name));
    }
    for (const name of earlier) if (!names.includes(name)) await rm(join(out, name), { recursive: true });
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}
