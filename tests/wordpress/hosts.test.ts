import { fileURLToPath } from 'node:url';
import { expect, failure, test } from './fixtures.js';
import { Embedded, startHost } from './host.js';
import type { Site } from './site.js';

const ZIP = fileURLToPath(new URL('../../dist/toolhoist-wordpress.zip', import.meta.url));
const SETTINGS = '/wp-admin/options-general.php?page=toolhoist';
/** A site whose hosts come from its settings. */
const BY_SETTING = { allowedHosts: undefined };

/** Stores the option in the form that every release has read. */
const list = (site: Site, hosts: string[]) =>
  site.php(`update_option('toolhoist_settings', ['allowed_hosts' => ${JSON.stringify(hosts)}]);`);

test('a removed host has its next request refused and loses its tools, and another host does not', async ({
  sites,
  host,
  page,
  context,
}) => {
  const site = await sites.server(BY_SETTING);
  const other = await startHost();
  await list(site, [host.origin, other.origin]);
  const kept = await Embedded.open(await context.newPage(), other.origin, site.url);
  await kept.start('editor', '/');
  for (const [tool, input] of [
    ['probe__write', {}],
    ['playground_request', { url: '/wp-json/wp-abilities/v1/abilities/probe/null/run', method: 'POST' }],
    ['playground_request', { url: '/wp-admin/' }],
  ] as const) {
    await list(site, [host.origin, other.origin]);
    const wp = await Embedded.open(page, host.origin, site.url);
    await wp.goto('/wp-admin/tools.php');
    await list(site, [other.origin]);
    expect(await wp.call(tool, input)).toMatchObject(
      failure({ outcome: 'failed', details: { code: 'toolhoist_host_refused' } }),
    );
    await expect.poll(() => wp.tools()).toEqual([]);
    expect(await wp.call('playground_request', { url: '/' })).toMatchObject(failure({ code: 'unavailable' }));
  }
  expect(await kept.probe('runs')).toBe(0);
  expect(await kept.call('probe__write')).toMatchObject({ user: 'editor' });
  other.close();
});

test("a removed host that uses only the page's own tools loses them too", async ({ sites, host, page }) => {
  const site = await sites.server(BY_SETTING);
  await list(site, [host.origin]);
  const wp = await Embedded.open(page, host.origin, site.url);
  await wp.start('editor', '/counters/', { none: '1' });
  await list(site, []);
  await wp.frame.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() + 10_000;
  });
  await wp.call('counter_1_state');
  await expect.poll(() => wp.tools()).toEqual([]);
});

test('stored settings open whole, and each entry works or has its true reason', async ({ sites, host, page }) => {
  const site = await sites.server(BY_SETTING);
  const stored = [host.origin, 'https://my_app.example', 'http://[0:0::1]:8080', 'https://bücher.example', '*'];
  await list(site, stored);
  const wp = await Embedded.open(page, host.origin, site.url);
  await wp.start('admin', SETTINGS, { none: '1' });
  const field = wp.frame.getByLabel('Allowed hosts');
  const editorTools = wp.frame.getByLabel('Let agents edit the post');
  await expect(field).toHaveValue(stored.join('\n'));
  await expect(editorTools).not.toBeChecked();
  await expect(wp.frame.locator('.notice-error:visible')).toHaveText([
    /my_app.example” can embed only the front end/,
    /8080” can embed only the front end/,
    /“\*” is not an origin/,
  ]);

  await field.fill(`${stored.join('\n')}\u00a0https://pasted.example\u200b`);
  await editorTools.check();
  await wp.frame.getByRole('button', { name: 'Save Changes' }).click();
  await expect(wp.frame.getByText('Settings saved.')).toBeVisible();
  const named = [new URL('https://bücher.example').origin, 'https://pasted.example'];
  const allowed = [new URL(site.url).origin, host.origin, 'https://my_app.example', 'http://[::1]:8080', ...named];
  await expect(wp.frame.locator('#toolhoist-guest')).toHaveAttribute('data-hosts', allowed.join(' '));
  const policy = (await page.request.get(`${site.url}wp-login.php`)).headers()['content-security-policy'];
  expect(policy).toBe(`frame-ancestors 'self' ${host.origin} ${named.join(' ')}`);

  const editorTags = async () =>
    (await (await page.request.get(`${site.url}wp-admin/post-new.php`)).text()).match(/toolhoist-editor-js/g);
  expect(await editorTags()).toHaveLength(1);
  await editorTools.uncheck();
  await Promise.all([
    page.waitForResponse(/settings-updated/),
    wp.frame.getByRole('button', { name: 'Save Changes' }).click(),
  ]);
  expect(await editorTags()).toBeNull();
});

test('"Activate Plugin" opens in the frame, and leaves the host where it is', async ({ sites, host, page }) => {
  const site = await sites.fresh({ allowedHosts: host.origin, toolhoist: 'must-use', examples: false });
  const wp = await Embedded.open(page, host.origin, site.url);
  await wp.start('admin', '/wp-admin/plugin-install.php?tab=upload');
  await wp.frame.locator('#pluginzip').setInputFiles(ZIP);
  await wp.frame.getByRole('button', { name: 'Install Now' }).click();
  await wp.frame.getByRole('link', { name: 'Activate Plugin' }).click();
  await expect(wp.frame.getByText('Plugin activated.')).toBeVisible();

  // Between the site's own frames, a target means what it always did.
  for (const target of ['_parent', '_top']) {
    await wp.frame.evaluate(() =>
      document.body.insertAdjacentHTML('afterbegin', '<iframe id="inner" src="tools.php"></iframe>'),
    );
    await wp.frame
      .frameLocator('#inner')
      .locator('#wpbody')
      .evaluate((holder, target) => {
        holder.innerHTML = `<form action="users.php" target="${target}"><input name="via" value="${target}"></form>`;
        holder.querySelector('form').requestSubmit();
      }, target);
    await wp.frame.waitForURL(`${site.url}wp-admin/users.php?via=${target}`);
  }
  expect(page.url()).toBe(`${host.origin}/`);
});
