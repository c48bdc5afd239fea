import { expect, test } from '../support/stage.js';

// The short run is the same test, so that it cannot rot between long ones.
const NAVIGATIONS = process.env.TOOLHOIST_LONG ? 2_000 : 40;
const CALLS_EACH = 100;
/** Enough to fill the timeline, which is the one thing that is meant to grow. */
const WARM_UP_CALLS = 12_000;

async function measurer(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  return async () => {
    // Finalizers run in a task between collections.
    for (let round = 0; round < 3; round++) {
      await session.send('HeapProfiler.collectGarbage');
      await page.evaluate(() => sleep(30));
    }
    const { metrics } = await session.send('Performance.getMetrics');
    const metric = (wanted) => metrics.find(({ name }) => name === wanted).value;
    return {
      heap: metric('JSHeapUsedSize'),
      listeners: metric('JSEventListeners'),
      wasm: await page.evaluate(() => wasmMemory.buffer.byteLength),
    };
  };
}

function expectFlat(before, after) {
  expect(after.listeners).toBe(before.listeners);
  expect(after.wasm).toBeLessThanOrEqual(before.wasm + 128 * 1024);
  expect(after.heap).toBeLessThan(before.heap + 500_000);
}

test(`${NAVIGATIONS} navigations with ${CALLS_EACH} calls each lose no call or tool, and add no listener, under 128 KiB of wasm and under 500 KB of heap`, async ({
  stage,
  web,
  page,
}) => {
  test.setTimeout(60_000 + NAVIGATIONS * 500);
  const url = web.sitePage(() => {
    tool('echo', ({ index }) => `${location.search} ${index}`);
    tool(`only_${location.search.slice(1)}`);
    // Replacing keeps the session history, which is the browser's, out of the figures.
    tool('go', ({ step }) => location.replace(`?${step}`));
  });
  await stage.open(web.middlePage([url]));
  const run = (from, to, calls) =>
    page.evaluate(
      async ([from, to, calls]) => {
        let answered = 0;
        for (let step = from; step < to; step++) {
          await proxy.call('go', { step });
          await proxy.settled();
          const tools = await topTools();
          const names = tools.map((tool) => tool.name).join();
          if (names !== `echo,go,only_${step}`) throw new Error(`Step ${step} has the tools ${names}`);
          const [echo] = tools;
          const call = (index) =>
            index % 2 ? proxy.call('echo', { index }) : document.modelContext.executeTool(echo, { index });
          const results = await Promise.all(Array.from({ length: calls }, (_, index) => call(index)));
          answered += results.filter((result, index) => result === `?${step} ${index}`).length;
        }
        return answered;
      },
      [from, to, calls],
    );
  const measure = await measurer(page);
  await run(0, 20, WARM_UP_CALLS / 20);
  const before = await measure();
  expect(await run(20, 20 + NAVIGATIONS, CALLS_EACH)).toBe(NAVIGATIONS * CALLS_EACH);
  const after = await measure();
  if (process.env.TOOLHOIST_LONG) console.log({ before, after });
  expectFlat(before, after);
});

test('100 proxies that detach with calls pending leave no listener, and memory within the same bounds', async ({
  stage,
  web,
  page,
}) => {
  await stage.open(web.sitePage(() => ['hang', 'other'].map((name) => tool(name, never))));
  await page.evaluate(() => proxy.detach());
  const cycle = () =>
    page.evaluate(async () => {
      for (let round = 0; round < 100; round++) {
        const proxy = await attach(iframe, { authorize: ({ tool }) => tool.name === 'hang' || never() });
        await proxy.settled();
        const pending = ['hang', 'other'].map((name) =>
          proxy.call(name, {}, { signal: (window.lasting ??= new AbortController()).signal }),
        );
        await sleep(0);
        proxy.detach();
        await Promise.all(pending);
      }
    });
  const measure = await measurer(page);
  await cycle();
  const before = await measure();
  await cycle();
  expectFlat(before, await measure());
});
