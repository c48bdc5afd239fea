import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, type Route, test } from '@playwright/test';
import { PLAIN_WINDOW_FLAG } from '../../cli/chromium.js';
import { LOCAL_SITE_FLAG } from '../../cli/session/browser.js';
import { type Change, openOnSite } from '../../cli/session/index.js';
import { loadChecker } from '../../crates/check/js/index.js';
import { file, fromRoot } from '../check/command.js';
import { withWebMcp } from '../support/browser.js';
import { Origin } from '../support/web.js';

test.use({ launchOptions: { ...withWebMcp, args: [...withWebMcp.args, LOCAL_SITE_FLAG] } });

let site: Origin;
test.beforeEach(async () => {
  site = await Origin.start('localhost');
  const body = `<script>
    window.offer = (name, execute) => document.modelContext.registerTool({ name, description: 'A tool.', execute });
    offer('wait', (_, { signal }) => new Promise(() => { document.title = 'running'; signal.onabort = () => { document.title = 'cancelled'; }; }));
  </script>`;
  site.serve(body, { path: '/start', headers: { 'x-frame-options': 'DENY' } });
});
test.afterEach(() => site.close());

test('a session on a lent page tells of changes unasked, cancels a call, and leaves the page open', async ({
  page,
}) => {
  const session = await openOnSite({ url: `${site.url}/start` }, { page });
  await session.goto('/start');
  expect(session.tools.map(({ name }) => name)).toEqual(['wait']);
  await expect(session.goto('https://elsewhere.example/')).rejects.toThrow('is outside the site');

  const changed = new Promise<Change>((resolve) =>
    session.on('change', (change) => 'tools' in change && resolve(change)),
  );
  await session.frame.evaluate("offer('double', ({ n }) => n * 2)");
  expect(await changed).toMatchObject({ records: [{ type: 'registered', tool: 'double' }] });
  expect(await session.call('double', { n: 21 })).toBe(42);

  await session.frame.evaluate("offer('grow', ({ name }) => offer(name, () => {}))");
  await session.settled();
  for (const name of ['a', 'b', 'c', 'd', 'e']) {
    await session.call('grow', { name }, { settles: false });
    expect(
      session.tools.map(({ name }) => name),
      'a result never overtakes a change',
    ).toContain(name);
  }

  const controller = new AbortController();
  const call = session.call('wait', {}, { signal: controller.signal });
  await expect.poll(() => session.frame.title()).toBe('running');
  controller.abort();
  expect(await call).toMatchObject({ error: { code: 'cancelled' } });
  expect(await session.frame.title()).toBe('cancelled');

  await session.close();
  expect(await page.evaluate('1 + 1')).toBe(2);
});

test('a page that goes is told as a crash, and one that was closed on purpose is not', async ({ context }) => {
  const crashes: string[] = [];
  for (const name of ['closed first', 'left running']) {
    const page = await context.newPage();
    const session = await openOnSite({ url: `${site.url}/start` }, { page });
    session.on('change', ({ type }) => type === 'crashed' && crashes.push(name));
    if (name === 'closed first') await session.close();
    await page.close();
    await session.close();
  }
  expect(crashes).toEqual(['left running']);
});

test("with no browser on the PATH, one of Playwright's channels is found", () => {
  const env = { PATH: '', PLAYWRIGHT_BROWSERS_PATH: test.info().outputPath('browsers') };
  const node = (...args: string[]) =>
    execFileSync(process.execPath, args, { env, cwd: fromRoot(''), encoding: 'utf8' }).trim();
  const download = node('-p', "require('playwright-core').chromium.executablePath()");
  mkdirSync(dirname(download), { recursive: true });
  writeFileSync(download, '');
  const found = node('dist/cli.js', '--which-browser');
  // An installed Chrome or Edge comes before the download.
  expect(found === download || /google|edge/i.test(found), found).toBe(true);
});

test('the features that Playwright turns off stay off beside ours', async ({ playwright }) => {
  const executablePath = file('browser', '#!/bin/sh\necho "$@" > "$0.arguments"\n', 0o755);
  await expect(playwright.chromium.launch({ executablePath, args: [] })).rejects.toThrow();
  const features = (flags: string) => /--disable-features=(\S+)/.exec(flags)[1].split(',');
  const theirs = features(readFileSync(`${executablePath}.arguments`, 'utf8'));
  expect(features(PLAIN_WINDOW_FLAG).filter((name) => !name.startsWith('WebUIOmnibox'))).toEqual(theirs.sort());
});

test("the proxy's own tools raise no finding", async ({ page }) => {
  const session = await openOnSite({ url: `${site.url}/start` }, { page });
  await session.goto('/start');
  const listed: any[] = await page.evaluate(`document.modelContext.getTools().then((tools) =>
    tools.map(({ name, title, description, inputSchema }) => ({ name, title, description, inputSchema })))`);
  await session.close();
  const tools = listed.filter(({ name }) => name.startsWith('playground_'));
  for (const tool of tools) {
    const inputSchema = typeof tool.inputSchema === 'string' ? JSON.parse(tool.inputSchema) : tool.inputSchema;
    Object.assign(tool, { inputSchema, url: site.url, status: 'mirrored' });
  }
  expect(tools.length).toBeGreaterThan(3);
  const checker = await loadChecker(readFileSync(fromRoot('dist/check.wasm')));
  expect(checker.findings({ tools, timeline: [] })).toEqual([]);
});

test('a request that ends just after a look still ends the wait for a change', async ({ page }) => {
  const session = await openOnSite({ url: `${site.url}/start` }, { page });
  await session.goto('/start');
  const held = new Promise<Route>((resolve) => page.route('**/held', resolve));
  await session.frame.evaluate("void fetch('/held')");
  const route = await held;
  expect(await session.catchUp()).toMatchObject({ requests: 1 });
  await Promise.all([once(session, 'change'), route.fulfill({ body: '' })]);
  await session.nextChange(2 * test.info().timeout);
  expect(await session.catchUp()).toMatchObject({ requests: 0 });
  await session.close();
});
