// What the largest inputs within the limits cost the top page.

import { expect, test } from '../support/stage.js';
import { CONTENDERS, enter } from './support/contenders.js';
import { figure, median, printTable, withSpread } from './support/figures.js';

const ROUNDS = 5;
const BEHIND_GATEWAY = { budget: { tools: 0 } };

/** The processor time of the top page's thread, which the frame does not share. */
async function threadTime(page, work: () => Promise<unknown>): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  const before = await busy();
  await work();
  return (await busy()) - before;
}

const settle = (page) => page.evaluate(() => proxy.settled());

test('descriptors of many small objects', async ({ browser, web }) => {
  const rows = [];
  for (const keyword of ['default', 'anyOf']) {
    const [proxied, parsed] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const { page, frame } = await enter(browser, web, CONTENDERS.toolhoist, web.site, BEHIND_GATEWAY);
      const inputSchema = `{"type":"object","${keyword}":[${Array(85_000).fill('{}')}]}`;
      const offer = (text) => {
        for (let index = 0; index < 30; index++) tool(`t${index}`, undefined, { inputSchema: JSON.parse(text) });
      };
      proxied.push(await threadTime(page, () => frame.evaluate(offer, inputSchema).then(() => settle(page))));
      expect(await page.evaluate(() => proxy.timeline().filter(({ type }) => type === 'registered').length)).toBe(30);
      const parse = (text) => {
        const began = performance.now();
        for (let index = 0; index < 30; index++) JSON.parse(text);
        return performance.now() - began;
      };
      parsed.push(await page.evaluate(parse, inputSchema));
      await page.close();
    }
    rows.push([keyword, withSpread(proxied), withSpread(parsed), `${figure(median(proxied) / median(parsed))}x`]);
  }
  printTable(['30 tools, each with 85,000 `{}` in', 'Top page, ms', '`JSON.parse`, ms', 'Ratio'], rows);
});

test('withdrawing tools that shadow others', async ({ browser, web }) => {
  const times = { 249: [], 2490: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [count, samples] of Object.entries(times)) {
      const { page, frame } = await enter(browser, web, CONTENDERS.toolhoist, web.site, BEHIND_GATEWAY);
      await frame.evaluate(async (count) => {
        addTools('t', count, (window.outer = new AbortController()).signal);
        const child = document.body.appendChild(
          Object.assign(document.createElement('iframe'), { src: location.href }),
        );
        await new Promise((resolve) => (child.onload = resolve));
        child.contentWindow.addTools('t', count);
      }, Number(count));
      const shadowed = () => page.evaluate(() => proxy.tools.filter(({ reason }) => reason === 'name_taken').length);
      await expect.poll(shadowed).toBe(Number(count));
      samples.push(await threadTime(page, () => frame.evaluate(() => outer.abort()).then(() => settle(page))));
      expect(await shadowed()).toBe(0);
      await page.close();
    }
  }
  const row = [withSpread(times[249]), withSpread(times[2490]), `${figure(median(times[2490]) / median(times[249]))}x`];
  printTable(['249 tools, ms', '2,490 tools, ms', 'Growth'], [row]);
});
