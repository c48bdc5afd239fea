/** Calling tools from the inspector, and what it exports. */

import { expect } from '@playwright/test';
import {
  button,
  choose,
  exported,
  field,
  lane,
  open,
  option,
  page,
  region,
  result,
  resultJson,
  test,
} from './inspector.js';
import { agentCall, site } from './sandbox.js';

test('a tool shows its status, reason, remedy, hints, schema and page', async () => {
  await open('/hello-world/');
  await choose('playground_execute_php');
  await expect(region('Selected tool')).toContainText(/dropped.*page: \/hello-world\/.*reserved_name.*Rename the tool/);
  await expect(button('Call')).toBeHidden();

  await choose('echo');
  await expect(region('Selected tool')).toContainText(/mirrored.*source: kit\/tools\.js:3.*readOnlyHint/);
  await page.getByText('Input schema', { exact: true }).click();
  expect(JSON.parse(await region('Selected tool').locator('details[open] pre').innerText()).required).toEqual(['word']);

  await button(/^Findings/).click();
  await expect(region('Findings')).toContainText('reserved_name');
  await region('Findings').getByRole('button', { name: 'playground_execute_php' }).click();
  await expect(option('playground_execute_php')).toHaveAttribute('aria-selected', 'true');
});

test('the form sends typed values, leaves out empty ones, and agrees with the raw JSON', async () => {
  await open('/');
  await choose('echo');
  await field('word').fill('007');
  await field('word').press('Enter');
  await expect.poll(resultJson).toEqual({ word: '007' });
  await expect(result()).toContainText(/ok[\d.]+ m?s/);

  await field('amount').fill('0');
  await field('loud').selectOption('false');
  await field('size').selectOption('2');
  await field('tags').fill('[oops');
  await button('Call').click();
  await expect(region('Selected tool').getByRole('alert')).toContainText('"tags" is not valid JSON');
  await field('tags').fill('["a"]');
  await button('JSON').click();
  const typed = { word: '007', amount: 0, loud: false, size: 2, tags: ['a'] };
  expect(JSON.parse(await field('Input as JSON').inputValue())).toEqual(typed);

  await field('Input as JSON').fill('[]');
  await button('Call').click();
  await expect(region('Selected tool').getByRole('alert')).toHaveText('The input must be a JSON object.');
  await field('Input as JSON').fill('{"word": "two\\nlines", "size": "huge", "extra": 1}');
  await button('Form').click();
  await expect(field('word')).toHaveValue('two\nlines');
  await expect(field('extra')).toHaveValue('1');
  await button('Call').click();
  await expect.poll(resultJson).toEqual({ word: 'two\nlines', size: 'huge', extra: 1 });
});

test('the form sends what it shows, or says why not', async () => {
  const refusal = () => region('Selected tool').getByRole('alert');
  await choose('echo');
  await button('JSON').click();
  await field('Input as JSON').fill('{"word": "w", "amount": 9007199254740993}');
  await button('Call').click();
  await expect(refusal()).toContainText('9007199254740993, which JavaScript cannot hold');

  await field('Input as JSON').fill('{"word": "w", "amount": "seven"}');
  await button('Form').click();
  await expect(field('amount')).toHaveValue('"seven"');
  await expect(field('amount')).toHaveAccessibleDescription(/Sent as text, which the schema does not allow/);
  await field('tags').fill('[1e999]');
  await button('Call').click();
  await expect(refusal()).toHaveText('"tags" has 1e999, which JavaScript cannot hold. It would arrive as null.');

  await field('tags').clear();
  await field('note').fill('null');
  await expect(field('note')).toHaveAccessibleDescription(/Sent as null/);
  await field('either').fill('some words');
  await page.getByRole('group', { name: 'address' }).getByLabel('city').fill('Oslo');
  await field('city').press('Enter');
  const sent = { word: 'w', amount: 'seven', note: null, either: 'some words', address: { city: 'Oslo' } };
  await expect.poll(resultJson).toEqual(sent);
  await expect(result().locator('pre')).toBeInViewport();
  await expect(page.getByRole('heading', { name: 'echo' })).toBeInViewport({ ratio: 1 });
});

test('a call can be cancelled, is checked against its output schema, and outlives its tool', async () => {
  await open('/');
  await choose('wait');
  await button('Call').click();
  await button('Cancel').click();
  await expect(button('Call')).toBeFocused();
  expect(await resultJson()).toMatchObject({ code: 'cancelled', outcome: 'unknown' });
  await expect.poll(() => site(page).title()).toBe('aborted');

  await choose('mismatch');
  await button('Call').click();
  await expect(result()).toContainText('result_mismatch');

  await choose('claim_coupon');
  await button('Call').click();
  await expect(region('Selected tool')).toContainText(/no longer offered.*HOIST10/s);
  await expect(button('Call')).toBeDisabled();
});

test('a call goes on while another tool is chosen, and is marked as running', async () => {
  await choose('wait');
  await button('Call').click();
  await choose('refuse');
  await expect(lane('wait').locator('.mark.running_call')).toBeAttached();
  await choose('wait');
  await expect(button('Cancel')).toBeVisible();

  await choose('refuse');
  await site(page).evaluate('finish({ done: true })');
  await expect(lane('wait').locator('.mark.running_call')).toHaveCount(0);
  await choose('wait');
  expect(await resultJson()).toEqual({ done: true });
});

test('a result with isError has failed in every view', async () => {
  await choose('refuse');
  await button('Call').click();
  await expect(result()).toContainText(/tool_error.*Sold out/s);
  await expect(lane('refuse').locator('.mark')).toHaveClass(/failed_call/);
  await button(/^Records/).click();
  await expect(region('Records').getByRole('listitem').filter({ hasText: 'Sold out' })).toContainText('tool_error');
  await button('Timeline').click();
  const { timeline } = JSON.parse(await exported('Export'));
  expect(timeline.findLast(({ type }) => type === 'call')).toMatchObject({
    tool: 'refuse',
    error: 'tool_error',
    outcome: 'failed',
  });
});

test('an export has no inputs or results unless asked, and then no secrets', async () => {
  const secrets = {
    password: 'Zq"9!secret',
    pass1: 'Zq1',
    private_key: 'Zq2',
    tokens: { access: 'Zq3' },
    api_keys: ['Zq4'],
  };
  // The number is past the 300 characters that the proxy keeps.
  const body = JSON.stringify({ ...secrets, filler: 'x'.repeat(200), isbn: '1799000000' });
  const request = { url: '/wp-json/?_fields=name', method: 'POST', body };
  await agentCall(page, 'playground_request', request);
  await choose('playground_request');
  await button('JSON').click();
  await field('Input as JSON').fill(JSON.stringify(request));
  await button('Call').click();
  await expect(result()).toContainText('httpStatusCode');

  const plain = JSON.parse(await exported('Export'));
  expect(plain).toMatchObject({ format: 'toolhoist-timeline', version: 1 });
  expect(plain.timeline.map(({ seq }) => seq)).toEqual(plain.timeline.map((_, index) => index + 1));
  expect(plain.timeline.filter((record) => 'input' in record || 'result' in record)).toEqual([]);
  // The inspector itself asks this on every page.
  expect(plain.timeline.filter(({ tool }) => tool === 'playground_list_site_tools')).toEqual([]);

  await button('More ways to export').click();
  const whole = await exported('Export with inputs and results');
  expect(whole).not.toContain('Zq');
  const calls = JSON.parse(whole).timeline.filter(({ tool }) => tool === 'playground_request');
  expect(calls.map(({ route }) => route)).toEqual(['agent', 'api']);
  expect(JSON.parse(JSON.parse(calls[1].input).body)).toMatchObject({ tokens: '[hidden]', isbn: '1799000000' });
});

test("another page's tool is one click away, and the gateway reaches it too", async () => {
  for (const path of ['/?page=away', '/']) await open(path);
  await field('Filter tools').fill('far_away');
  await expect(page.getByText('On other pages')).toBeVisible();
  await option('far_away').click();
  await expect(region('Selected tool')).toContainText('mirrored');

  await choose('playground_call_site_tool');
  await field('tool').fill('far_away');
  await field('arguments').fill('{"n": 1}');
  await button('Call').click();
  await expect.poll(resultJson).toEqual({ n: 1 });
});

test("a plugin's shortcode gets a page, whose form is a tool that waits for the person", async () => {
  await button('Plugin pages').click();
  await expect(button(/^kit screen/)).toContainText('/wp-admin/admin.php?page=kit');
  await button('[rsvp] Makes a sample').click();
  await choose('rsvp');
  await expect(region('Selected tool')).toContainText(/source: kit\/kit\.php:\d+form/);
  await field('guest').fill('Ada');
  await button('Call').click();
  await expect(result()).toContainText('waits for you to submit it');
  await site(page).getByRole('button', { name: 'Reply' }).click();
  await expect(result().locator('pre')).toHaveText('Ada');
});
