import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export const USAGE = `Usage: toolhoist check [SCENARIO.json] (--plugin DIR|ZIP ... | --url URL) [OPTIONS]

Tours a site, or runs a scenario on it, and reports which WebMCP tools reach an agent, and why others do not.

Options:
  --plugin DIR|ZIP      Check a plugin on a temporary WordPress. May be repeated
  --wordpress DIR|ZIP   With --plugin: another WordPress to run
  --url URL             Check a running site. It needs nothing installed
  --storage-state FILE  With --url: a login that Playwright saved
  --timeout SECONDS     How long an expectation or a click waits. Default: 5
  --json                Print the report as JSON
  --junit FILE          Also write it as JUnit XML
  --html FILE           Also write it as a page, with the timeline

With --url, TOOLHOIST_USER and TOOLHOIST_PASSWORD log in to WordPress.
Exit code: 0 passed, 1 a step failed or a finding is an error, 2 could not run.`;

const OPTIONS = {
  plugin: { type: 'string', multiple: true },
  wordpress: { type: 'string' },
  url: { type: 'string' },
  'storage-state': { type: 'string' },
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
  const { plugin: plugins = [], wordpress, url, 'storage-state': storageState, json, junit, html } = values;

  // `--plugin a b`, as a shell's `*` writes it, names two plugins.
  const scenarios: string[] = [];
  let option: string | undefined;
  const given = new Set<string>();
  for (const token of tokens) {
    if (token.kind === 'option') {
      option = token.name;
      if (given.has(option) && option !== 'plugin') throw new Error(`--${option} is given twice.`);
      given.add(option);
    } else if (token.kind === 'positional') {
      (option === 'plugin' && !/\.json[c5]?$/i.test(token.value) ? plugins : scenarios).push(token.value);
    }
  }
  if (scenarios.length > 1) throw new Error(`Give one scenario, not ${scenarios.length}.`);
  const [scenario] = scenarios;

  if (plugins.length > 0 === (url !== undefined)) throw new Error('Give either --plugin or --url.');
  if (url !== undefined && wordpress !== undefined) throw new Error('--wordpress goes with --plugin.');
  if (url === undefined && storageState !== undefined) throw new Error('--storage-state goes with --url.');
  if (url !== undefined && !(/^https?:\/\//i.test(url) && URL.canParse(url))) {
    throw new Error('--url takes a whole address that starts with https:// or http://.');
  }
  const timeoutMs = Number(values.timeout) * 1000;
  if (!(timeoutMs > 0 && timeoutMs <= LONGEST_TIMEOUT_S * 1000)) {
    throw new Error(`--timeout takes a number of seconds above 0, up to ${LONGEST_TIMEOUT_S}.`);
  }

  const files = [scenario, storageState, ...plugins].flatMap((file) => (file === undefined ? [] : [resolve(file)]));
  for (const [name, file] of Object.entries({ junit, html })) {
    if (file === undefined) continue;
    // `--html scenario.json` reads like a flag and a scenario, and must not overwrite it.
    if (file === '' || /\.json$/i.test(file) || files.includes(resolve(file))) {
      throw new Error(`--${name} takes a file of its own to write, such as report.${name === 'html' ? name : 'xml'}.`);
    }
    files.push(resolve(file));
  }

  const { TOOLHOIST_USER: user, TOOLHOIST_PASSWORD: password } = env;
  if (url !== undefined && storageState === undefined && !user !== !password) {
    throw new Error('Set both TOOLHOIST_USER and TOOLHOIST_PASSWORD, or neither.');
  }
  const account = url !== undefined && user && password ? { user, password } : undefined;
  return { scenario, plugins, wordpress, url, storageState, account, timeoutMs, json, junit, html };
}
