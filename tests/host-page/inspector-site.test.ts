/** Steering the site from the inspector, and what it says when the site goes wrong. */

import { rmSync } from 'node:fs';
import { expect } from '@playwright/test';
import {
  button,
  field,
  open,
  option,
  page,
  problems,
  region,
  sandbox,
  scratch,
  serveAgain,
  test,
} from './inspector.js';
import { agentCall, scriptPlugin, site, siteTools, steer } from './sandbox.js';

test('the toolbar steers the site and follows it', async () => {
  await expect(page.getByText('This site is temporary')).toBeVisible();
  await expect(button('Native WebMCP')).toBeVisible();

  await field('Address').fill('sample-page');
  await field('Address').press('Enter');
  await expect(field('Address')).toHaveValue('/sample-page/');
  await button('Post').click();
  await expect(button('Post')).toHaveAttribute('aria-current', 'page');
  await button('Back').click();
  await expect(field('Address')).toHaveValue('/sample-page/');
  await button('Forward').click();
  await expect(field('Address')).toHaveValue('/hello-world/');

  await site(page).evaluate("history.pushState(null, '', '?pushed')");
  await expect(field('Address')).toHaveValue('/hello-world/?pushed');
  await Promise.all([page.waitForEvent('framenavigated'), button('Reload').click()]);

  await expect(site(page).locator('#wpadminbar')).toBeVisible();
  await button('Visitor').click();
  await expect(button('Visitor')).toHaveAttribute('aria-pressed', 'true');
  await expect(site(page).locator('body.single:not(.logged-in)')).toBeVisible();
  await button('Dashboard').click();
  await expect(field('Address')).toHaveValue(/^\/wp-login\.php/);
  await button('Administrator').click();
  await expect(option('save_draft')).toContainText('mirrored');

  await field('Address').fill(sandbox.url);
  await field('Address').press('Enter');
  await expect(problems()).toContainText("is outside the sandbox's site");
  await button('Dismiss').press('Enter');
  await expect(problems()).toBeEmpty();
  await expect(problems()).toBeFocused();
});

test('keeping a page with unsaved work keeps its user, and leaving it asks once', async () => {
  await open('/wp-admin/post-new.php');
  await site(page).frameLocator('[name=editor-canvas]').getByLabel('Add title').fill('Kept');
  const asked: string[] = [];
  const answer = (choice: 'accept' | 'dismiss') =>
    page.removeAllListeners('dialog').on('dialog', (dialog) => dialog[choice]().then(() => asked.push(choice)));
  answer('dismiss');
  await button('Visitor').click();
  await expect.poll(() => asked).toHaveLength(1);
  await field('Another role').selectOption('librarian');
  await expect.poll(() => asked).toHaveLength(2);
  await expect(field('Another role')).toHaveValue('');
  await expect(open('/')).rejects.toThrow('The page has unsaved changes, and was kept.');
  await expect(button('Administrator')).toHaveAttribute('aria-pressed', 'true');
  await expect(problems()).toBeEmpty();
  await site(page).getByRole('button', { name: 'Save draft' }).click();
  await expect(site(page).getByRole('button', { name: 'Saved', exact: true })).toBeVisible();

  await site(page).frameLocator('[name=editor-canvas]').getByLabel('Add title').fill('Lost');
  answer('accept');
  await steer(page, 'login', 'librarian', '/');
  await expect(field('Another role')).toHaveValue('librarian');
  expect(asked).toEqual(['dismiss', 'dismiss', 'dismiss', 'accept']);

  await button('Reset site').click();
  await expect(button('Administrator')).toHaveAttribute('aria-pressed', 'true');
  // The site has no frame until its first page opens.
  await expect(field('Address')).toHaveValue('/');
  await expect(site(page).locator('#wpadminbar')).toBeVisible();
  page.removeAllListeners('dialog');
  expect(await steer(page, 'runPhp', "echo count(get_posts('post_status=draft'));")).toBe('0');
});

test('the footer follows the Plugins screen', async () => {
  const footer = page.getByRole('contentinfo');
  await open('/wp-admin/plugins.php');
  await site(page).getByLabel('Deactivate live').click();
  await expect(footer).toContainText(/Lifecycle demo, kit(?!, live)/);
  await site(page).getByLabel('Activate live', { exact: true }).click();
  await expect(footer).toContainText('Lifecycle demo, kit, live');
});

test("JSON and a page that PHP killed are in the timeline, and a page's banner goes with it", async () => {
  for (const path of ['/wp-json/?_fields=name', '/?exit=1', '/?fatal=1']) await open(path);
  await expect(problems()).toContainText(/PHP fatal error on \/\?fatal=1.*no_such_function/);
  await open('/');
  await expect(problems()).toBeEmpty();
  const labels = () => page.locator('.page').evaluateAll((pages) => pages.map(({ ariaLabel }) => ariaLabel));
  await expect
    .poll(labels)
    .toEqual(['/wp-json/?_fields= (JSON)', '/?exit= (not connected)', '/?fatal= (HTTP 500)', '/']);
  await button(/^Findings/).click();
  await expect(region('Findings')).toContainText(/no_such_function.*source: kit\/kit\.php:\d+/s);
  await expect(region('Findings')).toContainText('The page never connected');
});

test('a script that does not parse and an Ability that is left out get the findings of a check', async () => {
  const ability = `add_action('wp_abilities_api_init', fn () => wp_register_ability('live/lost', [
    'label' => 'Lost', 'description' => 'Lost.', 'category' => 'nowhere', 'meta' => ['webmcp' => true, 'show_in_rest' => true],
    'execute_callback' => '__return_true', 'permission_callback' => '__return_true',
  ]));`;
  await button(/^Findings/).click();
  scratch.write('live', scriptPlugin('live', "register('a';", ability));
  const card = (code: string) => region('Findings').locator('.remark', { hasText: code });
  await expect(card('script_failed')).toContainText(/live\/tools\.js could not be parsed.*source: live\/tools\.js:4/s);
  await expect(card('ability_missing')).toContainText(/live\/lost is not a tool.*nowhere.*source: live\/live\.php:6/s);
  await expect(card('page_failed')).toHaveCount(0);
});

test('a change to the folder reloads the plugin, through a fatal error and a rebuild', async () => {
  await open('/');
  await button(/^Findings/).click();
  scratch.write('live', scriptPlugin('live', "register('bad/name').catch(() => {});"));
  await expect(region('Findings')).toContainText('bad/name');
  await expect(page.getByText('Reloaded with the new code of live')).toBeVisible();

  scratch.write('live', scriptPlugin('live', '', 'if ('));
  await expect(problems()).toContainText(/Unclosed '\('.* in wp-content\/plugins\/live\/live\.php on line \d/);

  rmSync(`${scratch.root}/live`, { recursive: true });
  await expect(problems()).toContainText('live could not be read');
  scratch.write('live', { ...scriptPlugin('live', "register('mended');", "require 'inc/a.php';"), 'inc/a.php': '' });
  await expect.poll(() => siteTools(page)).toContain('mended');
  await expect(problems()).toBeEmpty();
  await expect(region('Findings')).not.toContainText('bad/name');

  scratch.write('live/inc/a.php', "<?php add_action('wp_body_open', fn () => print 'From a new folder');");
  await expect(site(page).getByText('From a new folder')).toBeVisible();
  await button(/^Tools/).click();
});

test('PHP that loops can be stopped, and the site and the timeline go on', async () => {
  await open('/');
  await steer(page, 'runPhp', "update_option('blogname', 'Before the loop');");
  await field('Address').fill('/?loop=1');
  await field('Address').press('Enter');
  await expect(problems()).toContainText('PHP has been busy for a while with /?loop=1');
  await button('Stop PHP').click();
  await expect(page.getByText('No page is open')).toBeVisible({ timeout: 30_000 });
  await button('Reload').click();
  await expect(field('Address')).toHaveValue('/');
  await expect(site(page).getByText('Before the loop').first()).toBeVisible();
  await expect(problems()).toBeEmpty();
  await expect(button('/?loop= (PHP stopped)')).toBeVisible();
  await button(/^Findings/).click();
  await expect(region('Findings')).toContainText('PHP did not finish');
  expect(await agentCall(page, 'echo', { after: 1 })).toEqual({ after: 1 });
});

test('a server that is started again brings a notice and its new code', async () => {
  await open('/');
  await sandbox.close();
  await expect(problems()).toContainText('The server has stopped');
  scratch.write('live', scriptPlugin('live', "register('after_restart');"));
  await serveAgain();
  await expect(page.getByText('Reloaded with the new code of live')).toBeVisible();
  expect(await siteTools(page)).toContain('after_restart');
  await expect(problems()).toBeEmpty();
});
