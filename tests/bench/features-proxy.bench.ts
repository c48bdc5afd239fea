import { test } from '../support/stage.js';
import { CONTENDERS, enter, LIFTED, throughComlink } from './support/contenders.js';
import { printTable, withSpread } from './support/figures.js';

const ROUNDS = 9;

/** Milliseconds for one evaluation of `expression` on the top page. A failure value ends the benchmark. */
const time = ({ page }, expression: string, repeats: number) =>
  page.evaluate(`(async () => {
    const tools = Object.fromEntries((await topTools()).map((tool) => [tool.name.replace('playground_', ''), tool]));
    const agent = (name, input) => document.modelContext.executeTool(tools[name], input);
    const samples = [];
    for (let round = -2; round < ${ROUNDS}; round++) {
      const began = performance.now();
      for (let repeat = 0; repeat < ${repeats}; repeat++) {
        const result = await ${expression};
        if (result?.isError || result?.startsWith?.('{"isError')) throw new Error(JSON.stringify(result));
      }
      if (round >= 0) samples.push((performance.now() - began) / ${repeats});
    }
    return samples;
  })()`);

const CALLS = [
  ['`proxy.call`, small', "proxy.call('small', { id: 1 })", 200],
  [
    '`proxy.call`, 1,000 at once',
    "Promise.all(Array.from({ length: 1000 }, (_, id) => proxy.call('small', { id })))",
    1,
  ],
  ['`proxy.call`, 1 MB result', "proxy.call('posts', { count: 1000 })", 2],
] as const;

const GATEWAY = [
  ['Gateway call, small', "agent('call_site_tool', { tool: 'small', arguments: { id: 1 } })", 100],
  [
    'Gateway call, 1 MB input',
    "agent('call_site_tool', { tool: 'small', arguments: { id: 1, text: 'x'.repeat(1e6) } })",
    2,
  ],
  ['Gateway list, one page', "agent('list_site_tools', {})", 10],
  ['Gateway search', "agent('list_site_tools', { query: 'status variant 7' })", 3],
  ['`settled()`', 'proxy.settled()', 50],
  ['`timeline()`', 'proxy.timeline()', 1],
] as const;

async function addOne(entry, prefix) {
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await entry.register(`${prefix}${round}_`, 1));
  return samples;
}

test("the proxy's interfaces", async ({ browser, web }) => {
  const rows = new Map<string, string[]>();
  const add = (name, samples) => rows.set(name, [...(rows.get(name) ?? []), withSpread(samples)]);
  for (const count of [10, 4_900]) {
    const entry = await enter(browser, web, CONTENDERS.toolhoist, web.site, { budget: { tools: 0 } });
    await entry.frame.evaluate((count) => addCallTools(addTools('t', count)), count);
    await entry.page.evaluate(() => proxy.settled());
    for (const [name, expression, repeats] of [...CALLS, ...GATEWAY]) add(name, await time(entry, expression, repeats));
    await entry.frame.evaluate(
      () =>
        void tool('flip', () => {
          window.flip?.abort();
          addTools('flip', 1, (window.flip = new AbortController()).signal);
        }),
    );
    await entry.page.evaluate(() => proxy.settled());
    add('A change, then `proxy.tools`', await time(entry, "proxy.call('flip').then(() => proxy.tools)", 3));
    await entry.page.close();
  }
  printTable(
    ['ms, cross-site', '10 tools', '4,900 tools'],
    [...rows].map((row) => row.flat()),
  );
});

test('over a Playground client', async ({ browser, web }) => {
  const entries = [];
  for (const start of ['startWebMCPSiteToolProxy(client)', `attachPlayground(client, ${JSON.stringify(LIFTED)})`]) {
    entries.push(await enter(browser, web, (stage, on) => throughComlink(stage, on, start), web.site));
    await entries.at(-1).addCallTools();
  }
  const rows = [];
  const compare = async (name: string, measure) => {
    const samples = [[], []];
    for (const [turn, index] of [0, 1, 1, 0, 0, 1].entries())
      samples[index].push(...(await measure(entries[index], turn)));
    rows.push([name, ...samples.map(withSpread)]);
  };
  await compare('One small call', (entry) => time(entry, "agent('small', { id: 1 })", 50));
  await compare('1 MB result, 1,000 posts', (entry) => time(entry, "agent('posts', { count: 1000 })", 1));
  await compare('1 MB result, 18,000 small objects', (entry) => time(entry, "agent('rows', { count: 18000 })", 1));
  await compare('1 MB result, text', (entry) => time(entry, "agent('text', { count: 1000 })", 1));
  for (const count of [50, 500]) {
    for (const entry of entries) await entry.register(`held${count}_`, count === 50 ? 35 : 425);
    await compare(`One tool added to about ${count}`, (entry, turn) => addOne(entry, `added${count}_${turn}_`));
  }
  printTable(['ms, warm', "Playground's proxy", '`attachPlayground`'], rows);
});
