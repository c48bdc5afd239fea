import { parseArgs } from 'node:util';
import { ADDRESS_OPTIONS, siteAddress } from '../site-address.js';
import { MAP_OPTION, MAP_USAGE, SITE_OPTIONS, SITE_USAGE, siteOptions } from '../site-options.js';
import type { ToolMap } from '../tool-map.js';

export const USAGE = `Usage: toolhoist mcp [--plugin DIR|ZIP ... | --blueprint FILE | --url URL] [OPTIONS]

An MCP server on standard input and output, through which an agent works on a WordPress site in a browser.

A temporary WordPress, logged in as its administrator. With no plugin and no Blueprint, it runs the examples:
${SITE_USAGE}

A running site:
  --url URL             Its address
  --storage-state FILE  A login that Playwright saved

Options:
${MAP_USAGE}
  --headed              Show the browser

TOOLHOIST_USER names who logs in. With --url it goes with TOOLHOIST_PASSWORD.`;

const OPTIONS = {
  ...SITE_OPTIONS,
  ...ADDRESS_OPTIONS,
  ...MAP_OPTION,
  headed: { type: 'boolean', default: false },
  help: { type: 'boolean', short: 'h' },
} as const;

export type Settings = NonNullable<ReturnType<typeof readArguments>> & { map?: ToolMap };

/** Gives nothing for `--help`, and throws on a mistake. */
export function readArguments(args: string[], env: NodeJS.ProcessEnv) {
  const { values } = parseArgs({ args, options: OPTIONS });
  if (values.help) return undefined;
  return { site: siteOptions(values), ...siteAddress(values, env), mapFile: values.map, headed: values.headed };
}
