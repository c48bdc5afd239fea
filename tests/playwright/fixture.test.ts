import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { strFromU8, unzipSync } from 'fflate';
import { example, file, fromRoot } from '../check/command.js';
import { snippet } from '../support/snippets.js';
import { Origin } from '../support/web.js';
import { runSuite } from './project.js';

test.describe.configure({ timeout: 240_000 });

test("the example's tests and the manual's pass side by side, each on a fresh site", async () => {
  cpSync(fromRoot('examples/library'), test.info().outputPath(), { recursive: true });
  file('tests/manual.spec.ts', snippet('docs/playwright.md', 'a librarian adds'));
  // Whichever worker takes it has run a test that changed its site.
  const fresh = `test('fresh', async ({ site }) => {
    expect(await site.php('echo wp_count_posts("book")->publish, count(get_posts("post_type=book&meta_key=_borrower"));')).toBe('20');
    expect((await site.request('/wp-json/')).headers['content-type']).toBe('application/json; charset=UTF-8');
  });`;
  file('tests/z.spec.ts', `import { expect, test } from 'toolhoist/playwright';\n${fresh}`);
  const results = await runSuite(2);
  expect(results.map(({ status, error }) => error?.message ?? status)).toEqual(Array(4).fill('passed'));
  expect(new Set(results.map(({ parallelIndex }) => parallelIndex)).size).toBe(2);
  expect(readFileSync(fromRoot('examples/library/playwright.config.ts'), 'utf8')).toContain(
    snippet('docs/playwright.md', 'defineConfig').match(/use: .*/)?.[0],
  );
});

test('tests share a running sandbox, and nothing that one of them did to it or to its page', async () => {
  file(
    'playwright.config.ts',
    `export default { use: { toolhoist: { plugins: ['${example('counter')}'] }, screenshot: 'on', trace: { mode: 'on', screenshots: false, snapshots: false } } };`,
  );
  file(
    'a.spec.ts',
    `import { expect, test } from 'toolhoist/playwright';
    let lastUrl;
    // Each start of the sandbox has another address.
    async function expectFresh(site, { isShared }) {
      expect(site.url === lastUrl).toBe(isShared);
      lastUrl = site.url;
      expect(await site.php('echo get_option("left", "none"), get_current_user_id(), (int) function_exists("left");')).toBe('none00');
      expect(await site.frame.evaluate(async () => [
        window.left, localStorage.left, sessionStorage.left, document.cookie, (await caches.has('left')) || '',
        (await indexedDB.databases()).find(({ name }) => name === 'left'),
      ].join(''))).toBe('');
      expect(site.tools).toEqual([]);
      expect((await site.timeline()).filter(({ tool }) => tool)).toEqual([]);
      expect(JSON.stringify(await site.call('playground_list_site_tools'))).not.toContain('counter_');
    }
    test('leaves things behind', async ({ site }) => {
      await expectFresh(site, { isShared: false });
      await site.php('update_option("left", 1); file_put_contents(WPMU_PLUGIN_DIR . "/left.php", "<?php function left() {}");');
      await site.login('editor', '/counters/');
      await site.call('counter_1_add', { amount: 2 });
      await site.frame.locator('[data-counter=Apples] button').first().click();
      await expect(site.frame.locator('[data-counter=Apples]')).toContainText('3');
      await site.frame.evaluate(async () => {
        localStorage.left = sessionStorage.left = document.cookie = 'left=1; path=/';
        await caches.open('left');
        await new Promise((resolve) => { indexedDB.open('left').onsuccess = resolve; });
      });
    });
    test('changes its page', async ({ site, page }) => {
      await expectFresh(site, { isShared: true });
      expect(site.frame.page()).toBe(page);
      await page.addInitScript('window.left = 1');
    });
    test('changes its context', async ({ site, context }) => {
      await expectFresh(site, { isShared: false });
      await context.addInitScript('window.left = 1');
    });
    test('reaches its page from a locator', async ({ site }) => {
      await expectFresh(site, { isShared: false });
      await site.frame.locator('body').page().addInitScript('window.left = 1');
    });
    test('follows', ({ site }) => expectFresh(site, { isShared: false }));
    test.describe(() => {
      test.use({ locale: 'de-CH' });
      test('has other options', async ({ site }) => {
        await expectFresh(site, { isShared: false });
        expect(await site.frame.evaluate('navigator.language')).toBe('de-CH');
      });
      test('fails', async ({ site }) => {
        test.fail();
        await expectFresh(site, { isShared: true });
        throw new Error('As planned.');
      });
    });`,
  );
  const results = await runSuite(1);
  const outcomes = results.map(({ status, error }) => error?.message ?? status);
  expect(outcomes).toEqual([...Array(6).fill('passed'), 'Error: As planned.']);
  const { path } = results[6].attachments.find(({ name }) => name === 'trace');
  const traced = Object.entries(unzipSync(readFileSync(path))).filter(([name]) => name.endsWith('.trace'));
  expect(traced.map(([, bytes]) => strFromU8(bytes)).join()).toContain('"method":"evaluateExpression"');
  expect(results[6].attachments.filter(({ name }) => name === 'screenshot')).toHaveLength(1);
});

test('on a running site the matchers wait, say why they fail, and a failure has the timeline attached', async () => {
  const site = await Origin.start('localhost');
  const late =
    "document.modelContext.registerTool({ name: 'late', description: 'A tool.', execute() { throw new Error('No.'); } })";
  site.serve(`<script>setTimeout(() => ${late}, 700)</script>`, { path: '/' });
  site.route((_, response) => response.writeHead(500).end('Down'), '/down');
  file(
    'playwright.config.ts',
    `export default { expect: { timeout: 2500 }, use: { toolhoist: { url: '${site.url}/' } } };`,
  );
  const bodies = [
    "await expect(site).toHaveTool('la*'); await expect(site).not.toHaveTool('other')",
    "await expect(site).not.toHaveTool('late')",
    "await site.call('late', { password: 'TypedInput' })",
    "await site.goto('/down')",
  ];
  const tests = bodies.map((body, number) => `test('${number}', async ({ site }) => { ${body}; });`);
  file('a.spec.ts', ["import { expect, test } from 'toolhoist/playwright';", ...tests].join('\n'));
  const results = await runSuite(1).finally(() => site.close());
  expect(results.map(({ error }) => error?.message.split('\n').at(-1))).toEqual([
    undefined,
    'late should be absent, but an agent can call it.',
    'ToolError: late failed: No.',
    'Error: The page answered with HTTP status 500.',
  ]);
  const attached = ({ attachments }) => attachments.find(({ name }) => name === 'toolhoist-timeline.json');
  expect(attached(results[0])).toBeUndefined();
  const timeline = atob(attached(results[2]).body);
  expect(JSON.parse(timeline).timeline.at(-1)).toMatchObject({ type: 'call', tool: 'late', error: 'tool_error' });
  expect(timeline).not.toContain('TypedInput');
});
