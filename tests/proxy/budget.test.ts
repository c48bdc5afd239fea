import { expect, script, test } from '../support/stage.js';

const GATEWAY = ['playground_call_site_tool', 'playground_list_site_tools'];

/** Watches the native context's own `registerTool`, so that not even a moment past the budget goes unseen. */
const watchPeak = () => {
  const { registerTool } = ModelContext.prototype;
  window.peak = { tools: 0, bytes: 0 };
  const held = { tools: 0, bytes: 0 };
  ModelContext.prototype.registerTool = function (tool, options) {
    const count = (sign) => {
      held.tools += sign;
      held.bytes += sign * new Blob([JSON.stringify(tool)]).size;
      for (const key in peak) peak[key] = Math.max(peak[key], held[key]);
    };
    count(1);
    options.signal.addEventListener('abort', () => count(-1));
    return registerTool.call(this, tool, options);
  };
};

for (const [count, size] of [
  [296, 10],
  [20, 4096],
]) {
  test(`${count} tools of ${size} bytes stay in budget, and all are reachable`, async ({ stage, web, page }) => {
    const oneByOne = ([count, size]) => {
      const register = async () => {
        for (let index = 0; index < count; index++) {
          tool(`t${index}`, undefined, { description: 'x'.repeat(size) });
          await scheduler.yield();
        }
      };
      document.modelContext.waitForToolsUntil(register());
    };
    await stage.openTop(script(watchPeak));
    await stage.open(web.sitePage(oneByOne, { argument: [count, size] }));
    const { results, peak, listedBytes } = await page.evaluate(async () => {
      const results = [];
      for (let cursor = ''; cursor !== undefined; ) {
        const listed = JSON.parse(await agentCall('playground_list_site_tools', { cursor }));
        results.push(
          ...(await Promise.all(
            listed.tools.map(({ name }) => agentCall('playground_call_site_tool', { tool: name })),
          )),
        );
        cursor = listed.nextCursor;
      }
      const listed = (await topTools()).map(({ window, origin, ...descriptor }) => descriptor);
      return { results, peak, listedBytes: new Blob([JSON.stringify(listed)]).size };
    });
    expect(results).toEqual(Array.from({ length: count }, (_, index) => `t${index} ran`));
    expect(peak.tools).toBeLessThanOrEqual(80);
    expect(Math.max(peak.bytes, listedBytes)).toBeLessThanOrEqual(48 * 1024);
    expect(peak.tools === 80 || peak.bytes > 44 * 1024, 'the budget is used').toBe(true);
  });
}

test('a tool moves up when room frees', async ({ stage, web }) => {
  const url = web.sitePage(() => {
    tool('a', undefined, {}, { signal: (window.controller = new AbortController()).signal });
    for (const name of 'bcde') tool(name);
  });
  await stage.open(url, { budget: { tools: 4 } });
  expect(await stage.topNames()).toEqual(['a', 'b', ...GATEWAY]);
  expect(await stage.call('e')).toBe('e ran');
  await stage.frame(url).evaluate(() => controller.abort());
  await stage.expectTop(['b', 'c', ...GATEWAY]);
});

test('with no budget for tools, 50 navigations change nothing on the top page', async ({ stage, web, page }) => {
  const url = web.sitePage(() => {
    const step = Number(location.search.slice(1));
    tool(`step_${step}`, () => (location.search = step + 1));
  });
  await stage.open(url, { budget: { tools: 0 }, prefix: 'site_' });
  const [results, changes] = await page.evaluate(async () => {
    window.toolChanges = 0;
    const results = [];
    // No waiting here: the gateway does that.
    for (let step = 0; step < 50; step++)
      results.push(Number(await agentCall('site_playground_call_site_tool', { tool: `site_step_${step}` })));
    return [results, toolChanges];
  });
  expect(results).toEqual(Array.from({ length: 50 }, (_, step) => step + 1));
  expect(changes).toBe(0);
  expect((await stage.agentJson('site_playground_list_site_tools', { query: 'STEP' })).tools).toMatchObject([
    { name: 'site_step_50' },
  ]);
});

test('authorize hears of the tool behind a gateway call', async ({ stage, web }) => {
  await stage.open(
    web.sitePage(() => ['open', 'closed'].map((name) => tool(name))),
    () => ({
      budget: { tools: 0 },
      authorize: ({ tool, input }) => tool.name === 'open' && input.key === 1,
    }),
  );
  const call = (tool) => stage.agentCall('playground_call_site_tool', { tool, arguments: { key: 1 } });
  expect(await call('open')).toBe('open ran');
  expect(JSON.parse(await call('closed')).error.code).toBe('denied');
});
