#!/usr/bin/env node

import { parseArgs } from 'node:util';
import manifest from '../package.json' with { type: 'json' };
import { say } from './terminal.js';

const USUAL_PORT = 8420;

const USAGE = `Usage: toolhoist COMMAND [OPTIONS]

Commands:
  serve    Run WordPress in your browser, beside an inspector for its WebMCP tools
  check    Tour a site, or run a scenario, and report on its tools

Options:
  -h, --help       Show this, or a command's options
  -v, --version    Show the version
  --which-browser  Show the browser that \`check\` would use`;

const SERVE_USAGE = `Usage: toolhoist serve [--plugin DIR|ZIP]... [--wordpress DIR|ZIP] [--port N]

Runs a temporary WordPress in your browser, beside an inspector for its WebMCP tools.

Options:
  --plugin DIR|ZIP     A plugin to activate, reloaded when it changes. One PHP file works too.
                       May be repeated. Default: the examples
  --wordpress DIR|ZIP  Another WordPress to run
  --port N             The loopback port. Default: ${USUAL_PORT}, or any free one`;

async function serve(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      plugin: { type: 'string', multiple: true },
      wordpress: { type: 'string' },
      port: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return console.log(SERVE_USAGE);
  if (values.port !== undefined && !(/^\d+$/.test(values.port) && Number(values.port) <= 65535)) {
    throw new Error(`--port takes a number from 0 to 65535, not "${values.port}".`);
  }
  const { startSandbox } = await import('./serve.js');
  const { url } = await startSandbox({
    plugins: values.plugin,
    wordpress: values.wordpress,
    port: values.port === undefined ? [USUAL_PORT, 0] : Number(values.port),
    onProgress: say,
  });
  console.log(`The sandbox is at ${url}\nIts site is temporary: a reload starts a new one. Press Ctrl+C to stop.`);
}

async function run([command, ...args]: string[]): Promise<void> {
  switch (command) {
    case 'serve':
      return serve(args);
    case 'check':
      process.exitCode = await (await import('./check/index.js')).runCheck(args);
      return;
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
  const usage = error.code?.startsWith?.('ERR_PARSE_ARGS') ? `\n\n${SERVE_USAGE}` : '';
  say(`toolhoist: ${error.message}${usage}`);
  process.exitCode = 2;
});
