/** `toolhoist mcp`: an MCP server on standard input and output. */

import { once } from 'node:events';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { loadChecker } from '../../crates/check/js/index.js';
import { builtFile } from '../session/files.js';
import { say, withUsage } from '../terminal.js';
import { readToolMap } from '../tool-map.js';
import { readArguments, type Settings, USAGE } from './arguments.js';
import { createServer } from './server.js';
import type { Site } from './site.js';

/** Room for the largest input that the proxy takes, as JSON escapes it. */
const MESSAGE_LIMIT = 64 << 20;
/** Clients kill a server that lingers. */
const CLOSE_LIMIT_MS = 1500;

/** Keeps standard output for the protocol. Whatever else is written there, by a library or a worker, goes to the log. */
function reserveOutput(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk, _encoding, written) => void write(chunk, written) });
}

export async function runMcp(args: string[]): Promise<void> {
  const settings = withUsage(USAGE, () => readArguments(args, process.env));
  if (!settings) return;
  // A client shows why its server would not start, and an agent can do nothing about this.
  const map = await readToolMap(settings.mapFile);
  await serve({ ...settings, map });
}

async function serve(settings: Settings): Promise<never> {
  const checker = await loadChecker(await builtFile('check.wasm'));
  const sites: Site[] = [];
  const transport = new StdioServerTransport(process.stdin, reserveOutput(), { maxBufferSize: MESSAGE_LIMIT });
  const factory = () => {
    const { server, site } = createServer(settings, checker);
    sites.push(site);
    return server;
  };
  serveStdio(factory, { transport, onerror: (error) => say(error.name) });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal));
  await Promise.race([once(process.stdin, 'end'), once(process.stdout, 'error'), ...signals]).catch(() => undefined);
  await Promise.race([Promise.all(sites.map((site) => site.close())), sleep(CLOSE_LIMIT_MS)]);
  // Playwright kills a browser that is still there.
  process.exit(0);
}
