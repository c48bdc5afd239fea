import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, PROBE, test } from './fixtures.js';
import { Embedded } from './host.js';

const MISTAKES = fileURLToPath(new URL('mistakes', import.meta.url));
const FILE = 'wp-content/plugins/mistakes/mistakes.php';
const REPORT = 'wp-admin/admin-ajax.php?action=toolhoist_abilities';

/** An Ability, its code, and what its cause and remedy must say. */
const PROBLEMS: [string, string, RegExp][] = [
  ['no-rest', 'not_in_rest', /Set meta.show_in_rest to true/],
  ['mixed', 'unknown_option', /not: visitor\. Rename it to visitors/],
  ['bad-where', 'invalid_option', /where cannot be "frontend"\. List only “front” and “admin”/],
  ['yes', 'invalid_option', /cannot be "yes"/],
  ['camel', 'misplaced_opt_in', /meta.webMCP/],
  ['under_score', 'invalid_name', /digits and dashes/],
  ['category', 'unknown_category', /“shop”.*wp_register_ability_category/],
  ['no-callback', 'invalid_arguments', /valid `execute_callback`/],
  ['twice', 'duplicate_name', /another Ability has that name/],
  ['filtered', 'filtered_out', /toolhoist_ability_webmcp/],
  ['removed', 'unregistered', /wp_unregister_ability/],
  ['on-load', 'wrong_hook', /outside any action.*on the action wp_abilities_api_init/],
  ['on-init', 'wrong_hook', /registered on init,/],
  ['on-rest', 'wrong_hook', /registered on rest_api_init,/],
  ['on-menu', 'wrong_hook', /registered on admin_menu,/],
  ['old-hook', 'wrong_hook', /registered on abilities_api_init,/],
  ['late', 'wrong_hook', /after that action had fired/],
];

test('every Ability that tried to be a tool is accounted for, to administrators only', async ({
  sites,
  host,
  page,
}) => {
  const site = await sites.fresh({ plugins: [PROBE, MISTAKES], examples: false, allowedHosts: host.origin });
  const source = readFileSync(join(site.root, FILE), 'utf8');
  const origin = (name: string) => {
    const line = source.split('\n').findLastIndex((line) => line.includes(`wp_register_ability( 'm/${name}'`)) + 1;
    return { plugin: 'mistakes', file: FILE, line };
  };
  const report = async () => (await (await page.request.get(site.url + REPORT)).json()).abilities;
  const wp = await Embedded.open(page, host.origin, site.url);
  await wp.start('admin', '/wp-admin/tools.php', { none: '1' });

  const entries = await report();
  const left = entries.filter(({ problem }) => problem);
  expect(left.map(({ name }) => name).sort()).toEqual(PROBLEMS.map(([name]) => `m/${name}`).sort());
  for (const [name, code, words] of PROBLEMS) {
    const entry = left.find((entry) => entry.name === `m/${name}`);
    expect(entry, name).toMatchObject({ origin: origin(name), offer: null, problem: { code } });
    expect(`${entry.problem.cause} ${entry.problem.remedy}`).toMatch(words);
  }
  const offers = Object.fromEntries(entries.filter(({ offer }) => offer).map(({ tool, offer }) => [tool, offer]));
  const usual = { where: ['front', 'admin'], visitors: false, capability: null };
  expect(offers).toEqual({
    m__sound: { ...usual, capability: 'edit_posts' },
    'm__for-admin': { ...usual, where: ['admin'] },
    'm__for-visitor': { ...usual, where: ['front'], visitors: true },
    'm__for-both': { ...usual, visitors: true },
    m__twice: usual,
    'm__every-hook': usual,
  });
  expect(entries[0]).toMatchObject({ name: 'm/sound', origin: origin('sound'), problem: null });
  expect(await wp.names(/^m__for/)).toEqual(['m__for-admin', 'm__for-both']);

  await wp.goto('/wp-admin/options-general.php?page=toolhoist');
  await expect(wp.frame.locator('.notice-error:visible')).toHaveCount(PROBLEMS.length - 1);
  await expect(wp.frame.getByText(`${FILE}:${origin('category').line}`)).toBeVisible();

  writeFileSync(join(site.root, FILE), source.replace(/^add_action\( 'admin_menu'.*/m, ''));
  expect((await report()).map(({ name }) => name)).not.toContain('m/on-menu');

  for (const [user, status] of Object.entries({ editor: 403, visitor: 400 })) {
    await wp.start(user, '/', { none: '1' });
    const refused = await page.request.get(site.url + REPORT);
    const bootstrap = await page.request.post(`${site.url}wp-admin/admin-ajax.php?action=toolhoist_bootstrap`);
    expect(refused.status()).toBe(status);
    expect((await refused.text()) + (await bootstrap.text())).not.toMatch(/mistakes|no-rest|category/);
  }
  expect(await wp.names(/^m__/)).toEqual(['m__for-both', 'm__for-visitor']);
});

test('the report names plugins and files in the browser too', async ({ sites }) => {
  const wp = await sites.sandbox();
  await wp.start('admin', '/');
  const { abilities } = JSON.parse((await wp.call('playground_request', { url: `/${REPORT}` })).text);
  expect(abilities.find(({ name }) => name === 'probe/no-rest')).toMatchObject({
    origin: { plugin: 'probe', file: 'wp-content/plugins/probe/abilities.php' },
    problem: { code: 'not_in_rest' },
  });
});
