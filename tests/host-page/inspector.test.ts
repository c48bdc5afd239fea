/** How the inspector looks and handles. */

import { expect } from '@playwright/test';
import axe from 'axe-core';
import {
  button,
  choose,
  field,
  lane,
  MARKUP,
  open,
  option,
  page,
  problems,
  region,
  resultJson,
  scratch,
  test,
} from './inspector.js';
import { pluginPhp, scriptPlugin, site, siteTools, zipOf } from './sandbox.js';

test('the timeline draws a lane per tool across pages, and lists the records', async () => {
  await open('/hello-world/');
  await open('/sample-page/');
  await page.evaluate(
    'toolhoist.then(({ proxy }) => Promise.all([proxy.call("show_banner", { text: "a" }), proxy.call("show_banner")]))',
  );
  await expect(lane('playground_execute_php').locator('.mark.dropped').last()).toBeVisible();
  expect(await lane('show_banner').locator('.span.mirrored').count()).toBeGreaterThan(1);

  await page.locator('.page').last().click();
  await expect(field('Time range').locator(':checked')).toHaveText('/sample-page/');
  await expect(lane('show_banner').locator('.mark.call')).toHaveCount(1);
  await expect(lane('show_banner').locator('.mark.failed_call')).toHaveAttribute('title', /tool_error/);
  await field('Time range').selectOption('By page');

  await button(/^Records/).click();
  await expect(region('Records')).toContainText(/show_banner.*tool_error/);
  await button('Timeline').click();
});

test('after twenty pages their labels can still be read, and earlier ones reached', async () => {
  await open('/');
  const siteUrl = await page.evaluate('toolhoist.then(({ siteUrl }) => siteUrl)');
  for (let n = 1; n <= 20; n++) await site(page).goto(`${siteUrl}wp-includes/images/blank.gif?p=${n}`);
  const labels = page.locator('.page');
  await expect(labels.last()).toContainText('?p=20');
  const widths = await labels.evaluateAll((pages) => pages.map(({ clientWidth }) => clientWidth));
  expect(Math.min(...widths)).toBeGreaterThan(120);
  await button('Earlier pages').click();
  await expect(labels.last()).toContainText(`?p=${20 - widths.length}`);
  await button('Later pages').click();
  await expect(labels.last()).toContainText('?p=20');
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
  await button('REST API').focus();
  await page.keyboard.press('Tab');
  await expect(page.getByRole('link', { name: 'Skip the site' })).toBeInViewport({ ratio: 1 });
  for (const key of ['Enter', 'Tab', 'Enter', 'Tab', 'Tab']) await page.keyboard.press(key);
  await expect(field('Filter tools')).toBeFocused();
  await page.keyboard.type('show banner mirrored');
  await expect(option('show_banner')).toBeVisible();
  await page.keyboard.press('ArrowDown');
  await expect(option('show_banner')).toHaveAttribute('aria-selected', 'true');
  for (const stop of [page.getByRole('listbox'), button('Close'), field('text')]) {
    await page.keyboard.press('Tab');
    await expect(stop).toBeFocused();
  }
  await page.keyboard.type('By keyboard\n');
  await expect(site(page).getByText('By keyboard')).toBeVisible();
  await button('Close').press('Enter');
  await expect(page.getByRole('listbox')).toBeFocused();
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
    ['light', 1280],
    ['dark', 1280],
    ['light', 320],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 720 });
    await choose('echo');
    await field('word').fill('axe');
    await button('Call').click();
    await audit();
    await button('Close').click();
    await audit();
    await button(/^Findings/).click();
    await button(/^Records/).click();
    await button(width < 1280 ? 'Native WebMCP' : 'Plugin pages').click();
    await expect(page.locator(':popover-open').getByText(/kit screen|has WebMCP/)).toBeVisible();
    await audit();
    await page.keyboard.press('Escape');
    await button('Timeline').click();
  }
  await page.setViewportSize({ width: 1280, height: 720 });
  await button(/^Tools/).click();
  await button('Dismiss').click();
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

  await drop(scratch.write('single.php', pluginPhp('Single file')), 1100, 300);
  await expect(page.getByRole('contentinfo')).toContainText('dropped, Single file');
  await expect(page.getByText('Installed single.php')).toBeVisible();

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
  await expect(page.getByRole('meter', { name: 'Tools' })).toHaveJSProperty('value', 80);

  await page.getByRole('listbox').press('End');
  await expect(option('playground_request')).toBeInViewport();
  await choose('many_999');
  await expect(region('Selected tool')).toContainText(/gateway.*over_budget/);
  await button('Call').click();
  expect(await resultJson()).toEqual({});

  await region('Tools over time').evaluate((lanes) => lanes.scrollTo(0, lanes.scrollHeight / 2));
  await expect(page.locator('.lane', { hasText: /many_5\d\d/ }).first()).toBeAttached();
  expect(await page.locator('*').count()).toBeLessThan(2000);
});
