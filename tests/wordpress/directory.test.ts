// What wordpress.org asks of a plugin, as far as it can be checked without its own tool.

import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from './fixtures.js';

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url));
const headersOf = (text: string) =>
  Object.fromEntries([...text.matchAll(/^(?: \* )?([A-Z][\w ]+): (.+)$/gm)].map(([, name, value]) => [name, value]));

test("the directory's zip has a readme that agrees with the plugin, its source, and no Update URI", async ({
  sites,
}) => {
  const files = unzipSync(read('target/wordpress-org/toolhoist.zip'));
  const [plugin, readme] = ['toolhoist.php', 'readme.txt'].map((name) => strFromU8(files[`toolhoist/${name}`]));
  const headers = headersOf(plugin);
  const release = await (await sites.server()).php("return $GLOBALS['wp_version'];");
  expect(headers).toMatchObject({ 'Text Domain': 'toolhoist', Version: JSON.parse(`${read('package.json')}`).version });
  expect(headersOf(readme)).toMatchObject({
    'Stable tag': headers.Version,
    'Tested up to': /^\d+\.\d+/.exec(release)[0],
    ...Object.fromEntries(['Requires at least', 'Requires PHP', 'License'].map((name) => [name, headers[name]])),
  });
  expect(readme).toContain(`=== ${headers['Plugin Name']} ===`);
  expect(readme.split('\n\n')[1].length).toBeLessThanOrEqual(150);
  expect(Object.keys(files)).toContain('toolhoist/source/wordpress/src/client/index.ts');

  // Two more things that Plugin Check reports as errors.
  for (const name of Object.keys(files).filter((name) => name.endsWith('.php'))) {
    expect(strFromU8(files[name]), name).not.toMatch(/https?:\/\/(localhost|127\.0\.0\.1)/);
    expect(strFromU8(files[name]), name).toMatch(/defined\( '(ABSPATH|WP_UNINSTALL_PLUGIN)' \)/);
  }

  expect(headers).not.toHaveProperty('Update URI');
  const installed = unzipSync(read('dist/toolhoist-wordpress.zip'))['toolhoist/toolhoist.php'];
  expect(headersOf(strFromU8(installed))['Update URI']).toBe('false');
});

test('every word that the plugin shows to people can be translated', async ({ wp }) => {
  await wp.start('admin', '/wp-admin/options-general.php?page=toolhoist', { translated: '1' });
  const shown = await wp.frame.locator('.wrap').innerText();
  expect(shown.replace(/http\S+|wp-content[^)]+|[¤()\s]/g, '')).toBe('Toolhoist');
  await wp.start('visitor', '/wp-login.php', { translated: '1' });
  await expect(wp.frame.locator('#toolhoist-cookies')).toHaveText(/^[¤ ]+$/);
});
