import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { snippet } from '../support/snippets.js';
import { check, type Edit, edited, example, file, fromRoot, report, scenario } from './command.js';

test.describe.configure({ timeout: 180_000, mode: 'parallel' });

const FAULTY = fromRoot('fixtures/faulty-plugin');
const AXE = createRequire(import.meta.url).resolve('axe-core');

test('the tour catches each planted fault by name, in every report', async ({ page }) => {
  const [html, junit] = ['out/report.html', 'out/report.xml'].map((name) => test.info().outputPath(name));
  const result = await report(['--plugin', FAULTY, '--html', html, '--junit', junit]);
  const abilities = ['not-in-rest', 'misspelt-option', 'unknown-category', 'under_score'];
  expect(result.found, result.text).toEqual([
    ...abilities.map((name) => `ability_missing faulty__${name}`),
    'ability_not_offered faulty__for-nobody',
    'script_failed',
    'top_level_only never_framed',
    'tool_removed old_style',
    'rejected_registration shop/list-products',
    'rejected_registration handler_not_execute',
    'reserved_name playground_execute_php',
    'name_taken count_orders',
    'too_large huge_description',
    'form_tool subscribe_form',
    'name_collision cart.add,cart-add',
    'invalid_schema bad_schema',
    'page_error',
    'php_warning',
    'unportable_name cart.add',
    'unportable_schema either_or',
    'hidden_characters whispers',
    'repaired_schema php_schema',
    'legacy_api',
    'legacy_api',
    expect.stringMatching(/^over_budget (report_\d+,)+report_12$/),
    'late_registration arrives_late',
    'flapping_registration comes_and_goes',
    'front_end_only site_help',
    'shadowed site_help',
  ]);
  expect(result).toMatchObject({ code: 1, verdict: 'failed', nativeWebmcp: true, failures: [] });
  expect(result.timeline.filter(({ type }) => type === 'call')).toEqual([]);
  expect(result.text).toMatch(/^site_help +● +● +● +· +● +● +● +· +·$/m);
  for (const { code, sources } of result.findings.filter(
    ({ message }) => !message.includes('navigator.modelContext'),
  )) {
    const line = code === 'script_failed' ? null : expect.any(Number);
    expect(sources[0], code).toMatchObject({ plugin: 'faulty-plugin', line });
  }

  await page.goto(pathToFileURL(html).href);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Failed');
  await expect(page.getByRole('article')).toHaveCount(result.found.length);
  const flapping = page.locator('.lane', { hasText: 'comes_and_goes' });
  await expect(flapping.locator('.bar')).toHaveCount(10);
  await expect(page.getByRole('article').filter({ hasText: 'over_budget' })).toContainText(
    /13 tools take 6\d.* 48 KiB/,
  );
  await expect(page.getByRole('article').filter({ hasText: 'too_large' })).toContainText(/\d{3}.* 256 KiB/);
  await page.setViewportSize({ width: 390, height: 800 });
  for (const name of ['Tools by page', 'Timeline']) {
    const view = page.getByRole('group', { name });
    const label = view.getByText('report_2', { exact: true });
    await label.scrollIntoViewIfNeeded();
    expect(await view.evaluate((view) => (view.scrollLeft = 9999) && view.scrollLeft)).toBeGreaterThan(300);
    await expect(label).toBeInViewport({ ratio: 0.9 });
  }
  await page.evaluate(readFileSync(AXE, 'utf8'));
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await page.evaluate('axe.run({ preload: false }).then(({ violations }) => violations)')).toEqual([]);
  }
  const failures = await page.evaluate(
    (xml) => {
      const document = new DOMParser().parseFromString(xml, 'text/xml');
      return [document.documentElement.getAttribute('failures'), document.querySelectorAll('failure').length];
    },
    readFileSync(junit, 'utf8'),
  );
  expect(failures).toEqual(['16', 16]);
});

test("following each error's remedy clears it, and the tools arrive", async () => {
  const remedies: Edit[] = [
    ['abilities.php', "'show_in_rest' => false", "'show_in_rest' => true"],
    ['abilities.php', "'visitor' ", "'visitors' "],
    ['abilities.php', "'shop'", "'site'"],
    ['abilities.php', 'under_score', 'under-score'],
    ['abilities.php', "'manage_option'", "'manage_options'"],
    ['rival.js', 'window.top === window.self', 'document.modelContext'],
    ['rival.js', /Reflect.*?\[(.*?)\],\s*\}\);/s, 'document.modelContext.registerTool($1);'],
    ['descriptors.js', 'shop/list-products', 'shop_list-products'],
    ['descriptors.js', 'execute: undefined, handler:', 'execute:'],
    ['descriptors.js', "register('playground_execute_php')", "register('execute_php')"],
    ['framed.js', "'count_orders'", "'count_comments'"],
    ['descriptors.js', "orders: '3'", 'orders: 3'],
    ['descriptors.js', '50_000', '50'],
    ['faulty-plugin.php', '"subscribe_form"', '"subscribe_form" tooldescription="Subscribes."'],
    ['descriptors.js', "'cart.add'", "'cart_put'"],
    ['descriptors.js', ', required: true } }', " } }, required: ['id']"],
  ];
  file('faulty-plugin/build/index.js', '// Built.');
  const plugin = ['--plugin', edited(FAULTY, remedies)];
  const called = await report([scenario({ call: 'count_orders' }), ...plugin]);
  expect(called.code, called.text).toBe(0);
  const result = await report(plugin);
  expect(result.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  const arrived = result.pages.flatMap(({ tools }) => Object.keys(tools).filter((name) => tools[name] === 'mirrored'));
  const mended = `faulty__not-in-rest faulty__misspelt-option faulty__unknown-category faulty__under-score faulty__for-nobody
    never_framed old_style rival shop_list-products handler_not_execute execute_php count_comments huge_description cart_put
    subscribe_form`;
  expect(arrived).toEqual(expect.arrayContaining(mended.split(/\s+/)));
  expect(result.code).toBe(0);
});

test('the tour finds the tools of a hidden admin page, a taxonomy, a shortcode, a block, and a page behind a welcome', async () => {
  const plugin = `<?php /* Plugin Name: Corners */
    function offer($name) {
      wp_print_inline_script_tag("document.modelContext.registerTool({ name: '$name', description: 'A tool.', execute() {} })");
    }
    add_action('admin_menu', fn () => add_submenu_page('options.php', 'Wizard', '', 'read', 'wizard', fn () => offer('in_wizard')));
    add_action('init', function () {
      register_taxonomy('genre', 'post', ['public' => true]);
      $later = fn ($name) => fn () => add_action('wp_footer', fn () => offer($name)) ? 'Here' : '';
      register_block_type('corners/block', ['render_callback' => $later('in_block')]);
      if (!is_admin()) add_shortcode('corner', $later('in_shortcode'));
    });
    register_activation_hook(__FILE__, fn () => add_option('is_new', 1));
    add_action('load-index.php', fn () => delete_option('is_new') && exit(wp_redirect('admin.php?page=wizard')));
    add_action('admin_footer-index.php', fn () => offer('in_dashboard'));
    add_action('genre_add_form', fn () => offer('in_terms'));
    add_action('genre_edit_form', fn () => offer('in_term_editor'));
    add_action('wp_footer', fn () => is_tax('genre') && offer('in_term_archive'));`;
  const result = await report(['--plugin', file('corners.php', plugin)], { TOOLHOIST_USER: 'editor' });
  const seen = result.pages.flatMap(({ name, role, tools }) =>
    Object.keys(tools).map((tool) => `${role ?? 'visitor'} ${name}: ${tool}`),
  );
  const open = ['[corner]: in_shortcode', 'corners/block block: in_block', 'genre archive: in_term_archive'];
  const closed = [
    'Dashboard: in_dashboard',
    'genre list: in_terms',
    'genre editor: in_term_editor',
    'wizard: in_wizard',
  ];
  const expected = [...open.map((page) => `visitor ${page}`), ...[...open, ...closed].map((page) => `editor ${page}`)];
  expect(seen.sort(), result.text).toEqual(expected.sort());
  expect(result).toMatchObject({ code: 0, found: [] });
});

test('the example plugins pass the tour clean, their own pages included', async () => {
  const { code, stdout } = await check(['--plugin', ...['counter', 'event-drafts', 'search-blocks'].map(example)]);
  expect(stdout).toMatch(/^Passed: no findings\. \d+ tools on \d+ pages/m);
  expect(stdout).toMatch(/^counter_2_add .*●/m);
  expect(stdout).toMatch(/^events__create-draft[ ·]+● +●/m);
  expect(code).toBe(0);
});

test("the manual's scenario passes, and so does each step of the lifecycle's, whose impostor is caught", async () => {
  const [examples, lifecycle] = ['examples', 'lifecycle'].map((name) =>
    JSON.parse(readFileSync(fromRoot(`fixtures/scenarios/${name}.json`), 'utf8')),
  );
  expect(JSON.parse(snippet('docs/scenarios.md', '"steps"'))).toEqual(examples);
  const plugins = ['counter', 'event-drafts', 'lifecycle-demo'].flatMap((name) => ['--plugin', example(name)]);
  const result = await report([...plugins, scenario(...examples.steps, ...lifecycle.steps), '--timeout', '20']);
  expect(result.failures).toEqual([]);
  expect(result.steps.filter(({ status }) => status === 'passed')).toHaveLength(22);
  const errors = result.findings.filter(({ severity }) => severity === 'error');
  expect(errors).toMatchObject([{ code: 'reserved_name', tools: ['playground_execute_php'] }]);
  expect(result.code).toBe(1);
});

test('a page that nobody sees still gets its animation frames, and learns what is in view', async () => {
  const plugin = `<?php /* Plugin Name: Shown */ add_action('wp_body_open', function () { ?><p id="shown">Here</p><script>
    const offer = (name) => document.modelContext.registerTool({ name, description: 'A tool.', execute() {} });
    const afterFrames = (left) => (left ? requestAnimationFrame(() => afterFrames(left - 1)) : offer('after_frames'));
    addEventListener('load', () => {
      afterFrames(2);
      new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && offer('in_view')).observe(shown);
    });
  </script><?php });`;
  // The map makes the step wait until the page has settled, and no longer, as the tour does.
  const args = [scenario({ goto: '/' }), '--plugin', file('shown.php', plugin), '--write-map', 'tools.json'];
  const { pages } = await report(args);
  expect(pages.map(({ tools }) => Object.keys(tools).sort())).toEqual([['after_frames', 'in_view']]);
});

test('the block editor, which has a process of its own, gets more than a frame a second', async () => {
  const plugin = `<?php /* Plugin Name: Frames */ add_action('admin_footer', function () { ?><script>
    const offer = () => document.modelContext.registerTool({ name: 'after_frames', description: 'A tool.', execute() {} });
    const afterFrames = (left) => (left ? requestAnimationFrame(() => afterFrames(left - 1)) : offer());
    addEventListener('load', () => afterFrames(40));
  </script><?php });`;
  const steps = scenario(
    { login: true },
    { goto: '/wp-admin/post-new.php' },
    { expect: { present: ['after_frames'] } },
  );
  const { failures, steps: taken } = await report([steps, '--plugin', file('frames.php', plugin), '--timeout', '15']);
  expect([failures, taken.length]).toEqual([[], 3]);
});

test('a late request is waited for, however long PHP takes over the next page @long', async () => {
  // No wrapped timer tells of this request, so the page looks quiet until it is made.
  const plugin = `<?php /* Plugin Name: Slow */
    add_action('init', fn () => isset($_GET['slow']) && sleep(7));
    add_action('wp_footer', function () { ?><script>
      const offer = () => document.modelContext.registerTool({ name: 'late', description: 'A tool.', execute() {} });
      addEventListener('load', () => (AbortSignal.timeout(90).onabort = () => fetch('?feed=rss2').then(offer)));
    </script><?php });`;
  const steps = scenario({ goto: '/' }, { expect: { absent: ['late'] } }, { goto: '/?slow' });
  const { failures } = await report([steps, '--plugin', file('slow.php', plugin)]);
  expect(failures).toEqual(['late should be absent, but an agent can call it.']);
});

test('a result that breaks its outputSchema, and a PHP fatal error after the head, are errors, and a call may log in', async () => {
  const fatal = "<?php /* Plugin Name: Fatal */ add_action('wp_footer', fn () => is_search() && no_such_function());";
  const form = { 'Content-Type': 'application/x-www-form-urlencoded' };
  const logIn = { url: '/wp-login.php', method: 'POST', headers: form, body: 'log=admin&pwd=password' };
  const steps = scenario({ call: 'count_orders' }, { call: 'playground_request', input: logIn }, { goto: '/?s=a' });
  const result = await report([steps, '--plugin', FAULTY, file('fatal.php', fatal)]);
  expect(result.found, result.text).toContain('result_mismatch count_orders');
  expect(result.text).toContain('at /orders, want integer, but got string');
  expect(result.text).toMatch(/error page_failed\n {2}PHP fatal error: .*no_such_function/);
  expect(result.pages.map(({ role }) => role)).toEqual([null, 'administrator']);
});

test('the tour gets through wizards, a download, a frame buster and headers against framing', async () => {
  const plugin = `<?php /* Plugin Name: Unruly */
    function offer($name) {
      echo "<script>document.modelContext.registerTool({ name: '$name', description: 'A tool.', execute() {} })</script>";
    }
    add_action('admin_menu', function () {
      $loading = fn ($slug, $print) =>
        add_action('load-' . add_menu_page('', '', 'read', $slug, '__return_null'), function () use ($print) { $print(); exit; });
      add_menu_page('', '', 'read', 'buster', fn () => offer('in_buster') . print('<script>top.location = location</script>'));
      $loading('export', fn () => header('Content-Disposition: attachment'));
      $loading('wizard', fn () => (print '<head>') . do_action('admin_print_scripts') . offer('in_wizard'));
      $loading('plain', fn () => print('<h1>No tools</h1>'));
      $loading('cut_off', fn () => offer('in_cut_off'));
    });
    add_action('send_headers', fn () => header(is_search() ? "Content-Security-Policy: img-src *; frame-ancestors 'none'" : 'X-Frame-Options: DENY'));
    add_action('wp_footer', fn () => offer('in_front'));`;
  const result = await report(['--plugin', file('unruly.php', plugin)], { TOOLHOIST_USER: 'subscriber' });
  const steps = result.steps.map(({ title, status }) => `${title.split(',')[0]} ${status}`);
  const ends = ['buster passed', 'export skipped', 'wizard passed', 'plain skipped', 'cut_off failed'];
  expect(steps.slice(-5), result.text).toEqual(ends);
  const pagesOf = (tool: string) => result.pages.filter(({ tools }) => tools[tool] === 'mirrored').length;
  expect(['in_front', 'in_buster', 'in_wizard'].map(pagesOf)).toEqual([6, 1, 1]);
  expect(result.found).toEqual(['page_failed in_cut_off', 'not_visited', 'front_end_only in_front']);
});
