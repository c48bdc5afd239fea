// What a frame may send must not take the top page down. How long each takes is in tests/bench.

import { withWebMcp } from '../support/browser.js';
import { expect, failure, test } from '../support/stage.js';

test.use({ launchOptions: { ...withWebMcp, args: [...withWebMcp.args, '--js-flags=--max-old-space-size=256'] } });

const countReasons = (page) =>
  page.evaluate(() =>
    Object.entries(Object.groupBy(proxy.tools, (tool) => tool.reason ?? tool.status)).map(
      ([reason, tools]) => `${tools.length} ${reason}`,
    ),
  );

test('700 descriptors of 250 KiB are refused past 16 MiB', async ({ stage, web, page }) => {
  const flood = () => {
    const description = 'x'.repeat(250 * 1024);
    for (let index = 0; index < 700; index++) tool(`t${index}`, undefined, { description });
    tool('small');
  };
  await stage.open(web.sitePage(flood));
  expect(await page.evaluate(() => performance.memory.jsHeapSizeLimit)).toBeLessThan(512 * 2 ** 20);
  expect(await countReasons(page)).toEqual(['65 over_budget', '635 over_limit', '1 mirrored']);
  expect(await stage.agentCall('small')).toBe('small ran');
});

for (const [keyword, empty] of [
  ['default', '{}'],
  ['anyOf', '{}'],
  ['anyOf', '[]'],
]) {
  test(`70 descriptors with 85,000 ${empty} in ${keyword} are kept up to the limit, and can be listed`, async ({
    stage,
    web,
    page,
  }) => {
    const flood = ([keyword, empty]) => {
      const inputSchema = { type: 'object', [keyword]: Array(85_000).fill(JSON.parse(empty)) };
      for (let index = 0; index < 70; index++) tool(`t${index}`, undefined, { inputSchema });
    };
    await stage.open(web.sitePage(flood, { argument: [keyword, empty] }));
    expect((await stage.agentJson('playground_list_site_tools', { query: 't64' })).total).toBe(1);
    expect(await countReasons(page)).toEqual(['65 over_budget', '5 over_limit']);
  });
}

test('a descriptor counts as it is delivered, however short it came', async ({ stage, web, page }) => {
  const numbers = () => {
    for (const count of [2_000, 5_000, 20_000])
      tool(`t${count}`, undefined, { inputSchema: { type: 'object', enum: Array(count).fill(JSON.rawJSON('1e20')) } });
    tool('huge', undefined, { description: 'x'.repeat(50_000_000) });
  };
  await stage.open(web.sitePage(numbers));
  expect(await stage.statuses()).toEqual({
    t2000: 'mirrored',
    t5000: 'over_budget',
    t20000: 'too_large',
    huge: 'too_large',
  });
  const delivered = await page.evaluate(
    async () => JSON.stringify((await topTools()).map(({ window, ...tool }) => tool)).length,
  );
  expect(delivered).toBeLessThan(49_152);
});

test('results past the limits are refused, and those below them arrive', async ({ stage, web, page }) => {
  const results = () => {
    const makers = {
      bigint: () => 1n << 100_000_000n,
      growing: () => Array(1_000_000).fill(JSON.rawJSON('1e20')),
      text: () => 'x'.repeat(400_000_000),
      largestBigint: () => 1n << 32_766n,
      empties: () => Array(5_500_000).fill({}),
      message() {
        throw new Error('x'.repeat(20_000_000));
      },
    };
    tool('give', ({ kind }) => makers[kind]());
  };
  await stage.open(web.sitePage(results));
  for (const kind of ['bigint', 'growing', 'text'])
    expect(await stage.agentJson('give', { kind }), kind).toMatchObject(failure('too_large', 'unknown'));
  expect((await stage.agentJson('give', { kind: 'message' })).error.message).toHaveLength(10_000);
  const lengths = await page.evaluate(async () => {
    const texts = await Promise.all(['largestBigint', 'empties', 'empties'].map((kind) => agentCall('give', { kind })));
    return texts.map((text) => text.length);
  });
  expect(lengths).toEqual([9_864, 16_500_001, 16_500_001]);
});
