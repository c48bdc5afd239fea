/**
 * The sandbox's two servers. The inspector has one origin and WordPress another, so that a plugin cannot reach the
 * top page. Both answer from tables of known files: no path on disk is ever built from a URL.
 */

import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { Config } from '../host-page/config.js';
import { splitScope } from '../sandbox/layout.js';
import { MANIFEST } from '../sandbox/manifest.js';
import type { Progress } from './cache.js';
import { DIST } from './dist.js';
import { type Handler, type Loopback, listen, refuse, send } from './loopback.js';
import { type FileTable, folderTable, SiteSource } from './site/source.js';
import type { SiteOptions } from './site-options.js';

export interface SandboxOptions extends SiteOptions {
  /** The inspector's port, or several to try in turn. Default: any free one. */
  port?: number | number[];
  onProgress?: Progress;
}

export interface ServedSandbox {
  /** The inspector's. */
  url: string;
  /** The slugs of the plugins beside Toolhoist's own. */
  plugins: string[];
  /** Differs once a plugin has changed on disk, however short a time ago. */
  pluginsVersion(): string;
  close(): Promise<void>;
}

/** The folders whose names change with their contents. */
const UNCHANGING = /^\/(php|wordpress)-/;

/** Rejects if a step of the Blueprint fails. */
export async function startSandbox(options: SandboxOptions = {}): Promise<ServedSandbox> {
  const { port = 0, onProgress = () => {} } = options;
  const source = await SiteSource.open(options, onProgress);
  const manifestFor = (hosts: string[]) => source.manifest('site', { hosts, packed: false });
  const siteFiles = source.files(manifestFor([]));
  const hostFiles: FileTable = folderTable(join(DIST, 'host-page'));
  hostFiles.delete('LICENSES.txt');
  for (const name of ['toolhoist.js', 'toolhoist.wasm', 'check.wasm'])
    hostFiles.set(name, () => readFile(join(DIST, name)));
  const listeners = new Set<ServerResponse>();
  let host: Loopback | undefined;
  let site: Loopback | undefined;

  const serveHost: Handler = async (url, response) => {
    const siteOrigin = `http://${url.hostname}:${site?.port}`;
    response.setHeader(
      'Content-Security-Policy',
      `default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-src ${siteOrigin}; frame-ancestors 'none'`,
    );
    if (url.pathname === '/config.json') {
      const config: Config = { url: `${siteOrigin}/`, hasBlueprint: options.blueprint !== undefined };
      return send(response, url.pathname, JSON.stringify(config));
    }
    if (url.pathname === '/changes') {
      response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders();
      listeners.add(response.on('close', () => listeners.delete(response)));
      return;
    }
    await route(hostFiles, url.pathname === '/' ? '/index.html' : url.pathname, response);
  };

  const serveSite: Handler = async ({ hostname, pathname }, response) => {
    const hostOrigin = `http://${hostname}:${host?.port}`;
    response.setHeader('Content-Security-Policy', `frame-ancestors 'self' ${hostOrigin}`);
    if (pathname === `/${MANIFEST}`) return send(response, MANIFEST, JSON.stringify(manifestFor([hostOrigin])));
    if (splitScope(pathname)) return refuse(response, 404, 'Not found. A sandbox site runs only in its own tab.');
    if (UNCHANGING.test(pathname)) response.setHeader('Cache-Control', 'max-age=86400, immutable');
    await route(siteFiles, pathname, response);
  };

  const close = async () => void (await Promise.all([source.close(), host?.close(), site?.close()]));
  try {
    host = await listen([port].flat(), serveHost);
    site = await listen([host.port + 1, 0], serveSite);
  } catch (error) {
    await close();
    throw error;
  }
  const plugins = source.plugins.slice(1);
  for (const plugin of plugins) {
    plugin.watch(() => {
      for (const listener of listeners) listener.write(`data: ${plugin.slug}\n\n`);
    });
  }
  const pluginsVersion = () => {
    for (const plugin of plugins) plugin.catchUp();
    return plugins.map(({ version }) => version).join();
  };
  return { url: `http://localhost:${host.port}/`, plugins: plugins.map(({ slug }) => slug), pluginsVersion, close };
}

async function route(files: FileTable, pathname: string, response: ServerResponse): Promise<void> {
  const read = files.get(pathname.slice(1));
  if (read) send(response, pathname, await read());
  else refuse(response, 404, 'Not found.');
}
