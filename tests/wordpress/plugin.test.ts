import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import { expect, test } from './fixtures.js';
import { Embedded, startHost } from './host.js';
import { installNetwork } from './site.js';

const SETTINGS = 'wp-admin/options-general.php?page=toolhoist';
const SELF_ONLY = "frame-ancestors 'self';";
const ZIP = fileURLToPath(new URL('../../dist/toolhoist-wordpress.zip', import.meta.url));

async function policies(page: Page, url: string): Promise<string[]> {
  const headers = (await page.request.get(url)).headersArray();
  return headers.filter(({ name }) => /^content-security-policy$/i.test(name)).map(({ value }) => value);
}

test('an unlisted host can neither frame wp-admin nor see a tool, while a listed one can', async ({ wp, context }) => {
  await wp.start('admin', '/wp-admin/tools.php');
  await expect(wp.frame.locator('#wpadminbar')).toBeVisible();
  expect(await wp.names(/^save/)).toEqual(['save_draft']);

  const unlisted = await startHost();
  try {
    const other = await Embedded.open(await context.newPage(), unlisted.origin, wp.url);
    for (const path of ['/wp-admin/tools.php', '/wp-login.php', '/?wp_customize=on']) {
      const blocked = other.page.waitForEvent('requestfailed', (request) => request.isNavigationRequest());
      await other.goto(path);
      expect((await blocked).failure().errorText, path).toBe('net::ERR_BLOCKED_BY_RESPONSE');
    }
    await other.goto('/');
    await expect(other.frame.locator('#wpadminbar')).toBeVisible();
    expect(await other.tools()).toEqual([]);
    expect(await other.names(/^(?!playground_)/)).toEqual([]);
    expect(await other.call('playground_request', { url: '/wp-json/wp/v2/users/me' })).toMatchObject({ isError: true });
  } finally {
    unlisted.close();
  }
});

test("the hosts are added to core's policy, and another plugin's policy is kept", async ({ wp, page, host }) => {
  const ours = `frame-ancestors 'self' ${host.origin} ${host.crossSite}`;
  await wp.start('admin', '/');
  for (const path of ['wp-login.php', 'wp-admin/tools.php', '?wp_customize=on']) {
    expect(await policies(page, wp.url + path), path).toEqual([ours]);
    expect((await page.request.get(wp.url + path)).headers()['x-frame-options']).toBe('SAMEORIGIN');
  }
  expect(await policies(page, wp.url)).toEqual([]);
  for (const append of ['1', '']) {
    await wp.probe('set', { policy: "object-src 'none'", append });
    expect(await policies(page, `${wp.url}wp-login.php`)).toEqual([ours, "object-src 'none'"]);
  }
  await wp.probe('set', { frames: 'DENY' });
  expect(await policies(page, wp.url)).toEqual([]);
  await wp.probe('set', { frames: 'SAMEORIGIN' });
  expect(await policies(page, wp.url)).toEqual([ours]);
  await wp.goto('/?s=framed');
  expect(await wp.names(/^show/)).toEqual(['show_banner']);
});

test('the login page says that cookies are blocked in a cross-site frame, and only there', async ({
  wp,
  host,
  browser,
}) => {
  const answered = wp.page.waitForResponse(/toolhoist_bootstrap/);
  await wp.start('visitor', '/wp-login.php');
  expect(await (await answered).json()).toMatchObject({ hasCookies: true });
  await expect(wp.frame.locator('#toolhoist-cookies')).toBeHidden();

  const page = await browser.newPage();
  const crossSite = await Embedded.open(page, host.crossSite, wp.url);
  await crossSite.goto('/wp-admin/');
  await expect(crossSite.frame.getByRole('alert')).toContainText('The browser blocks this site’s cookies');
  await expect(crossSite.frame.getByRole('link', { name: 'Open this site in its own tab' })).toBeVisible();
  await crossSite.goto('/');
  expect(await crossSite.call('probe__for-visitors')).toMatchObject({ user: false });
  await page.close();
});

test('the zip installs through the upload form, and allows only the hosts in its field', async ({
  sites,
  host,
  page,
}) => {
  const site = await sites.fresh({ toolhoist: false });
  await page.goto(`${site.url}?probe=reset&user=admin`);
  await page.goto(`${site.url}wp-admin/plugin-install.php?tab=upload`);
  await page.locator('#pluginzip').setInputFiles(ZIP);
  await page.getByRole('button', { name: 'Install Now' }).click();
  await page.getByRole('link', { name: 'Activate Plugin' }).click();
  const row = page.locator('tr.active[data-plugin="toolhoist/toolhoist.php"]');
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  await expect(row).toContainText(`Version ${version}`);

  await row.getByRole('link', { name: 'Settings' }).click();
  await expect(page.getByText('A listed host can act as the logged-in user.')).toBeVisible();
  await expect(page.locator('#toolhoist-guest')).toHaveAttribute('data-hosts', new URL(site.url).origin);
  expect(await policies(page, site.url + SETTINGS)).toEqual([SELF_ONLY]);

  const refused = [
    '*',
    'https://*.example',
    'https://a.example/app',
    'a.example',
    'https://a.example;b',
    '</textarea><i>',
  ];
  const typed = [` ${host.origin.toUpperCase()}/ `, 'https://b.example:443, https://b.example', ...refused];
  await page.getByLabel('Allowed hosts').fill(typed.join('\r\n'));
  await page.getByRole('button', { name: 'Save Changes' }).click();
  await expect(page.locator('.notice-error', { hasText: 'not an origin' })).toContainText(refused);
  const saved = [host.origin, 'https://b.example', ...refused];
  await expect(page.getByLabel('Allowed hosts')).toHaveValue(saved.join('\n'));
  expect(await site.php("return get_option('toolhoist_settings');")).toEqual({
    allowed_hosts: saved,
    editor_tools: false,
  });
  expect(await policies(page, site.url + SETTINGS)).toEqual([
    `frame-ancestors 'self' ${host.origin} https://b.example`,
  ]);

  const wp = await Embedded.open(page, host.origin, site.url);
  await wp.goto('/wp-admin/tools.php');
  expect(await wp.call('probe__write')).toMatchObject({ user: 'admin' });

  const uninstall = "uninstall_plugin('toolhoist/toolhoist.php'); return get_option('toolhoist_settings');";
  expect(await site.php(uninstall)).toBe(false);
});

test('the constant locks the field, and an editor cannot open the settings', async ({ wp, host, page }) => {
  await wp.start('admin', `/${SETTINGS}`);
  await expect(wp.frame.getByLabel('Allowed hosts')).toBeDisabled();
  await expect(wp.frame.getByLabel('Allowed hosts')).toHaveValue(`${host.origin}\n${host.crossSite}`);
  await wp.probe('set', { user: 'editor' });
  expect((await page.request.get(wp.url + SETTINGS)).status()).toBe(403);
});

test("on a network, a site's own administrator cannot list a host", async ({ sites, page }) => {
  const site = await sites.fresh({ examples: false });
  const domain = new URL(site.url).host;
  await installNetwork(site.php, domain);
  await site.php("get_user_by('login', 'editor')->set_role('administrator');");
  const file = join(site.root, 'constants.json');
  const network = { MULTISITE: true, SUBDOMAIN_INSTALL: false, DOMAIN_CURRENT_SITE: domain, PATH_CURRENT_SITE: '/' };
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...network }));

  for (const [user, status] of Object.entries({ editor: 403, admin: 200 })) {
    await page.request.get(`${site.url}?probe=set&user=${user}`);
    expect((await page.request.get(`${site.url}wp-admin/options-general.php`)).status()).toBe(200);
    expect((await page.request.get(site.url + SETTINGS)).status(), user).toBe(status);
  }
});

test('without the Abilities API, tools and requests still work', async ({ sites, host, page }) => {
  const site = await sites.fresh({ allowedHosts: host.origin });
  const settings = join(site.root, 'wp-settings.php');
  const withoutApi = readFileSync(settings, 'utf8').replace("require ABSPATH . WPINC . '/abilities-api.php';", '');
  // The file is a link to the shared copy of WordPress.
  rmSync(settings);
  writeFileSync(settings, withoutApi);
  expect(await site.php("return function_exists('wp_get_abilities');")).toBe(false);

  const wp = await Embedded.open(page, host.origin, site.url);
  await wp.start('editor', '/counters/');
  expect(await wp.names(/__/)).toEqual([]);
  expect(await wp.call('counter_1_add')).toMatchObject({ count: 1 });
  expect((await wp.rest('wp/v2/users/me')).json.slug).toBe('editor');
  expect(await site.log()).toBe('');
});

test('a must-use copy and an ordinary one can both be active', async ({ sites, page }) => {
  const plugins = [fileURLToPath(new URL('../../dist/wordpress/toolhoist', import.meta.url))];
  const site = await sites.fresh({ toolhoist: 'must-use', plugins, examples: false });
  await page.goto(site.url);
  await expect(page.locator('#toolhoist-loader')).toHaveAttribute('data-settings', /mu-plugins\/toolhoist/);
  expect(await site.log()).toBe('');
});
