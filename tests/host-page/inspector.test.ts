import { readFileSync, rmSync } from 'node:fs';
import { expect, type Page, test } from '@playwright/test';
import axe from 'axe-core';
import { startSandbox } from '../../cli/serve.js';
import { boot, LIFECYCLE_DEMO, Scratch, scriptPlugin, site, siteTools, steer, zipOf } from './sandbox.js';

const MARKUP = '<img src="x" id="injected">';

const TOOLS = `
  register('echo', {
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: 'object',
      required: ['word'],
      properties: {
        word: { type: 'string', description: 'Any word.' },
        amount: { type: 'integer', default: 3 },
        loud: { type: 'boolean' },
        size: { enum: ['small', 2, null] },
        tags: { type: 'array', items: { type: 'string' } },
      },
    },
  });
  register('wait', { execute: (_, { signal }) => new Promise(() => signal.onabort = () => (document.title = 'aborted')) });
  register('mismatch', { outputSchema: { type: 'object', required: ['id'] } });
  register('markup', {
    title: '${MARKUP}',
    description: '${MARKUP}',
    annotations: { '${MARKUP}': true },
    inputSchema: { type: 'object', required: 1, properties: { '${MARKUP}': { description: '${MARKUP}' }, odd: null } },
    execute() { throw new Error('${MARKUP}'); },
  });
  register('${MARKUP}').catch(() => {});
  if (location.search === '?many') for (let n = 0; n < 1000; n++) register('many_' + n);`;

let scratch: Scratch;
let sandbox: Awaited<ReturnType<typeof startSandbox>>;
let page: Page;

test.beforeAll(async ({ browser }) => {
  scratch = new Scratch();
  const plugins = [
    LIFECYCLE_DEMO,
    scratch.write('kit', scriptPlugin('kit', TOOLS)),
    scratch.write('live', scriptPlugin('live', '')),
  ];
  sandbox = await startSandbox({ plugins });
  page = await boot(await browser.newPage({ viewport: { width: 1360, height: 860 } }), sandbox.url);
});

test.afterAll(async () => {
  await page?.close();
  await sandbox?.close();
  scratch.remove();
});

const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
const option = (name: string) => page.getByRole('listbox').getByRole('option', { name: new RegExp(`^${name} `) });
const field = (name: string) => page.getByLabel(name, { exact: true });
const region = (name: string) => page.getByRole('region', { name, exact: true });
const result = () => page.getByRole('status', { name: 'Result' });
const resultJson = async () => JSON.parse(await result().locator('pre').innerText());
const problems = () => region('Site').getByRole('alert');

/** Waits for the inspector too, which follows the proxy by a moment. */
async function open(path: string): Promise<void> {
  await steer(page, 'goto', path);
  const recorded = await page.evaluate(async () => (await window.toolhoist).proxy.timeline().length);
  const shown = async () => Number((await button(/^Records/).innerText()).replace(/\D/g, ''));
  await expect.poll(shown).toBeGreaterThanOrEqual(recorded);
}

async function choose(name: string): Promise<void> {
  await button(/^Tools/).click();
  await field('Filter tools').fill(name);
  await option(name).click();
  await field('Filter tools').clear();
}

test('the toolbar steers the site and follows it', async () => {
  await expect(page.getByText('This site is temporary')).toBeVisible();
  await expect(button('Native WebMCP')).toBeVisible();
  await expect(button('Back')).toBeDisabled();

  await field('Address').fill('sample-page');
  await field('Address').press('Enter');
  await expect(field('Address')).toHaveValue('/sample-page/');
  await button('Post').click();
  await expect(button('Post')).toHaveAttribute('aria-current', 'page');
  await button('Back').click();
  await expect(field('Address')).toHaveValue('/sample-page/');
  await button('Forward').click();
  await expect(field('Address')).toHaveValue('/hello-world/');

  await site(page).evaluate("history.pushState(null, '', '?pushed')");
  await expect(field('Address')).toHaveValue('/hello-world/?pushed');
  await Promise.all([page.waitForEvent('framenavigated'), button('Reload').click()]);

  await expect(site(page).locator('#wpadminbar')).toBeVisible();
  await button('Visitor').click();
  await expect(button('Visitor')).toHaveAttribute('aria-pressed', 'true');
  await expect(site(page).locator('body.single:not(.logged-in)')).toBeVisible();
  await button('Dashboard').click();
  await expect(field('Address')).toHaveValue(/^\/wp-login\.php/);
  await button('Administrator').click();
  await expect(option('save_draft')).toBeVisible();

  await field('Address').fill(sandbox.url);
  await field('Address').press('Enter');
  await expect(problems()).toContainText("is outside the sandbox's site");
  await button('Dismiss').click();
  await expect(problems()).toBeEmpty();
});

test('a tool shows its status, reason, remedy, hints, schema and page', async () => {
  await open('/hello-world/');
  await choose('playground_execute_php');
  await expect(region('Selected tool')).toContainText(/dropped.*page: \/hello-world\/.*reserved_name.*Rename the tool/);
  await expect(button('Call')).toBeHidden();

  await choose('echo');
  await expect(region('Selected tool')).toContainText(/mirrored.*readOnlyHint/);
  await page.getByText('Input schema', { exact: true }).click();
  expect(JSON.parse(await region('Selected tool').locator('details pre').innerText()).required).toEqual(['word']);

  await button(/^Findings/).click();
  await expect(region('Findings')).toContainText('reserved_name');
  await region('Findings').getByRole('button', { name: 'playground_execute_php' }).click();
  await expect(option('playground_execute_php')).toHaveAttribute('aria-selected', 'true');
});

test('the form sends typed values, leaves out empty ones, and agrees with the raw JSON', async () => {
  await open('/');
  await choose('echo');
  await field('word').fill('007');
  await field('word').press('Enter');
  expect(await resultJson()).toEqual({ word: '007' });
  await expect(result()).toContainText(/ok[\d.]+ m?s/);

  await field('amount').fill('0');
  await field('loud').selectOption('false');
  await field('size').selectOption('2');
  await field('tags').fill('[oops');
  await button('Call').click();
  await expect(region('Selected tool').getByRole('alert')).toContainText('"tags" is not valid JSON');
  await field('tags').fill('["a"]');
  await button('JSON').click();
  const typed = { word: '007', amount: 0, loud: false, size: 2, tags: ['a'] };
  expect(JSON.parse(await field('Input as JSON').inputValue())).toEqual(typed);

  await field('Input as JSON').fill('[]');
  await button('Call').click();
  await expect(region('Selected tool').getByRole('alert')).toHaveText('The input must be a JSON object.');
  await field('Input as JSON').fill('{"word": "two\\nlines", "size": "huge", "extra": 1}');
  await button('Form').click();
  await expect(field('word')).toHaveValue('two\nlines');
  await button('Call').click();
  await expect.poll(resultJson).toEqual({ word: 'two\nlines', size: 'huge', extra: 1 });
});

test('a call can be cancelled, is checked against its output schema, and outlives its tool', async () => {
  await open('/');
  await choose('wait');
  await button('Call').click();
  await button('Cancel').click();
  expect(await resultJson()).toMatchObject({ code: 'cancelled', outcome: 'unknown' });
  await expect.poll(() => site(page).title()).toBe('aborted');

  await choose('mismatch');
  await button('Call').click();
  await expect(result()).toContainText('result_mismatch');

  await choose('claim_coupon');
  await button('Call').click();
  await expect(region('Selected tool')).toContainText(/no longer offered.*HOIST10/s);
  await expect(button('Call')).toBeDisabled();
});

test('the timeline draws a lane per tool across pages, lists the records and exports them', async () => {
  await open('/hello-world/');
  await open('/sample-page/');
  await page.evaluate(
    'toolhoist.then(({ proxy }) => Promise.all([proxy.call("show_banner", { text: "a" }), proxy.call("show_banner")]))',
  );
  const lane = (name: string) => page.locator('.lane', { has: button(name) });
  await expect(lane('playground_execute_php').locator('.mark.dropped').last()).toBeVisible();
  expect(await lane('show_banner').locator('.span.mirrored').count()).toBeGreaterThan(1);

  await page.locator('.page').last().click();
  await expect(field('Time range').locator(':checked')).toHaveText('/sample-page/');
  await expect(lane('show_banner').locator('.mark.call')).toHaveCount(1);
  await expect(lane('show_banner').locator('.mark.failed_call')).toHaveAttribute('title', /tool_error/);
  await field('Time range').selectOption('All time');

  await button(/^Records/).click();
  await expect(region('Records')).toContainText(/show_banner.*tool_error/);
  await button('Timeline').click();

  const [download] = await Promise.all([page.waitForEvent('download'), button('Export').click()]);
  const exported = JSON.parse(readFileSync(await download.path(), 'utf8'));
  const timeline = await page.evaluate(async () => (await window.toolhoist).proxy.timeline());
  expect(exported).toMatchObject({ format: expect.any(String), version: 1 });
  expect(exported.timeline).toContainEqual(timeline.findLast(({ type }) => type === 'call'));
});

test("the site's text is only ever text", async () => {
  await open('/');
  await choose('markup');
  await button('Call').click();
  expect(await resultJson()).toMatchObject({ code: 'tool_error', message: MARKUP });
  await expect(field(MARKUP)).toBeVisible();
  for (const tab of [/^Findings/, /^Records/, /^Tools/, 'Timeline']) {
    await button(tab).click();
    await expect(page.locator('#injected')).toHaveCount(0);
  }
});

test('a finding looks the same at every severity', async () => {
  for (const path of ['/', '/?s=pear', '/wp-admin/']) await open(path);
  await button(/^Findings/).click();
  const heightOf = async (severity: string) =>
    (await region('Findings').getByText(severity, { exact: true }).first().boundingBox())?.height;
  expect(await heightOf('note')).toBe(await heightOf('error'));
  await button(/^Tools/).click();
});

test('a tool can be found and called by keyboard alone', async () => {
  await open('/');
  await field('Filter tools').focus();
  await page.keyboard.type('show banner');
  await page.keyboard.press('ArrowDown');
  await expect(option('show_banner')).toHaveAttribute('aria-selected', 'true');
  for (const stop of [page.getByRole('listbox'), button('Close'), field('text')]) {
    await page.keyboard.press('Tab');
    await expect(stop).toBeFocused();
  }
  await page.keyboard.type('By keyboard\n');
  await expect(site(page).getByText('By keyboard')).toBeVisible();
  await field('Filter tools').clear();

  const before = (await region('Inspector').boundingBox())?.width ?? 0;
  await page.getByRole('separator', { name: 'Width' }).press('ArrowLeft');
  await expect.poll(async () => (await region('Inspector').boundingBox())?.width).toBeGreaterThan(before);
});

test('axe finds nothing, in light, in dark and on a narrow screen', async () => {
  await open('/');
  await page.evaluate(axe.source);
  const audit = async () => {
    // What is inside the frame is WordPress's.
    const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ iframes: false })');
    expect(
      violations.map(({ id, nodes }) => [id, nodes.map(({ html, failureSummary }) => html + failureSummary)]),
    ).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBeLessThanOrEqual(0);
  };
  await page
    .locator('[type=file]')
    .setInputFiles({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('') });
  for (const [colorScheme, width] of [
    ['light', 1360],
    ['dark', 1360],
    ['light', 320],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 860 });
    await choose('echo');
    await field('word').fill('axe');
    await button('Call').click();
    await audit();
    await button(/^Findings/).click();
    await button(/^Records/).click();
    await button('Native WebMCP').click();
    await audit();
    await page.keyboard.press('Escape');
    await button('Timeline').click();
  }
  await page.setViewportSize({ width: 1360, height: 860 });
  await button(/^Tools/).click();
  await button('Dismiss').click();
});

test('a change to the folder reloads the plugin, through a fatal error and a rebuild', async () => {
  await open('/');
  await button(/^Findings/).click();
  scratch.write('live', scriptPlugin('live', "register('bad/name').catch(() => {});"));
  await expect(region('Findings')).toContainText('bad/name');

  scratch.write('live', scriptPlugin('live', '', 'if ('));
  await expect(problems()).toContainText(/Unclosed '\('.* in wp-content\/plugins\/live\/live\.php on line \d/);

  rmSync(`${scratch.root}/live`, { recursive: true });
  await expect(problems()).toContainText('live could not be read');
  scratch.write('live', { ...scriptPlugin('live', "register('mended');", "require 'inc/a.php';"), 'inc/a.php': '' });
  await expect.poll(() => siteTools(page)).toContain('mended');
  await expect(problems()).toBeEmpty();
  await expect(region('Findings')).not.toContainText('bad/name');

  scratch.write('live/inc/a.php', "<?php add_action('wp_body_open', fn () => print 'From a new folder');");
  await expect(site(page).getByText('From a new folder')).toBeVisible();
  await button(/^Tools/).click();
});

test('a zip dropped over the site is installed, and anything else is explained', async () => {
  await open('/');
  const devtools = await page.context().newCDPSession(page);
  const drop = async (file: string, x: number, y: number) => {
    const drag = (type: 'dragEnter' | 'dragOver' | 'drop') =>
      devtools.send('Input.dispatchDragEvent', {
        type,
        x,
        y,
        data: { items: [], files: [file], dragOperationsMask: 1 },
      });
    await drag('dragEnter');
    await drag('dragOver');
    await expect(page.getByText("Drop a plugin's zip")).toBeVisible();
    await drag('dragOver');
    await drag('dragOver');
    await drag('drop');
  };
  await drop(scratch.write('dropped.zip', zipOf(scriptPlugin('dropped', "register('from_zip');"))), 400, 300);
  await expect.poll(() => siteTools(page)).toContain('from_zip');
  await expect(page.getByText("Drop a plugin's zip")).toBeHidden();

  await drop(scratch.write('photos.zip', zipOf({ 'a.jpg': '' })), 1200, 300);
  await expect(problems()).toContainText(/photos\.zip was not installed.*no PHP file at its top has a "Plugin Name:"/);
  await button('Dismiss').click();
});

test('with 1,000 tools and 10,000 records, all can be reached and few are drawn', async () => {
  await open('/?many');
  await page.evaluate(
    'toolhoist.then(({ proxy }) => Promise.all(Array.from({ length: 9000 }, () => proxy.call("echo"))))',
  );
  await expect(button(/^Records/)).toContainText('10,000');
  await expect(page.getByRole('meter', { name: 'Top-page tools' })).toHaveJSProperty('value', 80);

  await page.getByRole('listbox').press('End');
  await expect(option('playground_request')).toBeInViewport();
  await option('many_999').click();
  await expect(region('Selected tool')).toContainText(/gateway.*over_budget/);
  await button('Call').click();
  expect(await resultJson()).toEqual({});

  await region('Tools over time').evaluate((lanes) => lanes.scrollTo(0, lanes.scrollHeight / 2));
  await expect(page.locator('.lane', { hasText: /many_5\d\d/ }).first()).toBeAttached();
  expect(await page.locator('*').count()).toBeLessThan(2000);
});
