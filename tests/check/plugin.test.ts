import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { snippet } from '../support/snippets.js';
import { check, example, file, fromRoot, report, scenario } from './command.js';

test.describe.configure({ timeout: 180_000 });

const FAULTY = fromRoot('fixtures/faulty-plugin');
const AXE = createRequire(import.meta.url).resolve('axe-core');

test('the tour catches each planted fault by name, in every report', async ({ page }) => {
  const [html, junit] = ['out/report.html', 'out/report.xml'].map((name) => test.info().outputPath(name));
  const result = await report(['--plugin', FAULTY, '--html', html, '--junit', junit]);
  expect(result.found, result.text).toEqual([
    'rejected_registration shop/list-products',
    'rejected_registration handler_not_execute',
    'reserved_name playground_execute_php',
    'name_taken site_help',
    'too_large huge_description',
    'name_collision cart.add,cart-add',
    'invalid_schema bad_schema',
    'page_error',
    'repaired_schema php_schema',
    'legacy_api',
    'legacy_api',
    'form_tool subscribe_form',
    'over_budget report_9,report_10,report_11,report_12',
    'late_registration arrives_late',
    'flapping_registration comes_and_goes',
    'front_end_only site_help',
  ]);
  expect(result).toMatchObject({ code: 1, verdict: 'failed', nativeWebmcp: true, failures: [] });
  expect(result.timeline.filter(({ type }) => type === 'call')).toEqual([]);
  expect(result.text).toMatch(/^site_help +● +● +● +· +● +● +● +· +·$/m);
  expect(result.text).toMatch(/faulty-plugin\/descriptors\.js:\d+/);

  await page.goto(pathToFileURL(html).href);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Failed');
  await expect(page.getByRole('article')).toHaveCount(result.found.length);
  const flapping = page.locator('.lane', { hasText: 'comes_and_goes' });
  await expect(flapping.locator('.bar')).toHaveCount(10);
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
  expect(failures).toEqual(['7', 7]);
});

test('the example plugins pass the tour clean, their own pages included', async () => {
  const { code, stdout } = await check(['--plugin', ...['counter', 'event-drafts', 'search-blocks'].map(example)]);
  expect(stdout).toMatch(/^Passed: no findings\. \d+ tools on 11 pages/m);
  expect(stdout).toMatch(/^counter_2_add .*●/m);
  expect(stdout).toMatch(/^events__create-draft[ ·]+● +●$/m);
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

test('a result that breaks its outputSchema, and a PHP fatal error after the head, are errors', async () => {
  const fatal = "<?php /* Plugin Name: Fatal */ add_action('wp_footer', fn () => is_search() && no_such_function());";
  const steps = scenario({ call: 'count_orders' }, { goto: '/?s=a' });
  const result = await report([steps, '--plugin', FAULTY, file('fatal.php', fatal)]);
  expect(result.found, result.text).toContain('result_mismatch count_orders');
  expect(result.text).toContain('at /orders, want integer, but got string');
  expect(result.text).toMatch(/error page_failed\n {2}PHP fatal error: .*no_such_function/);
});
