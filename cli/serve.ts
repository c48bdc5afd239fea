/**
 * The sandbox's two servers. The inspector has one origin and WordPress another, so that a plugin cannot reach the
 * top page. Both answer from tables of known files: no path on disk is ever built from a URL.
 */

import type { ServerResponse } from 'node:http';
import type { Code } from '../host-page/config.js';
import { splitScope } from '../sandbox/layout.js';
import { MANIFEST } from '../sandbox/manifest.js';
import type { Progress } from './cache.js';
import { hostPage, route } from './host-page.js';
import { type Handler, type Loopback, listen, refuse, send } from './loopback.js';
import { SiteSource } from './site/source.js';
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
  const plugins = source.plugins.slice(1);
  const { identity } = manifestFor([]);
  const code = (): Code => ({ identity, plugins: source.plugins.map(({ slug, version }) => ({ slug, version })) });
  const announce = (listener: ServerResponse) => listener.write(`data: ${JSON.stringify(code())}\n\n`);
  const hasBlueprint = options.blueprint !== undefined;
  const isDemo = !hasBlueprint && !options.plugins?.length;
  const listeners = new Set<ServerResponse>();
  let host: Loopback | undefined;
  let site: Loopback | undefined;

  const serveHostPage = hostPage(({ hostname }) => ({
    kind: 'sandbox',
    url: `http://${hostname}:${site?.port}/`,
    hasBlueprint,
    isDemo,
    code: code(),
  }));
  const serveHost: Handler = async (url, response) => {
    if (url.pathname !== '/changes') return serveHostPage(url, response);
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    listeners.add(response.on('close', () => listeners.delete(response)));
    // The tab may have last heard from an earlier server.
    announce(response);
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
  for (const plugin of plugins) plugin.watch(() => listeners.forEach(announce));
  const pluginsVersion = () => {
    for (const plugin of plugins) plugin.catchUp();
    return plugins.map(({ version }) => version).join();
  };
  return { url: `http://localhost:${host.port}/`, plugins: plugins.map(({ slug }) => slug), pluginsVersion, close };
}
