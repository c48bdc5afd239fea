/** `serve --url`, on WordPress under `php -S`. */

import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { inspectSite } from '../../cli/serve-url.js';
import { startWordPress } from '../wordpress/site.js';
import { agentCall, boot } from './sandbox.js';

test('a running site says what it needs, and once it lists the inspector has its tools and its login', async ({
  page,
}) => {
  const site = await startWordPress({ path: '/blog/', examples: ['lifecycle-demo', 'event-drafts'] });
  const inspector = await inspectSite({ url: `${site.url}hello-world/` });
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const option = (name: string) => page.getByRole('option', { name: new RegExp(`^${name} .*mirrored`) });
  const setHosts = (hosts: string) => site.php(`update_option('toolhoist_settings', ['allowed_hosts' => [${hosts}]]);`);
  try {
    const { origin } = new URL(inspector.url);
    expect(inspector.siteUrl).toBe(site.url);
    await boot(page, inspector.url);
    await expect(page.getByRole('alert')).toContainText(
      `does not list this inspector as a hostAdd ${origin} under Settings`,
    );
    await expect(page.getByRole('button', { name: /Reset site|Visitor|Add plugin/ })).toHaveCount(0);

    await setHosts(`'${origin}'`);
    await button('Reload').click();
    await expect(option('show_banner')).toBeVisible();
    await expect(page.getByRole('alert')).toBeEmpty();
    await expect(page.getByLabel('Address')).toHaveValue('/hello-world/');
    expect(await agentCall(page, 'show_banner', { text: 'Real' })).toEqual({ banner: 'Real' });

    await page.request.get(`${site.url}wp-login.php`);
    await page.request.post(`${site.url}wp-login.php`, { form: { log: 'admin', pwd: 'password' }, maxRedirects: 0 });
    await button('Dashboard').click();
    await option('events__create-draft').click();
    await expect(page.getByText(/source: event-drafts\/event-drafts\.php:\d+/)).toBeVisible();

    await site.php("update_option('active_plugins', []);");
    await boot(page, inspector.url);
    await expect(page.getByRole('alert')).toContainText('It needs the Toolhoist plugin');
    await expect(page.getByText('No page is connected')).toBeVisible();
  } finally {
    await Promise.all([inspector.close(), site.close()]);
  }
  await expect(inspectSite({ url: site.url })).rejects.toThrow(`${site.url} could not be opened (ECONNREFUSED).`);
});

test('--url goes with no option of the sandbox, and with no password', async () => {
  const cli = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
  const refusal = (...args: string[]) =>
    promisify(execFile)(process.execPath, [cli, 'serve', ...args]).catch(({ stderr }) => stderr);
  expect(await refusal('--url', 'http://localhost/', '--php', '8.2')).toContain('--php goes with the sandbox');
  expect(await refusal('--url', 'http://me:word@localhost/')).toMatch(/^toolhoist: Leave the name and password out/);
});
