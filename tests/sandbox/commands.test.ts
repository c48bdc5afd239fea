/** What a script can ask of the site through `window.toolhoist`. */

import { expect, type Page, test } from '@playwright/test';
import { type ServedSandbox, startSandbox } from '../../cli/serve.js';
import { boot, pluginPhp, Scratch, scriptPlugin, site, siteTools, steer, zipOf } from '../host-page/sandbox.js';

const NOISY = pluginPhp(
  'Noisy',
  `register_activation_hook(__FILE__, fn () => trigger_error('Made in a hurry', E_USER_DEPRECATED));
  register_deactivation_hook(__FILE__, fn () => update_option('noisy_said', 'goodbye'));
  add_action('init', fn () => match ($_GET['noise'] ?? '') {
    'warning' => $undefined . @$silenced,
    'core' => register_post_type(str_repeat('x', 30)),
    'fatal' => throw new Exception("Lost in space\\non two lines"),
    'core-fatal' => trailingslashit([]),
    default => null,
  });
  register_activation_hook(__FILE__, fn () => set_transient('noisy_mood', 'keen', 600));`,
);

const shop = (slug: string, edition: number) =>
  scriptPlugin(
    'shop',
    `register('shop_${edition}');`,
    `register_activation_hook(__FILE__, function () { update_option('edition', ${edition}); update_option('runs', get_option('runs') + 1); });
    register_deactivation_hook(__FILE__, fn () => delete_option('runs'));
    register_activation_hook(__FILE__, fn () => set_transient('shop_is_new', 'yes', 30));
    add_action('load-tools.php', fn () => delete_transient('shop_is_new') && exit(wp_redirect('about.php')));
    add_action('init', fn () => register_post_type('item', ['public' => true, 'has_archive' => true, 'rewrite' => ['slug' => '${slug}']]));`,
  );

let scratch: Scratch;
let sandbox: ServedSandbox;
let page: Page;

test.beforeAll(async ({ browser }) => {
  scratch = new Scratch();
  sandbox = await startSandbox({
    plugins: [scratch.write('noisy.php', NOISY), scratch.write('shop', shop('goods', 1))],
  });
  page = await boot(await browser.newPage(), sandbox.url);
});

test.afterAll(async () => {
  await page?.close();
  await sandbox?.close();
  scratch.remove();
});

const php = (code: string, options?: object) => steer(page, 'runPhp', code, options);
const state = (member: string) => page.evaluate<any>(`toolhoist.then(({ state }) => state.${member})`);
const statusOf = (path: string) => site(page).evaluate(async (path) => (await fetch(path)).status, path);

test('each standard role has a user, and any user or role can be logged in', async () => {
  const users = 'echo implode(" ", get_users(["fields" => "user_login", "orderby" => "ID"]));';
  expect(await php(users)).toBe('admin editor author contributor subscriber');
  for (const role of ['editor', 'author', 'contributor', 'subscriber']) {
    await steer(page, 'login', role);
    expect(await steer(page, 'currentUser')).toEqual({ name: role, roles: [role] });
  }
  await expect(site(page).locator('#wpadminbar')).toContainText('subscriber');
  expect(await statusOf('wp-admin/plugins.php')).toBe(403);

  await php('add_role("buyer", "Buyer", ["read" => true]); wp_create_user("Zoe Q@shop", "x");');
  await steer(page, 'login', 'buyer');
  expect(await steer(page, 'currentUser')).toEqual({ name: 'buyer', roles: ['buyer'] });
  await steer(page, 'login', 'Zoe Q@shop');
  expect([await state('user'), await php('echo wp_get_current_user()->user_login;')]).toEqual([
    'Zoe Q@shop',
    'Zoe Q@shop',
  ]);
  await expect(steer(page, 'login', 'editr')).rejects.toThrow(
    /no user or role "editr"\. The roles are administrator, editor/,
  );
  expect(await state('user')).toBe('Zoe Q@shop');

  await page.getByLabel('Another role').selectOption('author');
  await expect(site(page).locator('#wpadminbar')).toContainText('author');
  await steer(page, 'login', false);
  expect(await steer(page, 'currentUser')).toBeNull();
  await steer(page, 'login', 'administrator');
  expect(await steer(page, 'currentUser')).toEqual({ name: 'admin', roles: ['administrator'] });
});

test('runPhp gives the output, with or without WordPress, and rejects on a fatal error', async () => {
  expect(await php('echo post_type_exists("item") ? "é" : "";')).toBe('é');
  expect(await php('<?php declare(strict_types=1); ?>a<?= 1 ?>')).toBe('a1');
  expect(await php('var_export(defined("ABSPATH"));', { loadWordPress: false })).toBe('false');
  await expect(php('\nnothing();')).rejects.toThrow(/undefined function nothing\(\) in .* on line 2/);
  await expect(php('if (')).rejects.toThrow("Unclosed '('");
  expect(await php('echo get_option("blogname");')).toBe('Toolhoist Sandbox');
});

test("PHP's complaints are data, with the plugin's line also where WordPress raised them", async () => {
  await steer(page, 'reset');
  for (const noise of ['warning', 'core', 'fatal', 'core-fatal']) await statusOf(`?noise=${noise}`);
  const file = 'wp-content/plugins/noisy/noisy.php';
  const core = expect.stringMatching(/^wp-includes\//);
  const url = (noise: string) => `${site(page).url()}?noise=${noise}`;
  const log = (await state('log')).map(({ seq, ...entry }) => entry);
  expect(log.slice(0, 4)).toEqual([
    { level: 'deprecated', message: 'Made in a hurry', file, line: 5 },
    { level: 'warning', message: 'Undefined variable $undefined', file, line: 8, url: url('warning') },
    {
      level: 'notice',
      message: expect.stringContaining('register_post_type was called'),
      file: core,
      line: expect.any(Number),
      caller: { file, line: 9 },
      url: url('core'),
    },
    { level: 'fatal', message: 'Uncaught Exception: Lost in space\non two lines', file, line: 10, url: url('fatal') },
  ]);
  expect(log.at(-1)).toMatchObject({ level: 'fatal', file: core, caller: { file, line: 11 } });
});

test('a plugin is turned off and on by its slug, with its hooks', async () => {
  await steer(page, 'deactivatePlugin', 'noisy');
  expect([await php('echo get_option("noisy_said");'), await statusOf('?noise=fatal')]).toEqual(['goodbye', 200]);
  expect(Object.keys(await state('plugins'))).toEqual(['toolhoist', 'shop']);
  await steer(page, 'activatePlugin', 'noisy');
  expect(await statusOf('?noise=fatal')).toBe(500);
  await expect(steer(page, 'activatePlugin', 'absent')).rejects.toThrow('There is no plugin "absent".');
});

test('reset undoes content, files, the login and the history, even from a page with unsaved work', async () => {
  await php(`wp_delete_post(1, true); wp_upload_bits('a.txt', null, 'a', '2020/01');
    unlink(ABSPATH . 'wp-includes/js/jquery/jquery.js'); file_put_contents(WP_PLUGIN_DIR . '/shop/tools.js', '');
    rename(ABSPATH . 'wp-admin/images', ABSPATH . 'wp-admin/moved');`);
  const paths = [
    'wp-content/uploads/2020/01/a.txt',
    'wp-admin/moved/no.png',
    'wp-admin/images/no.png',
    'hello-world/',
    'wp-includes/js/jquery/jquery.js',
  ];
  const statuses = () => Promise.all(paths.map((path) => statusOf(`${path}?${Math.random()}`)));
  expect(await statuses()).toEqual([200, 200, 404, 404, 404]);
  await steer(page, 'login', 'editor', '/sample-page/');
  await site(page).evaluate('onbeforeunload = (event) => event.preventDefault()');
  await site(page).locator('h1').first().click();

  page.once('dialog', (dialog) => dialog.accept());
  await page.getByRole('button', { name: 'Reset site' }).click();
  await expect.poll(() => state('path')).toBe('/');
  await expect.poll(() => siteTools(page)).toEqual(['shop_1']);
  expect(await statuses()).toEqual([404, 404, 200, 200, 200]);
  expect([await state('user'), await state('canGoBack'), await state('problems')]).toEqual(['admin', false, []]);
});

test('a page that has written itself anew is still asked before it is left', async () => {
  await steer(page, 'reset');
  await site(page).evaluate(`document.write('<p>Anew'); document.close();
    onbeforeunload = (event) => { if (!event.isTrusted) sessionStorage.asked = true; }`);
  await steer(page, 'goto', '/sample-page/');
  expect(await site(page).evaluate('sessionStorage.asked')).toBe('true');
});

test('a fresh site does not age while it waits, and a running one does', async () => {
  const expiry = async () => Number(await php('echo get_option("_transient_timeout_noisy_mood");'));
  await steer(page, 'reset');
  const first = await expiry();
  await page.waitForTimeout(2000);
  await boot(page, sandbox.url);
  expect(await expiry()).toBe(first);
  await steer(page, 'reset');
  expect(await expiry()).toBeGreaterThanOrEqual(first + 2);
  expect(await expiry()).toBeLessThan(first + 60);
});

test("a saved change to a post type's slug or an activation hook takes effect, and keeps the content", async () => {
  await steer(page, 'reset');
  await php('wp_insert_post(["post_type" => "item", "post_title" => "Pear", "post_status" => "publish"]);');
  expect([await statusOf('goods/'), await statusOf('wares/')]).toEqual([200, 404]);
  const options = () => php('echo get_option("edition"), " ", get_option("runs");');

  scratch.write('shop', shop('wares', 2));
  await expect.poll(() => siteTools(page)).toEqual(['shop_2']);
  expect([await statusOf('goods/'), await statusOf('wares/pear/'), await options()]).toEqual([404, 200, '2 2']);

  scratch.write('shop/tools.js', shop('wares', 3)['tools.js']);
  await expect.poll(() => siteTools(page)).toEqual(['shop_3']);
  expect(await options(), 'a script has no bearing on activation').toBe('2 2');

  await steer(page, 'reset');
  expect([await siteTools(page), await options()], 'the old code never ran here').toEqual([['shop_3'], '2 1']);
});

test("a saved plugin's welcome page does not take the place of the page that was open", async () => {
  await steer(page, 'reset');
  await steer(page, 'login', true, '/wp-admin/tools.php');
  expect(await state('path')).toBe('/wp-admin/about.php');
  await steer(page, 'goto', '/wp-admin/tools.php');

  scratch.write('shop', shop('wares', 4));
  await expect.poll(() => php('echo get_option("edition"), get_transient("shop_is_new");')).toBe('4');
  await expect.poll(async () => [await state('loading'), await state('path')]).toEqual([false, '/wp-admin/tools.php']);
});

test('PHP runs a file as it is now, however soon it changed and whatever it had compiled', async () => {
  await steer(page, 'reset');
  const main = "WP_PLUGIN_DIR . '/shop/shop.php'";
  const slug = () => php("echo get_post_type_object('item')->rewrite['slug'];");
  const original = await slug();
  // Each is as long as the last, and several fall within one second.
  const slugs = ['aaaaa', 'bbbbb', 'ccccc', 'ddddd'];
  const rewrite = (next: string) =>
    `file_put_contents(${main}, preg_replace("/(?<='slug' => ')\\w+/", '${next}', file_get_contents(${main})));`;
  for (const next of slugs) {
    await php(rewrite(next));
    expect(await slug()).toBe(next);
  }
  const twice = `foreach ([1, 2] as $n) { file_put_contents('/tmp/n.php', "<?php echo $n;"); include '/tmp/n.php'; }`;
  expect(await php(twice)).toBe('12');

  await expect.poll(() => php(`echo (int) opcache_is_script_cached(${main});`)).toBe('1');
  await steer(page, 'reset', false);
  expect(await slug()).toBe(original);

  for (const next of slugs) {
    scratch.write('shop', shop(next, 3));
    await expect.poll(slug, { intervals: [20] }).toBe(next);
  }
});

test('a second download of a zip replaces the first, and plugins with names in other scripts stay apart', async () => {
  const add = (name: string, files: Record<string, string>) =>
    page.locator('[type=file]').setInputFiles({ name, mimeType: 'application/zip', buffer: zipOf(files) });
  const flat = (tool: string) => scriptPlugin('flat', `register('${tool}');`, 'function declared_once() {}');
  const inFolder = (folder: string, name: string) =>
    Object.fromEntries(
      Object.entries(scriptPlugin(name, `register('${name}');`)).map(([path, text]) => [`${folder}/${path}`, text]),
    );
  for (const [name, files, tool] of [
    ['flat.zip', flat('first'), 'first'],
    ['flat (1).zip', flat('second'), 'second'],
    ['flat-2.0.zip', flat('third'), 'third'],
    ['a.zip', inFolder('插件', 'plug'), 'plug'],
    ['b.zip', inFolder('工具', 'tool'), 'tool'],
  ] as const) {
    await add(name, files);
    await expect.poll(() => siteTools(page)).toContain(tool);
  }
  expect((await siteTools(page)).filter((name) => !name.startsWith('shop'))).toEqual(['plug', 'third', 'tool']);
  expect(Object.keys(await state('plugins')).slice(3)).toEqual(['flat', '插件', '工具']);
  expect(await state('problems')).toEqual([]);
});
