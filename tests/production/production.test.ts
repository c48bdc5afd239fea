import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect, type Page } from '@playwright/test';
import { findChromium, PLAIN_WINDOW_FLAG, WEBMCP_FLAG } from '../../cli/chromium.js';
import { ADMIN, file, report, scenario } from '../check/command.js';
import { connect, mcpCommand } from '../mcp/agent.js';
import { failure } from '../wordpress/fixtures.js';
import { Embedded } from '../wordpress/host.js';
import { install, installNetwork } from '../wordpress/site.js';
import { BROWSER_FLAGS, type Stack, startStack } from './stack.js';

interface Fixtures {
  /** Frames the site of that name in a host on the same domain, or in the one given. */
  embed(site: string, options?: { host?: string; path?: string; page?: Page }): Promise<Embedded>;
}

const listing = (origins: string[]) =>
  `update_option('toolhoist_settings', ['allowed_hosts' => ${JSON.stringify(origins)}, 'editor_tools' => true]);`;

const test = base.extend<Fixtures, { stack: Stack }>({
  stack: [
    async ({ browserName: _ }, use) => {
      const stack = await startStack();
      await use(stack).finally(stack.close);
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  embed: async ({ stack, page: own }, use) => {
    const { origin, phpAt, log } = stack;
    await phpAt(origin('www.site'))(listing(['app.site', 'app.other'].map(origin)));
    const logged = (await log()).length;
    await use((site, { host = 'app.site', path = '/', page = own } = {}) =>
      Embedded.open(page, origin(host), origin(`${site}.site`) + path),
    );
    expect((await log()).slice(logged), "PHP's log").toBe('');
  },
});
test.use({
  launchOptions: { executablePath: findChromium(), args: [...BROWSER_FLAGS, WEBMCP_FLAG, PLAIN_WINDOW_FLAG] },
});

/** Every method that an Ability can have, and REST's. The firewall lets only GET and POST through. */
async function expectWorking(wp: Embedded, user: string) {
  for (const [name, method] of Object.entries({ read: 'GET', write: 'POST', delete: 'DELETE' })) {
    expect(await wp.call(`probe__${name}`, { n: 1 })).toEqual({ input: { n: 1 }, method, user });
  }
  const { id } = (await wp.rest('wp/v2/posts', { method: 'POST', body: { title: 'One' } })).json;
  expect((await wp.rest(`wp/v2/posts/${id}`, { method: 'PUT', body: { title: 'Two 🍐' } })).json.title.raw).toBe(
    'Two 🍐',
  );
  expect((await wp.rest(`wp/v2/posts/${id}?force=true`, { method: 'DELETE' })).json.deleted).toBe(true);
}

test("a host on a sibling subdomain shares the login of the site's own tab", async ({ embed, stack, context }) => {
  const tab = await context.newPage();
  await tab.goto(`${stack.origin('www.site')}/wp-login.php`);
  await tab.locator('#loginform').evaluate((form: any) => {
    [form.log.value, form.pwd.value] = ['editor', 'password'];
    form.requestSubmit();
  });
  await tab.waitForURL(/wp-admin/);
  const logins = (await context.cookies()).filter(({ name }) => name.startsWith('wordpress_logged_in'));
  expect(logins).toMatchObject([{ secure: true, httpOnly: true, domain: 'www.site.test' }]);

  const wp = await embed('www');
  for (const path of ['/', '/wp-admin/tools.php']) {
    await wp.goto(path);
    await expectWorking(wp, 'editor');
  }
  const overridden = async () => (await fetch('/wp-json/', { headers: { 'X-HTTP-Method-Override': 'GET' } })).status;
  expect(await wp.frame.evaluate(overridden)).toBe(403);

  // The block editor saves with that header, for a person too.
  await wp.start('editor', '/wp-admin/post-new.php');
  const { revision } = await wp.call('editor_set_title', { title: 'Behind a firewall' });
  expect(await wp.call('editor_save_draft', { revision })).toMatchObject(
    failure({ message: /^The draft was not saved/ }),
  );
  expect(await wp.call('editor_get_outline')).toMatchObject({ title: 'Behind a firewall', unsaved: true });
});

test("a cross-site host gets a visitor's tools, and the login page says why", async ({ embed, stack, page }) => {
  await page.goto(`${stack.origin('www.site')}/?probe=reset&user=admin`);
  const wp = await embed('www', { host: 'app.other' });
  await wp.goto('/');
  expect(await wp.names(/__/)).toEqual(['probe__for-visitors']);
  expect(await wp.call('probe__for-visitors')).toMatchObject({ user: false });
  await wp.goto('/wp-admin/');
  await expect(wp.frame.getByRole('alert')).toContainText('The browser blocks this site’s cookies');
});

test("a page cache never gives one user's tools or nonce to another", async ({ embed, browser }) => {
  const seen = [];
  for (const user of ['admin', 'subscriber', 'visitor']) {
    const page = await browser.newPage();
    const wp = await embed('cached', { page });
    const served = page.waitForResponse(`${wp.url}sample-page/`);
    const bootstrap = page.waitForResponse(/toolhoist_bootstrap/);
    await wp.start(user, '/sample-page/');
    const { nonce } = await (await bootstrap).json();
    expect(
      await wp.frame.locator('[id^="toolhoist-"]').evaluateAll((all) => all.map((one) => one.outerHTML).join()),
    ).not.toContain(nonce);
    seen.push({
      nonce,
      cache: (await served).headers()['x-cache'],
      tools: await wp.names(/probe__(for-|read)/),
      reader: user === 'visitor' ? undefined : (await wp.call('probe__read')).user,
    });
    await page.close();
  }
  expect(seen).toMatchObject([
    { cache: 'MISS', tools: ['probe__for-editors', 'probe__for-visitors', 'probe__read'], reader: 'admin' },
    { cache: 'HIT', tools: ['probe__for-visitors', 'probe__read'], reader: 'subscriber' },
    { cache: 'HIT', tools: ['probe__for-visitors'] },
  ]);
  expect(new Set(seen.map(({ nonce }) => nonce)).size).toBe(3);
});

test('plugin files may come from a CDN that sends no CORS headers', async ({ embed, page, stack }) => {
  const wp = await embed('offloaded');
  const client = page.waitForResponse(/client\.js/);
  await wp.start('editor', '/');
  expect((await client).url()).toContain(stack.origin('cdn.other'));
  expect((await client).headers()).not.toHaveProperty('access-control-allow-origin');
  await expectWorking(wp, 'editor');
});

test('the front end and wp-admin may be on different hosts', async ({ embed }) => {
  for (const [site, path] of [
    ['back', '/wp-admin/tools.php'],
    ['front', '/'],
  ]) {
    const wp = await embed(site);
    await wp.start('editor', path);
    expect(wp.frame.url()).toBe(wp.url + path.slice(1));
    await expectWorking(wp, 'editor');
  }
});

test('an optimiser may defer every inline script', async ({ embed }) => {
  const wp = await embed('optimised');
  await wp.start('editor', '/counters/', { early: '1' });
  await expect(wp.frame.locator('#toolhoist-guest[defer][src^="data:"]')).toHaveCount(1);
  expect(await wp.call('early')).toBe('CSS1Compat');
  expect(await wp.call('counter_2_add')).toMatchObject({ count: 11 });
  await expectWorking(wp, 'editor');
});

test('each site of a network in subdirectories has its own hosts and content', async ({ embed, stack }) => {
  const home = stack.origin('network.site');
  const [main, shop] = [stack.phpAt(home), stack.phpAt(`${home}/shop/`)];
  await install(main, stack.plugins);
  await installNetwork(main, new URL(home).host);
  writeFileSync(join(stack.root, 'network-is-installed'), '');
  await main(`$id = wpmu_create_blog(DOMAIN_CURRENT_SITE, '/shop/', 'Shop', 1);
    add_user_to_blog($id, get_user_by('login', 'editor')->ID, 'editor');
    update_site_option('active_sitewide_plugins', array_fill_keys(get_option('active_plugins'), time()));`);
  await shop(listing([stack.origin('app.site')]));

  const wp = await embed('network', { path: '/shop/' });
  for (const path of ['/', '/wp-admin/tools.php']) {
    await wp.start('editor', path);
    await expectWorking(wp, 'editor');
  }
  expect((await wp.rest('?_fields=name')).json).toEqual({ name: 'Shop' });
  expect(await wp.call('playground_request', { url: `${home}/wp-json/` })).toMatchObject(failure({ code: 'denied' }));

  const unlisted = await embed('network');
  await unlisted.start('editor', '/');
  await expect(unlisted.frame.locator('#wpadminbar')).toBeVisible();
  expect(await unlisted.tools()).toEqual([]);
});

function trustingBrowser() {
  const flags = BROWSER_FLAGS.map((flag) => `"${flag}"`).join(' ');
  return { TOOLHOIST_CHROMIUM: file('https-chromium', `#!/bin/sh\nexec "${findChromium()}" ${flags} "$@"\n`, 0o755) };
}

test('toolhoist check --url logs in, and runs an Ability', async ({ stack }) => {
  test.setTimeout(120_000);
  await stack.phpAt(stack.origin('www.site'))("update_option('probe', ['none' => '1']);");
  const input = { title: 'Checked', date: '2027-09-18' };
  const steps = scenario(
    { login: true },
    { goto: '/wp-admin/edit.php?post_type=event' },
    { call: 'events__create-draft', input },
  );
  const result = await report([steps, '--url', stack.origin('www.site')], { ...ADMIN, ...trustingBrowser() });
  expect(
    result.steps.map(({ status }) => status),
    result.text,
  ).toEqual(['passed', 'passed', 'passed']);
  const drafts = "return wp_list_pluck(get_posts(['post_type' => 'event', 'post_status' => 'draft']), 'post_title');";
  expect(await stack.phpAt(stack.origin('www.site'))(drafts)).toEqual(['Checked']);
});

test('toolhoist mcp --url logs in, runs an Ability of another page, and never shows the password', async ({
  stack,
}) => {
  test.setTimeout(120_000);
  const [url, password] = [stack.origin('www.site'), 'p"ears & quince'];
  const php = stack.phpAt(url);
  await php(`update_option('probe', ['none' => '1']);
    wp_insert_user(['user_login' => 'agent', 'user_pass' => wp_slash('${password}'), 'role' => 'editor']);
    wp_insert_post(['post_title' => 'Leak', 'post_status' => 'publish', 'post_name' => 'leak', 'post_content' => '<pre>${password}</pre>']);`);
  const login = { TOOLHOIST_USER: 'agent', TOOLHOIST_PASSWORD: password };
  const agent = await connect(mcpCommand(['--url', url], { ...login, ...trustingBrowser() }));
  const [{ name, pages }] = (await agent.call('playground_list_site_tools', { query: 'create draft event' })).value
    .elsewhere;
  const input = { title: 'By an agent', date: '2027-09-19' };
  const drafted = await agent.call('playground_call_site_tool', { tool: name, page: pages[0], arguments: input });
  expect(drafted.isError, drafted.text).toBeUndefined();
  const drafts = "return wp_list_pluck(get_posts(['post_type' => 'event', 'post_status' => 'draft']), 'post_title');";
  expect(await php(drafts)).toContain(input.title);

  await agent.call('playground_navigate', { path: '/?name=leak' });
  expect((await agent.call('playground_read_page')).value.text).toContain('[hidden]');
  await agent.close();
  expect(JSON.stringify(agent.state.heard) + agent.state.log).not.toContain('quince');
});
