import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ADDRESS_OPTIONS, siteAddress } from '../site-address.js';
import { SITE_OPTIONS, SITE_USAGE, siteOptions } from '../site-options.js';

export const USAGE = `Usage: toolhoist check [SCENARIO.json ...] (--plugin DIR|ZIP ... | --blueprint FILE | --url URL) [OPTIONS]

Tours a site, or runs scenarios on it, and reports which WebMCP tools reach an agent, and why others do not.

A temporary WordPress:
${SITE_USAGE}

A running site:
  --url URL             Its address. It needs nothing installed
  --storage-state FILE  A login that Playwright saved

Options:
  --role ROLE|USER      Also take the tour as this role or user. May be repeated
  --max-pages N         How many of the pages that plugins add the tour opens. Default: 40
  --map FILE            Fail on a change from this tool map that breaks agents
  --write-map FILE      Write the tool map
  --timeout SECONDS     How long an expectation or a click waits. Default: 5
  --json                Print the report as JSON
  --junit FILE          Also write it as JUnit XML
  --html FILE           Also write it as a page, with the timeline

TOOLHOIST_USER names who logs in. With --url it goes with TOOLHOIST_PASSWORD.
Exit code: 0 passed, 1 a step failed or a finding is an error, 2 could not run.`;

const OPTIONS = {
  ...SITE_OPTIONS,
  ...ADDRESS_OPTIONS,
  role: { type: 'string', multiple: true },
  'max-pages': { type: 'string', default: '40' },
  map: { type: 'string' },
  'write-map': { type: 'string' },
  timeout: { type: 'string', default: '5' },
  json: { type: 'boolean', default: false },
  junit: { type: 'string' },
  html: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

const LONGEST_TIMEOUT_S = 600;

export type Settings = NonNullable<ReturnType<typeof readArguments>>;

/** Gives nothing for `--help`, and throws on a mistake. */
export function readArguments(args: string[], env: NodeJS.ProcessEnv) {
  const { values, tokens } = parseArgs({ args, options: OPTIONS, allowPositionals: true, tokens: true });
  if (values.help) return undefined;
  const { plugin: plugins = [], role: roles = [], url, map, json, junit, html } = values;
  const { 'storage-state': storageState, 'write-map': writeMap } = values;

  // `--plugin a b`, as a shell's `*` writes it, names two plugins.
  const scenarios: string[] = [];
  let option: string | undefined;
  const given = new Set<string>();
  for (const token of tokens) {
    if (token.kind === 'option') {
      option = token.name;
      if (given.has(option) && option !== 'plugin' && option !== 'role') throw new Error(`--${option} is given twice.`);
      given.add(option);
    } else if (token.kind === 'positional') {
      (option === 'plugin' && !/\.json[c5]?$/i.test(token.value) ? plugins : scenarios).push(token.value);
    }
  }

  const site = siteOptions({ ...values, plugin: plugins.length > 0 ? plugins : undefined });
  if (Boolean(site.plugins ?? site.blueprint) === (url !== undefined))
    throw new Error('Give either --plugin or --url.');
  const address = siteAddress(values, env);
  const ofTour = ['role', 'max-pages'].find((name) => scenarios.length > 0 && given.has(name));
  if (ofTour) throw new Error(`--${ofTour} goes with the tour, not with a scenario.`);
  if (roles.includes('')) throw new Error('--role takes the name of a role or a user.');
  if (!/^\d{1,6}$/.test(values['max-pages'])) throw new Error('--max-pages takes a whole number.');
  const timeoutMs = Number(values.timeout) * 1000;
  if (!(timeoutMs > 0 && timeoutMs <= LONGEST_TIMEOUT_S * 1000)) {
    throw new Error(`--timeout takes a number of seconds above 0, up to ${LONGEST_TIMEOUT_S}.`);
  }

  const inputs = [...scenarios, storageState, site.blueprint, ...plugins];
  const files = inputs.flatMap((file) => (file === undefined ? [] : [resolve(file)]));
  // `--write-map scenario.json` reads like a flag and a scenario too, so the command also looks at what is there.
  if (writeMap === '' || (writeMap && files.includes(resolve(writeMap)))) {
    throw new Error('--write-map takes a file of its own to write, such as tools.json.');
  }
  files.push(...[map, writeMap].flatMap((file) => (file ? [resolve(file)] : [])));
  for (const [name, file] of Object.entries({ junit, html })) {
    if (file === undefined) continue;
    // `--html scenario.json` reads like a flag and a scenario, and must not overwrite it.
    if (file === '' || /\.json$/i.test(file) || files.includes(resolve(file))) {
      throw new Error(`--${name} takes a file of its own to write, such as report.${name === 'html' ? name : 'xml'}.`);
    }
    files.push(resolve(file));
  }

  const tour = { roles, maxPages: Number(values['max-pages']) };
  return { scenarios, site, ...address, ...tour, map, writeMap, timeoutMs, json, junit, html };
}
