import { readFileSync, truncateSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { snippet } from '../support/snippets.js';
import { check, file, fromRoot } from './command.js';

/** No test here gets as far as a site. */
const NO_BROWSER = { TOOLHOIST_CHROMIUM: '/no/such/browser' };
const SITE = ['--url', 'http://localhost/'];

test('a mistake in the arguments is named, with exit code 2, and overwrites nothing', async () => {
  const scenario = file('scenario.json', '{ "steps": [{ "reload": true }] }');
  file('login.json', '{ "cookies": TheValueOfACookie');
  const cases: [string[], string][] = [
    [[], 'Give either --plugin or --url.'],
    [[...SITE, '--plugin', 'a'], 'Give either --plugin or --url.'],
    [[...SITE, ...SITE], '--url is given twice.'],
    [['--url', 'localhost:8080'], 'starts with https:// or http://'],
    [[...SITE, '--timeout', 'soon'], '--timeout takes a number of seconds'],
    [[...SITE, '--htm', 'a'], "Unknown option '--htm'"],
    [[...SITE, '--html', 'scenario.json'], '--html takes a file of its own'],
    [[...SITE, 'gone.json'], 'gone.json cannot be read: no such file or directory.'],
    [[...SITE, '--storage-state', 'login.json'], 'login.json is not a storage state.'],
    [[...SITE, '--write-map', 'scenario.json'], 'scenario.json is not a tool map, so --write-map will not replace it.'],
    [[...SITE, '--map', 'scenario.json'], 'scenario.json is not a tool map'],
    [[...SITE, '--php', '8.3'], '--php goes with the sandbox, not with --url.'],
    [[...SITE, 'scenario.json', '--role', 'editor'], '--role goes with the tour'],
    [['--plugin', 'no-such-plugin'], 'no-such-plugin'],
  ];
  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await check(args, NO_BROWSER);
    expect({ code, output: stdout + stderr }).toEqual({ code: 2, output: expect.stringContaining(message) });
    expect(stdout + stderr).not.toContain('TheValue');
  }
  expect(readFileSync(scenario, 'utf8')).toContain('reload');
});

test('a mistake in a scenario is reported as the manual shows, and replaces an old report', async () => {
  file('scenario.json', '\ufeff{\r\n  "steps": [ // saved on Windows\r\n    { "gotto": "/" },\r\n  ]\r\n}\r\n');
  const junit = file('report.xml', 'An old report.');
  const { code, stdout } = await check(['scenario.json', ...SITE, '--junit', junit], NO_BROWSER);
  expect(stdout).toBe(`Could not run:\n${snippet('docs/scenarios.md', 'gotto')}`);
  expect(readFileSync(junit, 'utf8')).toContain('errors="1"');
  expect(code).toBe(2);
});

test('a huge scenario is refused without being read', async () => {
  truncateSync(file('huge.json', ''), 300 << 20);
  const { code, stdout } = await check(['huge.json', ...SITE], {
    ...NO_BROWSER,
    NODE_OPTIONS: '--max-old-space-size=64',
  });
  expect({ code, stdout }).toEqual({ code: 2, stdout: 'Could not run:\nhuge.json is over 1 MiB.\n' });
});

test("the manual's commands are well formed, and its options are the help's", async () => {
  file('scenario.json', '{ "steps": [{ "reload": true }] }');
  file('my-plugin/my-plugin.php', '<?php /* Plugin Name: Mine */');
  for (const line of snippet('docs/check.md', 'npx toolhoist check').trim().split('\n')) {
    const { stdout } = await check(line.split(' ').slice(3), NO_BROWSER);
    expect(stdout).toContain('No browser could start');
  }
  const manual = readFileSync(fromRoot('docs/check.md'), 'utf8');
  const { stdout: help } = await check(['--help']);
  expect(manual.match(/(?<=^\| (`--[\w-]+`, )*`)--[\w-]+/gm)).toEqual(help.match(/(?<=^ {2})--[\w-]+/gm));
});
