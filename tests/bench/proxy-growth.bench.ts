import { script, test } from '../support/stage.js';
import { CONTENDERS, enter, LIFTED } from './support/contenders.js';
import { figure, median, printTable, withSpread } from './support/figures.js';

const ROUNDS = 5;

async function memoryOf(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  await session.detach();
  return usedSize + (await page.evaluate(() => wasmMemory.buffer.byteLength));
}

/** Each gives its time, and leaves what it made alive so that it can be weighed. */
const WORK = {
  'Tools, until listed (499, 4,990)': (entry, scale) => entry.register('t', 499 * scale),
  'Pending calls (1,000, 10,000)': ({ page }, scale) =>
    page.evaluate(async (count) => {
      const began = performance.now();
      const burst = (name) => Array.from({ length: count }, (_, id) => proxy.call(name, { id }));
      await Promise.all(burst('small'));
      const time = performance.now() - began;
      window.kept = burst('hang');
      return time;
    }, 1000 * scale),
  'Result (1 MB, 10 MB)': ({ page }, scale) =>
    page.evaluate(async (count) => {
      await agentCall('posts', { count });
      const began = performance.now();
      window.kept = await agentCall('posts', { count });
      return performance.now() - began;
    }, 1000 * scale),
};

test('ten times the work', async ({ browser, web }) => {
  const rows = [];
  for (const [name, work] of Object.entries(WORK)) {
    const [times, bytes] = [
      { 1: [], 10: [] },
      { 1: [], 10: [] },
    ];
    for (let round = 0; round < ROUNDS; round++) {
      for (const scale of [1, 10]) {
        const entry = await enter(browser, web, CONTENDERS.toolhoist, web.site, LIFTED);
        await entry.addCallTools();
        if (name.startsWith('Pending')) await entry.frame.evaluate(() => tool('hang', never));
        const before = await memoryOf(entry.page);
        times[scale].push(await work(entry, scale));
        bytes[scale].push((await memoryOf(entry.page)) - before);
        await entry.page.close();
      }
    }
    const growth = (samples) => `${figure(median(samples[10]) / median(samples[1]))}x`;
    rows.push([
      name,
      withSpread(times[1]),
      withSpread(times[10]),
      growth(times),
      ...[1, 10].map((scale) => figure(median(bytes[scale]) / 1024)),
      growth(bytes),
    ]);
  }
  printTable(['Work', 'ms', 'ms at 10x', 'Growth', 'KiB', 'KiB at 10x', 'Growth'], rows);
});

test('from the files arriving to the first tool', async ({ browser, web }) => {
  const attachAfterLoad = () =>
    addEventListener('load', async () => {
      const listed = new Promise((resolve) => (document.modelContext.ontoolchange = () => resolve(performance.now())));
      (await import('/dist/toolhoist.js')).attach(document.querySelector('iframe'));
      window.start =
        (await listed) -
        performance.getEntriesByType('resource').find(({ name }) => name.endsWith('.wasm')).responseEnd;
    });
  const top = web.host.serve(`<iframe src="${web.sitePage(() => tool('first'))}"></iframe>${script(attachAfterLoad)}`);
  const samples = [];
  for (let round = 0; round < 15; round++) {
    const page = await browser.newPage();
    await page.goto(top);
    samples.push(await (await page.waitForFunction(() => window.start, null, { polling: 200 })).jsonValue());
    await page.close();
  }
  printTable(
    ['Start', 'ms'],
    [['From the wasm file arriving to the first tool, in a new process', withSpread(samples)]],
  );
});

test('what the guest adds to a page', async ({ page, web }) => {
  const guest = await (await fetch(`${web.site.url}/dist/guest.js`)).text();
  const timed = (code) =>
    `<script>window.before = performance.now()</script><script data-hosts="${web.host.url}">${code}</script><script>window.cost = performance.now() - before</script>`;
  const pages = {
    'The inline guest': guest,
    'The same, only parsed': `if (window.never) { ${guest} }`,
    'An empty script': '',
  };
  const rows = Object.entries(pages).map(([name, code]) => ({ name, url: web.site.serve(timed(code)), samples: [] }));
  await page.goto(web.host.serve(`<iframe src="${rows[0].url}"></iframe>`));
  const [, frame] = page.frames();
  for (let round = 0; round < 45; round++) {
    for (const { url, samples } of rows) {
      await page.waitForTimeout(30);
      // A new address each time, so that the engine has no compiled copy.
      await frame.goto(`${url}?${round}`);
      samples.push(await frame.evaluate(() => cost));
    }
  }
  printTable(
    ['Blocking the parser', 'ms'],
    rows.map(({ name, samples }) => [name, figure(median(samples))]),
  );
});
