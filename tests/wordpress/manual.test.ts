import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { snippet } from '../support/snippets.js';
import { expect, failure, PROBE, test } from './fixtures.js';
import { Embedded } from './host.js';

const PLUGIN = 'docs/wordpress-plugin.md';
const ABILITIES = 'docs/abilities.md';
const KIT = 'docs/site-kit.md';

test("the manual's snippets work together as one plugin, under its own CSP", async ({ sites, host, page }, info) => {
  const folder = info.outputPath('manual');
  await mkdir(folder, { recursive: true });
  const php = [
    '<?php /* Plugin Name: Manual */',
    snippet(PLUGIN, 'define('),
    snippet(PLUGIN, "'toolhoist_allowed_hosts'").replace('http://localhost:5173', host.origin),
    snippet(PLUGIN, 'random_bytes'),
    snippet(ABILITIES, 'wp_register_ability'),
    snippet(ABILITIES, 'toolhoist_ability_webmcp'),
    snippet(KIT, 'wp_enqueue_script_module'),
    `add_action('admin_enqueue_scripts', function () {
      wp_enqueue_script('wp-data');
      wp_enqueue_script('wp-i18n');
      wp_enqueue_script_module('selection', plugins_url('selection.js', __FILE__), ['@wordpress/abilities']);
    });`,
  ];
  await writeFile(join(folder, 'manual.php'), php.join('\n'));
  await writeFile(join(folder, 'selection.js'), snippet(ABILITIES, 'registerAbilityCategory'));
  const scripts = ['registerComponent(', "from 'zod'", 'showCount'].map((marker, index) => {
    const stdin = {
      contents: snippet(KIT, marker),
      loader: 'ts',
      resolveDir: fileURLToPath(new URL('.', import.meta.url)),
    };
    buildSync({
      stdin,
      outfile: join(folder, `${index}.js`),
      bundle: true,
      format: 'esm',
      external: ['toolhoist/site-kit'],
    });
    return `import './${index}.js';`;
  });
  await writeFile(join(folder, 'panels.js'), scripts.join('\n'));

  const site = await sites.fresh({ plugins: [PROBE, folder] });
  const content = '<details><summary>One</summary>First</details><details><summary>Two</summary>Second</details>';
  await site.php(
    `wp_insert_post(['post_status' => 'publish', 'post_title' => 'Panels', 'post_content' => '${content}']);`,
  );
  const wp = await Embedded.open(page, host.origin, site.url);
  await wp.start('admin', '/panels/');

  expect((await page.request.get(site.url)).headers()['content-security-policy']).toMatch(/^script-src 'nonce-/);
  const hosts = `${new URL(site.url).origin} https://app.example https://staging.app.example ${host.origin}`;
  await expect(wp.frame.locator('#toolhoist-guest')).toHaveAttribute('data-hosts', hosts);
  await expect
    .poll(() => wp.names(/^(panel|set_|shop|core)/))
    .toEqual(['panel_1_open', 'panel_2_open', 'set_zoom', 'shop__count-posts']);
  expect(await wp.call('panel_2_open')).toMatch(/^Two\s+Second$/);

  const zoom = (await wp.tools()).find(({ name }) => name === 'set_zoom');
  expect(zoom.inputSchema.properties.percent).toEqual({ type: 'integer', minimum: 50, maximum: 200, default: 100 });
  expect(await wp.call('set_zoom')).toEqual({ percent: 100 });
  expect(await wp.call('set_zoom', { percent: 5 })).toMatchObject(
    failure({ message: /percent: Too small/, details: { code: 'invalid_input' } }),
  );

  await expect.poll(() => wp.frame.title()).toBe('Posts: 5');
  await wp.rest('wp/v2/posts', { method: 'POST', body: { title: 'Another', status: 'publish' } });
  expect(await wp.call('shop__count-posts')).toBe(6);
  expect(await wp.frame.title()).toBe('Posts: 6');

  await wp.goto('/wp-admin/tools.php');
  expect(await wp.call('core__get-site-info')).toMatchObject({ name: 'Test site' });
  expect(await wp.call('shop__read-selection')).toEqual({ text: '' });
  const refused = await wp.call('events__create-draft', { title: 'Leap', date: '2027-02-30' });
  expect(refused.error).toEqual(JSON.parse(snippet(ABILITIES, 'events_invalid_date')));
  expect(await site.log()).toBe('');
});
