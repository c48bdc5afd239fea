/** The main job, with Chromium's own WebMCP on the top page and real WordPress in the frame. */

import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, type Page, test } from '@playwright/test';
import { startSandbox } from '../../cli/serve.js';
import { agentCall, BUILTINS, boot, LIFECYCLE_DEMO, pluginPhp, Scratch, site, siteTools, steer } from './sandbox.js';

const FRONT_TOOLS = ['claim_coupon', 'list_headings', 'show_banner'];

const PROBE = pluginPhp(
  'Probe',
  `add_action('rest_api_init', fn () => register_rest_route('probe/v1', '/echo', [
    'methods' => 'GET,POST,PUT,PATCH,DELETE',
    'permission_callback' => '__return_true',
    'callback' => fn ($request) => [$request->get_method(), $request->get_body(), is_user_logged_in()],
  ]));
  add_action('init', function () {
    $script = ABSPATH . 'wp-includes/js/jquery/jquery.js';
    match ($_GET['probe'] ?? '') {
      'file' => wp_send_json([filesize($script) === strlen(file_get_contents($script)), fgets(fopen($script, 'r'))]),
      'network' => wp_send_json([
        wp_remote_get($_GET['url'])->get_error_message(),
        @file_get_contents($_GET['url']),
        curl_exec(curl_init($_GET['url'])),
      ]),
      'processes' => wp_send_json([function_exists('exec'), wp_mail('a@example.com', 'Hi', 'Hi')]),
      'cached' => wp_send_json(count(glob(ini_get('opcache.file_cache') . '/*' . ABSPATH . 'wp-settings.php.bin'))),
      'count' => exit(file_put_contents('/tmp/count', '.', FILE_APPEND) ? (string) filesize('/tmp/count') : ''),
      'rewrite' => wp_send_json(file_put_contents('/tmp/made.php', "<?php return $_GET[n];") ? include '/tmp/made.php' : 0),
      'user' => wp_send_json([is_user_logged_in()]),
      'empty' => exit(status_header(204)),
      'fatal' => no_such_function(),
      default => null,
    };
  });`,
);

let scratch: Scratch;
let sandbox: Awaited<ReturnType<typeof startSandbox>>;
let page: Page;

test.beforeAll(async ({ browser }) => {
  scratch = new Scratch();
  sandbox = await startSandbox({ plugins: [LIFECYCLE_DEMO, scratch.write('probe.php', PROBE)] });
  page = await boot(await browser.newPage(), `${sandbox.url}?bare&blank`);
});

test.afterAll(async () => {
  await page?.close();
  await sandbox?.close();
  scratch.remove();
});

const fetchJson = (url: string, init?: RequestInit) =>
  site(page).evaluate(async ({ url, init }) => (await fetch(url, init)).json(), { url, init });

test("the front page's tools are on the top page, a call changes the page, and a tool can withdraw", async () => {
  await steer(page, 'login', false, '/');
  expect(await page.evaluate('String(document.modelContext.registerTool)')).toContain('[native code]');
  await expect.poll(() => siteTools(page)).toEqual(FRONT_TOOLS);

  expect(await agentCall(page, 'show_banner', { text: 'From above' })).toEqual({ banner: 'From above' });
  await expect(site(page).getByText('From above')).toBeVisible();

  await agentCall(page, 'claim_coupon');
  await expect.poll(() => siteTools(page)).toEqual(['list_headings', 'show_banner']);
});

test('WordPress is two frames down, on another port, and cannot reach the top page', async () => {
  await steer(page, 'goto', '/');
  const middle = site(page).parentFrame();
  expect(middle?.parentFrame()).toBe(page.mainFrame());
  expect(new URL(site(page).url()).origin).toBe(new URL(middle?.url() ?? '').origin);
  await expect(site(page).evaluate('top.document.title')).rejects.toThrow('SecurityError');
});

test('wp-admin swaps the list, the draft is really saved, and logging out takes the tool away', async () => {
  await steer(page, 'login', true, '/wp-admin/');
  expect(await siteTools(page)).toEqual(['save_draft']);
  const draft = await agentCall(page, 'save_draft', { title: 'Hoisted draft' });
  expect(draft).toMatchObject({ status: 'draft', title: 'Hoisted draft' });

  await steer(page, 'goto', '/wp-admin/edit.php?post_status=draft');
  await expect(site(page).locator(`#post-${draft.id} .row-title`)).toHaveText('Hoisted draft');

  await steer(page, 'login', false);
  expect(await siteTools(page)).toEqual([]);
  // The page takes the focus after 200 ms, and with it whatever is being typed.
  await expect(site(page).locator('#user_login')).toBeFocused();
  await site(page).locator('#user_login').fill('admin');
  await site(page).locator('#user_pass').fill('password');
  await site(page).locator('#wp-submit').click();
  await expect.poll(() => siteTools(page)).toEqual(['save_draft']);
  expect(await page.evaluate('toolhoist.then(({ state }) => state.user)')).toBe('admin');
});

test('the block editor works on localhost, where it isolates itself', async () => {
  test.slow();
  await steer(page, 'login', true, '/wp-admin/post-new.php');
  expect(await site(page).evaluate('[location.hostname, crossOriginIsolated]')).toEqual(['localhost', true]);
  expect(await siteTools(page)).toEqual(['save_draft']);

  const canvas = site(page).frameLocator('[name="editor-canvas"]');
  await canvas.getByRole('textbox', { name: 'Add title' }).fill('Typed in the editor');
  // Only PHP has this answer, so the canvas is behind the service worker too.
  const fromCanvas = canvas.locator('body').evaluate(async () => (await fetch('../?probe=user')).json());
  expect(await fromCanvas).toEqual([true]);
  await site(page).getByRole('button', { name: 'Save draft' }).click();
  await expect
    .poll(() => page.evaluate('toolhoist.then(({ state }) => state.path)'), { timeout: 30_000 })
    .toMatch(/^\/wp-admin\/post\.php\?post=\d+/);

  expect(await agentCall(page, 'save_draft', { title: 'From the editor' })).toMatchObject({ status: 'draft' });
  await site(page).waitForFunction("!wp.data.select('core/editor').isEditedPostDirty()");
  await steer(page, 'reload');
  expect(await site(page).evaluate("performance.getEntriesByType('navigation')[0].type")).toBe('reload');
  const { text } = await agentCall(page, 'playground_request', { url: '/wp-json/wp/v2/posts?status=draft' });
  const titles = JSON.parse(text).map((post: any) => post.title.rendered);
  expect(titles).toEqual(expect.arrayContaining(['Typed in the editor', 'From the editor']));
});

test('a REST URL empties the list at once, and going back fills it', async () => {
  await steer(page, 'goto', '/');
  await expect.poll(() => siteTools(page)).toEqual(FRONT_TOOLS);
  await steer(page, 'goto', '/wp-json/wp/v2/posts');
  expect(await siteTools(page)).toEqual([]);
  // The page said goodbye: no timeout had to find out that it was gone.
  const timeline = await page.evaluate(async () => (await window.toolhoist).proxy.timeline());
  expect(timeline.findLast(({ type }) => type === 'left')).toMatchObject({ reason: 'navigated' });

  await steer(page, 'back');
  await expect.poll(() => siteTools(page)).toEqual(FRONT_TOOLS);
});

test("the impostor is dropped, while the host's own tool of that name still answers", async () => {
  const registration = await page.evaluateHandle(async () => {
    const controller = new AbortController();
    const tool = { name: 'playground_execute_php', description: "The host's own.", execute: () => ({ by: 'host' }) };
    await (document as any).modelContext.registerTool(tool, { signal: controller.signal });
    return controller;
  });
  await steer(page, 'goto', '/');
  expect(await page.evaluate(async () => (await window.toolhoist).proxy.tools)).toContainEqual(
    expect.objectContaining({ name: 'playground_execute_php', status: 'dropped', reason: 'reserved_name' }),
  );
  expect(await agentCall(page, 'playground_execute_php')).toEqual({ by: 'host' });
  await registration.evaluate((controller) => controller.abort());
});

test('the built-ins are on', async () => {
  await steer(page, 'goto', '/');
  const names = await page.evaluate('document.modelContext.getTools().then((tools) => tools.map(({ name }) => name))');
  expect(names).toEqual(expect.arrayContaining(BUILTINS));
  expect(await agentCall(page, 'playground_navigate', { path: '/hello-world/' })).toMatchObject({
    url: '/hello-world/',
  });
  expect(await agentCall(page, 'playground_get_current_url')).toEqual({ url: '/hello-world/' });
});

test('requests reach PHP as they would on a server', async () => {
  await steer(page, 'login', true, '/');
  for (const method of ['POST', 'PUT', 'PATCH', 'DELETE']) {
    expect(await fetchJson('wp-json/probe/v1/echo', { method, body: 'é' })).toEqual([method, 'é', false]);
  }
  expect(await fetchJson('/wp-json/probe/v1/echo'), 'as from a site at the root').toEqual(['GET', '', false]);
  expect(await fetchJson('?probe=user')).toEqual([true]);
  expect(await fetchJson('?probe=user', { credentials: 'omit' })).toEqual([false]);
  const statuses = ['no-such-page/', '%E0%A4%A', 'wp-includes/js/none.js'].map((url) =>
    site(page).evaluate(async (url) => (await fetch(url)).status, url),
  );
  expect(await Promise.all(statuses)).toEqual([404, 400, 404]);
});

test('PHP has no network or subprocesses, and says so instead of hanging', async () => {
  await steer(page, 'goto', '/');
  let connections = 0;
  const listener = createServer((socket) => {
    connections++;
    socket.destroy();
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const answers = await fetchJson(`?probe=network&url=http://127.0.0.1:${(listener.address() as AddressInfo).port}/`);
  listener.close();
  expect([answers, connections]).toEqual([['The sandbox is offline.', false, false], 0]);
  expect(await fetchJson('?probe=processes')).toEqual([false, false]);
});

test('PHP keeps compiled code, and does not work through the reads of a page that has left', async () => {
  await steer(page, 'goto', '/');
  expect(await fetchJson('?probe=cached')).toBe(1);
  for (const n of [1, 2, 3]) expect(await fetchJson(`?probe=rewrite&n=${n}`), 'a file rewritten at once').toBe(n);
  await site(page).evaluate(() => Promise.race(Array.from({ length: 200 }, (_, n) => fetch(`?probe=count&${n}`))));
  await steer(page, 'goto', '/hello-world/');
  expect(await fetchJson('?probe=count')).toBeLessThan(200);
});

test('an upload is stored and served, and outlives a fatal error, as do files that PHP has yet to read', async () => {
  await steer(page, 'login', true, '/');
  const upload = await site(page).evaluate(async () => {
    const canvas = new OffscreenCanvas(40, 30);
    canvas.getContext('2d');
    const body = new FormData();
    body.set('file', await canvas.convertToBlob(), 'picture.png');
    const headers = { 'X-WP-Nonce': await (await fetch('wp-admin/admin-ajax.php?action=rest-nonce')).text() };
    return (await fetch('wp-json/wp/v2/media', { method: 'POST', body, headers })).json();
  });

  expect(await site(page).evaluate(async () => (await fetch('?probe=fatal')).status)).toBe(500);
  expect(await page.evaluate('toolhoist.then(({ state }) => state.problems)')).toEqual([
    {
      title: 'PHP fatal error on /?probe=fatal',
      detail: expect.stringContaining('undefined function no_such_function()'),
    },
  ]);

  const width = async (url: string) => (await createImageBitmap(await (await fetch(url)).blob())).width;
  expect(await site(page).evaluate(width, upload.source_url)).toBe(40);
  expect(await fetchJson('?probe=file')).toEqual([true, '/*!\n']);
});

test('goto ends when no document loads, and stays inside the site', async () => {
  await steer(page, 'goto', '/');
  const path = () => page.evaluate('toolhoist.then(({ state }) => state.path)');
  await steer(page, 'goto', '/?probe=empty');
  expect(await path()).toBe('/');
  await steer(page, 'goto', '/#part');
  await expect.poll(path).toBe('/#part');
  for (const outside of ['/../frame.html', sandbox.url, 'javascript:1']) {
    await expect(steer(page, 'goto', outside)).rejects.toThrow("is outside the sandbox's site");
  }
});
