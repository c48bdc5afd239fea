#!/usr/bin/env node

import { parseArgs } from 'node:util';
import manifest from '../package.json' with { type: 'json' };
import { siteAddress } from './site-address.js';
import { MAP_OPTION, MAP_USAGE, SITE_OPTIONS, SITE_USAGE, siteOptions } from './site-options.js';
import { say } from './terminal.js';
import { readToolMap } from './tool-map.js';

const USUAL_PORT = 8420;

const USAGE = `Usage: toolhoist COMMAND [OPTIONS]

Commands:
  serve    Run WordPress in your browser, beside an inspector for its WebMCP tools
  build    Write that WordPress as static files, for any page to embed
  check    Tour a site, or run a scenario, and report on its tools
  mcp      Let an MCP client work on that WordPress, or on a running site

Options:
  -h, --help       Show this, or a command's options
  -v, --version    Show the version
  --which-browser  Show the browser that \`check\` and \`mcp\` would use`;

const SERVE_USAGE = `Usage: toolhoist serve [OPTIONS]

Runs WordPress in your browser, beside an inspector for its WebMCP tools. Plugins are reloaded when they change.
With no plugin and no Blueprint, it runs the examples.

Options:
${SITE_USAGE}
  --url URL             Inspect a running site instead. It must list the inspector as a host
${MAP_USAGE}
  --port N              The loopback port. Default: ${USUAL_PORT}, or any free one`;

const BUILD_USAGE = `Usage: toolhoist build --out DIR (--site-url URL --host ORIGIN... | --same-origin) [OPTIONS]

Writes an installed WordPress as static files, for any file server. DIR/index.html is a ready page, and
startSandbox() from toolhoist/sandbox embeds the site in a page of your own.

Options:
  --out DIR             A new or empty folder, or an earlier build
  --site-url URL        Where DIR will be served, on an origin that holds nothing else
  --host ORIGIN         An origin whose pages may embed and command the site. May be repeated
  --same-origin         Serve it from your page's origin instead, where plugins can reach that page
${SITE_USAGE}
${MAP_USAGE}`;

const HELP = { help: { type: 'boolean', short: 'h' } } as const;

async function serve(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: { ...SITE_OPTIONS, ...MAP_OPTION, ...HELP, url: { type: 'string' }, port: { type: 'string' } },
  });
  if (values.help) return console.log(SERVE_USAGE);
  if (values.port !== undefined && !(/^\d+$/.test(values.port) && Number(values.port) <= 65535)) {
    throw new Error(`--port takes a number from 0 to 65535, not "${values.port}".`);
  }
  const port = values.port === undefined ? [USUAL_PORT, 0] : Number(values.port);
  const address = siteAddress(values, {}).url;
  if (address !== undefined) {
    const { inspectSite } = await import('./serve-url.js');
    const { url, siteUrl } = await inspectSite({ url: address, map: values.map, port });
    const need = `The site must have the Toolhoist plugin, and list ${new URL(url).origin} under Settings → Toolhoist.`;
    return console.log(`The inspector for ${siteUrl} is at ${url}\n${need}\nPress Ctrl+C to stop.`);
  }
  const { startSandbox } = await import('./serve.js');
  const { url } = await startSandbox({
    ...siteOptions(values),
    map: await readToolMap(values.map),
    port,
    onProgress: say,
  });
  console.log(
    `The sandbox is at ${url}\nEach tab has a site of its own, which lasts as long as that tab. Press Ctrl+C to stop.`,
  );
}

async function build(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      ...SITE_OPTIONS,
      ...MAP_OPTION,
      ...HELP,
      out: { type: 'string' },
      'site-url': { type: 'string' },
      host: { type: 'string', multiple: true },
      'same-origin': { type: 'boolean' },
    },
  });
  if (values.help) return console.log(BUILD_USAGE);
  const { out, 'site-url': siteUrl, host: hosts, 'same-origin': sameOrigin } = values;
  if (!out) throw new Error(`Give --out DIR.\n\n${BUILD_USAGE}`);
  const { buildSandbox } = await import('./build.js');
  const map = await readToolMap(values.map);
  await buildSandbox({ ...siteOptions(values), map, out, siteUrl, hosts, sameOrigin, onProgress: say });
  console.log(`Wrote ${out}. Serve it ${siteUrl ? `at ${siteUrl}` : 'over HTTPS or on localhost'}.`);
}

async function run([command, ...args]: string[]): Promise<void> {
  switch (command) {
    case 'serve':
      return serve(args);
    case 'build':
      return build(args);
    case 'check':
      process.exitCode = await (await import('./check/index.js')).runCheck(args);
      return;
    case 'mcp':
      return (await import('./mcp/index.js')).runMcp(args);
    case '--which-browser':
      return console.log((await import('./chromium.js')).findChromium());
    case '-v':
    case '--version':
      return console.log(manifest.version);
    case '-h':
    case '--help':
    case 'help':
      return console.log(USAGE);
    default:
      throw new Error(`${command === undefined ? 'Name a command' : `There is no command "${command}"`}.\n\n${USAGE}`);
  }
}

run(process.argv.slice(2)).catch((error: NodeJS.ErrnoException) => {
  const usage = error.code?.startsWith?.('ERR_PARSE_ARGS')
    ? `\n\n${process.argv[2] === 'build' ? BUILD_USAGE : SERVE_USAGE}`
    : '';
  say(`toolhoist: ${error.message}${usage}`);
  process.exitCode = 2;
});
