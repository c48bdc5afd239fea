/**
 * The sandbox's two servers. The inspector has one origin and WordPress another, so that a plugin cannot reach the
 * top page. Both answer from tables of known files: no path on disk is ever built from a URL.
 */

import { existsSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { dirname, join } from 'node:path';
import { unescape as decodePath } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import type { Config } from '../host-page/config.js';
import { splitScope } from '../sandbox/layout.js';
import { MANIFEST, type Manifest } from '../sandbox/manifest.js';
import type { Progress } from './cache.js';
import { phpFiles, wordpressFiles } from './downloads.js';
import { type Handler, listen, refuse, send } from './loopback.js';
import { PluginSource } from './plugin-source.js';
import { bootArchive, readWordPress } from './wordpress-source.js';

export interface SandboxOptions {
  /** Folders, zips or single PHP files. Default: the examples. */
  plugins?: string[];
  /** A folder or zip. Default: the pinned release. */
  wordpress?: string;
  /** The inspector's port, or several to try in turn. Default: any free one. */
  port?: number | number[];
  onProgress?: Progress;
}

type Routes = Map<string, () => string | Uint8Array | Promise<string | Uint8Array>>;

/** This file runs from `cli/` in tests and from `dist/` once bundled. */
const DIST = join(dirname(fileURLToPath(import.meta.url)), '../dist');

export async function startSandbox(options: SandboxOptions = {}): Promise<{ url: string; close(): Promise<void> }> {
  const { port = 0, onProgress = () => {} } = options;
  const plugins = choosePlugins(options.plugins ?? [], onProgress);
  const pinned = await wordpressFiles(onProgress);
  const wordpress = readWordPress(options.wordpress ?? pinned.wordpress, pinned.sqlite);
  let archive: Uint8Array | undefined;
  const siteRoutes: Routes = new Map([...builtFiles('sandbox/site'), ...(await phpFiles(onProgress))]);
  siteRoutes.set('/wordpress.zip', () => (archive ??= bootArchive(wordpress)));

  const hostRoutes: Routes = builtFiles('host-page');
  for (const name of ['toolhoist.js', 'toolhoist.wasm', 'check.wasm']) {
    hostRoutes.set(`/${name}`, () => readFile(join(DIST, name)));
  }
  for (const plugin of plugins) siteRoutes.set(`/plugins/${plugin.slug}.zip`, () => plugin.zip());
  const listeners = new Set<ServerResponse>();

  const serveHost: Handler = async (url, response) => {
    const siteOrigin = `http://${url.hostname}:${site.port}`;
    response.setHeader(
      'Content-Security-Policy',
      `default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-src ${siteOrigin}; frame-ancestors 'none'`,
    );
    if (url.pathname === '/config.json') {
      const config: Config = { url: `${siteOrigin}/` };
      return send(response, url.pathname, JSON.stringify(config));
    }
    if (url.pathname === '/changes') {
      response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders();
      listeners.add(response.on('close', () => listeners.delete(response)));
      return;
    }
    await route(hostRoutes, url.pathname === '/' ? '/index.html' : url.pathname, response);
  };

  const serveSite: Handler = async (url, response) => {
    const hostOrigin = `http://${url.hostname}:${host.port}`;
    response.setHeader('Content-Security-Policy', `frame-ancestors 'self' ${hostOrigin}`);
    if (url.pathname === `/${MANIFEST}`) {
      const zips = plugins.map(({ slug }) => ({ slug, zip: `plugins/${slug}.zip` }));
      return send(response, MANIFEST, JSON.stringify({ hosts: [hostOrigin], plugins: zips } satisfies Manifest));
    }
    const path = splitScope(url.pathname)?.path;
    if (path === undefined) return route(siteRoutes, url.pathname, response);
    const file = path.endsWith('.php') ? undefined : wordpress.get(decodePath(path));
    if (!file) return refuse(response, 404, 'Not found. A sandbox site lasts only as long as the tab that started it.');
    // Each boot has a scope of its own, so these addresses never go stale.
    send(response.setHeader('Cache-Control', 'max-age=86400, immutable'), path, file.read());
  };

  const host = await listen([port].flat(), serveHost);
  const site = await listen([host.port + 1, 0], serveSite);
  for (const plugin of plugins.slice(1)) {
    plugin.watch(() => {
      for (const listener of listeners) listener.write(`data: ${plugin.slug}\n\n`);
    }, onProgress);
  }
  return {
    url: `http://localhost:${host.port}/`,
    async close() {
      for (const plugin of plugins) plugin.close();
      await Promise.all([host.close(), site.close()]);
    },
  };
}

/** Toolhoist's own plugin comes first. */
function choosePlugins(given: string[], onProgress: Progress): PluginSource[] {
  const examples = join(DIST, 'wordpress/examples');
  if (!existsSync(examples)) throw new Error(`${DIST} is incomplete. Run \`cargo xtask build\`, or install again.`);
  const paths = given.length > 0 ? given : readdirSync(examples).map((name) => join(examples, name));
  const bySlug = new Map<string, PluginSource>();
  for (const path of [join(DIST, 'wordpress/toolhoist'), ...paths]) {
    const plugin = new PluginSource(path, onProgress);
    const rival = bySlug.get(plugin.slug) ?? plugin;
    if (rival.path !== plugin.path) {
      throw new Error(`${rival.path} and ${plugin.path} would both be installed as "${plugin.slug}". Rename one.`);
    }
    bySlug.set(plugin.slug, plugin);
  }
  return [...bySlug.values()];
}

function builtFiles(part: string): Routes {
  const folder = join(DIST, part);
  const names = readdirSync(folder).filter((name) => name !== 'LICENSES.txt');
  return new Map(names.map((name) => [`/${name}`, () => readFile(join(folder, name))]));
}

async function route(routes: Routes, path: string, response: ServerResponse): Promise<void> {
  const read = routes.get(path);
  if (read) send(response, path, await read());
  else refuse(response, 404, 'Not found.');
}
