/** What browsers and people do to a tab. */

import { expect, test } from '@playwright/test';
import { wordpressFiles } from '../../cli/downloads.js';
import { startSandbox } from '../../cli/serve.js';
import { withoutWebMcp } from '../support/browser.js';
import { agentCall, boot, booted, pluginPhp, Scratch, scriptPlugin, site, siteTools, steer } from './sandbox.js';

let scratch: Scratch;
let sandbox: Awaited<ReturnType<typeof startSandbox>> | undefined;

test.beforeEach(() => {
  scratch = new Scratch();
});

test.afterEach(async () => {
  await sandbox?.close();
  scratch.remove();
});

test('two tabs, a stopped service worker and a forced reload all keep working', async ({ page, context }) => {
  test.slow();
  sandbox = await startSandbox({ plugins: [scratch.write('demo', scriptPlugin('demo', "register('first');"))] });
  const other = await context.newPage();
  await Promise.all([boot(page, sandbox.url), boot(other, sandbox.url)]);
  const postCount = async (tab: typeof page) =>
    JSON.parse((await agentCall(tab, 'playground_request', { url: '/wp-json/wp/v2/posts' })).text).length;

  await test.step('each tab has a site and a login of its own', async () => {
    await steer(other, 'login', false);
    const post = { url: '/wp-json/wp/v2/posts', method: 'POST', body: { title: 'Mine', status: 'publish' } };
    expect(await agentCall(page, 'playground_request', post)).toMatchObject({ httpStatusCode: 201 });
    expect(await agentCall(other, 'playground_request', post)).toMatchObject({ httpStatusCode: 401 });
    expect([await postCount(page), await postCount(other)]).toEqual([2, 1]);
  });

  await test.step('a change on disk reaches both', async () => {
    scratch.write('demo', scriptPlugin('demo', "register('second');"));
    for (const tab of [page, other]) await expect.poll(() => siteTools(tab)).toEqual(['second']);
  });

  const devtools = await context.newCDPSession(page);
  await test.step('the browser stops the service worker', async () => {
    const statuses: string[] = [];
    devtools.on('ServiceWorker.workerVersionUpdated', ({ versions }) => {
      statuses.push(...versions.map(({ runningStatus }) => runningStatus));
    });
    await devtools.send('ServiceWorker.enable');
    await devtools.send('ServiceWorker.stopAllWorkers');
    await expect.poll(() => statuses).toContain('stopped');
    await steer(page, 'goto', '/mine/');
    await expect(site(page).getByRole('heading', { name: 'Mine', level: 1 })).toBeVisible();
  });

  await test.step("a closed tab's address says what became of it", async () => {
    const address = site(other).url();
    await other.close();
    const visitor = await context.newPage();
    await expect.poll(async () => (await visitor.goto(address))?.status()).toBe(410);
    await expect(visitor.getByText('This site was temporary')).toBeVisible();
    await visitor.close();
  });

  await test.step('a forced reload keeps the site', async () => {
    await Promise.all([page.waitForEvent('load'), devtools.send('Page.reload', { ignoreCache: true })]);
    await booted(page);
    expect(await siteTools(page)).toEqual(['second']);
    expect(await postCount(page)).toBe(2);
    await expect(page.getByRole('button', { name: 'Back' })).toBeDisabled();
  });
});

test('the examples open with a first call and nothing red, also on the polyfill', async ({ playwright }) => {
  sandbox = await startSandbox();
  const browser = await playwright.chromium.launch(withoutWebMcp);
  try {
    const page = await browser.newPage();
    await page.goto(sandbox.url.replace('localhost', '127.0.0.1'));
    await expect(page.getByRole('progressbar', { name: 'Starting WordPress' })).toBeVisible();
    await booted(page);
    await expect(page.getByRole('progressbar')).toBeHidden();
    expect(await agentCall(page, 'show_banner', { text: 'Polyfilled' })).toEqual({ banner: 'Polyfilled' });
    await expect(page.getByRole('option', { name: 'playground_navigate' })).toBeAttached();
    await expect(page.getByText('copied to this top page, where agents look')).toBeVisible();
    await page.getByRole('button', { name: 'Try show_banner' }).click();
    await expect(site(page).getByText('Hello from the top page')).toBeVisible();
    await page.getByRole('button', { name: /^Findings/ }).click();
    await expect(page.getByText('error, on purpose')).toBeVisible();
    await expect(page.locator('.badge.error')).toHaveCount(0);
    await expect(page.getByRole('contentinfo')).toContainText('Toolhoist, Counter, Event drafts, Lifecycle demo');
    await page.getByRole('button', { name: 'WebMCP polyfill' }).click();
    await expect(page.getByText('--enable-features=WebMCP')).toBeVisible();
  } finally {
    await browser.close();
  }
});

test('plugins are activated in the order they need, and the bare page rejects for one that cannot be', async ({
  page,
}) => {
  const plugins = {
    'add-on.php': pluginPhp('Add-on\n * Requires Plugins: base'),
    'base.php': pluginPhp('Base', "add_action('activated_plugin', fn () => exit(wp_redirect('welcome')));"),
    'future.php': pluginPhp('Future\n * Requires PHP: 99'),
  };
  sandbox = await startSandbox({
    plugins: Object.entries(plugins).map(([name, code]) => scratch.write(name, code)),
    wordpress: (await wordpressFiles()).wordpress,
  });
  const failure = await boot(page, `${sandbox.url}?bare&blank`).catch((error) => error.message);
  expect(failure).toMatch(/Future could not be activated: .*requires PHP 99/);
  expect(failure).not.toMatch(/Add-on|Base/);
});

test('a boot that fails says why', async ({ page, context }) => {
  sandbox = await startSandbox();
  await context.route('**/software-*.bin', (route) => route.fulfill({ status: 500, body: 'The disk is unreadable.' }));
  await expect(boot(page, sandbox.url)).rejects.toThrow('The disk is unreadable.');
  await expect(page.getByRole('alert')).toHaveText(/WordPress could not start.*The disk is unreadable\./);

  await page.clock.install();
  await context.route('**/frame.html', (route) => route.abort());
  await page.reload();
  await expect(async () => {
    await page.clock.fastForward(10_000);
    expect(await page.getByRole('alert').innerText()).toContain('If you forward ports, forward that one too.');
  }).toPass();
});
