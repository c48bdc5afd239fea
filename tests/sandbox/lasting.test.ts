/** A tab's site outlives a reload and Back. */

import { expect, type Page, test } from '@playwright/test';
import { type ServedSandbox, startSandbox } from '../../cli/serve.js';
import { agentCall, boot, booted, Scratch, scriptPlugin, site, siteTools, steer } from '../host-page/sandbox.js';
import { withWebMcp } from '../support/browser.js';
import { serveFiles } from './file-server.js';

// As in people's browsers.
test.use({ launchOptions: { ...withWebMcp, ignoreDefaultArgs: ['--disable-back-forward-cache'] } });

let scratch: Scratch;
let sandbox: ServedSandbox;

test.beforeEach(async () => {
  scratch = new Scratch();
  sandbox = await startSandbox({ plugins: [scratch.write('demo', scriptPlugin('demo', "register('first');"))] });
});

test.afterEach(async () => {
  await sandbox.close();
  scratch.remove();
});

const php = (page: Page, code: string) => steer(page, 'runPhp', code);
const state = (page: Page, member: string) => page.evaluate<any>(`toolhoist.then(({ state }) => state.${member})`);
const reload = (page: Page) => page.reload().then(() => booted(page));
const middle = (page: Page) => page.mainFrame().childFrames()[0];

/** Runs the body of a function on the site's origin, with `sites` and `files` of the store at hand. */
const inStore = (page: Page, body: string) =>
  middle(page).evaluate<any>(`(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('toolhoist-sandbox'));
    const transaction = database.transaction(['sites', 'files'], 'readwrite');
    const [sites, files] = ['sites', 'files'].map((name) => transaction.objectStore(name));
    ${body}
  })()`);

test('content, uploads, the login and the page survive a reload and Back, and a copy of the tab gets a copy', async ({
  page,
}) => {
  test.slow();
  await boot(page, sandbox.url);
  await steer(page, 'login', 'editor', '/sample-page/');
  const upload = await php(
    page,
    `$url = wp_upload_bits('note.txt', null, 'uploaded')['url'];
    update_option('links', ['nested' => serialize(['url' => $url]), 'json' => json_encode($url)]);
    echo $url;`,
  );
  const post = { title: 'Mine', status: 'publish', content: `<a id="note" href="${upload}">Note</a>` };
  await agentCall(page, 'playground_request', { url: '/wp-json/wp/v2/posts', method: 'POST', body: post });

  const expectKept = async (tab: Page, path: string) => {
    await booted(tab);
    expect([await state(tab, 'path'), await steer(tab, 'currentUser')]).toEqual([
      path,
      { name: 'editor', roles: ['editor'] },
    ]);
    expect(await siteTools(tab)).toEqual(['first']);
    await steer(tab, 'goto', '/mine/');
    const link = await site(tab).locator('#note').getAttribute('href');
    expect(await site(tab).evaluate(async (url) => (await fetch(url)).text(), link)).toBe('uploaded');
    const links = 'extract(get_option("links")); echo unserialize($nested)["url"], " ", json_decode($json);';
    expect(await php(tab, links)).toBe(`${link} ${link}`);
    return link;
  };
  await page.reload();
  expect(await expectKept(page, '/sample-page/')).toBe(upload);

  const elsewhere = await serveFiles(scratch.write('elsewhere', { 'index.html': '<p>Elsewhere' }));
  await page.goto(elsewhere.origin);
  await page.goBack({ waitUntil: 'commit' });
  elsewhere.close();
  await page.waitForFunction(() => 'toolhoist' in window);
  expect(await expectKept(page, '/mine/')).toBe(upload);

  // A window that a page opens starts with a copy of its session storage, as a duplicated tab does.
  const [copy] = await Promise.all([page.waitForEvent('popup'), page.evaluate('void open(location.href)')]);
  await copy.waitForFunction(() => 'toolhoist' in window);
  expect(await expectKept(copy, '/mine/')).not.toBe(upload);
  await php(copy, 'update_option("blogname", "The copy");');
  expect(await php(page, 'bloginfo("name");')).toBe('Toolhoist Sandbox');

  await steer(page, 'reset');
  await reload(page);
  expect([await state(page, 'user'), await php(page, 'echo wp_count_posts()->publish;')]).toEqual(['admin', '1']);
});

test('a kept site takes the plugin’s new code, and gives way to another set of plugins with a notice', async ({
  page,
}) => {
  await boot(page, `${sandbox.url}?bare`);
  await php(page, 'update_option("blogname", "Kept");');
  const restart = async (plugins: string[]) => {
    await sandbox.close();
    sandbox = await startSandbox({ plugins, port: Number(new URL(sandbox.url).port) });
    await reload(page);
    return [await siteTools(page), await php(page, 'bloginfo("name");'), await state(page, 'notice')];
  };
  const changed = scratch.write('demo', scriptPlugin('demo', "register('second');", '// Changed'));
  expect(await restart([changed])).toEqual([['second'], 'Kept', undefined]);
  expect(await restart([scratch.write('other', scriptPlugin('other', "register('other');"))])).toEqual([
    ['other'],
    'Toolhoist Sandbox',
    expect.stringContaining('started afresh'),
  ]);
});

test('the store has a version, and old sites are cleared away while recent and running ones stay', async ({
  page,
  context,
}) => {
  await boot(page, `${sandbox.url}?bare&blank`);
  await php(page, 'update_option("blogname", "Running");');
  const running = await page.evaluate('toolhoist.then(({ siteUrl }) => siteUrl)');
  const version = await inStore(
    page,
    `const day = 86_400_000;
    sites.put({ ...(await result(sites.get('${running}'))), usedAt: 0 }, '${running}');
    for (const [id, age] of [['old', 8 * day], ...Array.from({ length: 12 }, (_, n) => ['recent' + n, n * 1000])]) {
      sites.put({ usedAt: Date.now() - age }, location.origin + '/scope:' + id + '/');
      files.put(null, [location.origin + '/scope:' + id + '/', 'a.txt']);
    }
    return database.version;`,
  );
  expect(version).toBe(1);

  await boot(await context.newPage(), `${sandbox.url}?bare&blank`);
  const left = () =>
    inStore(
      page,
      `const ids = (keys) => keys.flatMap((key) => /scope:(old|recent\\d+)/.exec(key)?.[1] ?? []);
      return [ids(await result(sites.getAllKeys())), ids(await result(files.getAllKeys()))];`,
    );
  const newest = Array.from({ length: 10 }, (_, n) => `recent${n}`);
  await expect.poll(left).toEqual([newest, newest]);
  await reload(page);
  expect(await php(page, 'bloginfo("name");')).toBe('Running');
});

test('a full store and a forbidden one each give a notice, and the site goes on', async ({ page, context }) => {
  const devtools = await context.newCDPSession(page);
  const { origin } = new URL((await (await fetch(`${sandbox.url}config.json`)).json()).url);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 10_000_000 });
  await boot(page, sandbox.url);
  await php(page, 'file_put_contents(ABSPATH . "big.bin", random_bytes(20_000_000));');
  await expect(page.getByRole('alert')).toContainText('cannot keep this site, because its storage is full');
  await php(page, 'unlink(ABSPATH . "big.bin");');
  await expect(page.getByRole('alert')).toBeEmpty();

  // A store of a later format refuses this release as a forbidden one does.
  await middle(page).evaluate(
    "new Promise((resolve) => (indexedDB.open('toolhoist-sandbox', 2).onsuccess = resolve)).then(() => {})",
  );
  await reload(page);
  await expect(page.getByRole('alert')).toContainText('cannot keep this site, because it refuses storage');
  expect(await siteTools(page)).toEqual(['first']);
});
