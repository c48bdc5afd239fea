import { script, test } from '../support/stage.js';
import { CONTENDERS, enter, LIFTED } from './support/contenders.js';
import { figure, median, printTable, withSpread } from './support/figures.js';
import { withPeakMemory } from './support/memory.js';

const ROUNDS = 3;

const rememberedTools = (count, web) => {
  const tools = Array.from({ length: count }, (_, index) => ({
    name: `t${index}`,
    description: `Changes the status of a post, variant ${index}.`,
    pages: [{ path: `/wp-admin/admin.php?page=p${index % 200}`, roles: ['administrator'] }],
  }));
  return { builtins: { siteUrl: web.site.url }, map: { format: 'toolhoist-map', version: 1, tools } };
};

const forms = (count) =>
  Array.from(
    { length: count },
    (_, index) => `<form toolname="f${index}" tooldescription="Orders product ${index}.">
      <label for="n${index}">Amount</label><input id="n${index}" name="amount" type="number" min="1" required>
      <label>Size <select name="size"><option>S<option>M<option>L</select></label><button>Order</button></form>`,
  ).join('');

/** Milliseconds for an expression on the top page. */
const timed = (page, expression: string) =>
  page.evaluate(`(async (began) => (await (${expression}), performance.now() - began))(performance.now())`);

/** Each `run` gives its time. */
const WORK = {
  'Tools, until listed (499, 4,990)': { run: (entry, scale) => entry.register('t', 499 * scale) },
  'A page of forms, until listed (200, 2,000)': {
    async run({ page, frame }, scale, web) {
      await page.evaluate((last) => void (window.listed = when('listed', last)), `f${200 * scale - 1}`);
      const url = web.sitePage(undefined, { body: forms(200 * scale) });
      const began = await frame.evaluate((url) => [clock(), (location.href = url)][0], url);
      return (await page.evaluate(() => listed)) - began;
    },
  },
  'A search of remembered tools (500, 5,000)': {
    options: (scale, web) => rememberedTools(500 * scale, web),
    run: ({ page }) =>
      timed(
        page,
        "proxy.call('playground_list_site_tools', { query: 'status variant 7' }).then((list) => list.elsewhere[0].name)",
      ),
  },
  'Calls at once (1,000, 10,000)': {
    run: ({ page }, scale) =>
      timed(page, `Promise.all(Array.from({ length: ${1000 * scale} }, (_, id) => proxy.call('small', { id })))`),
  },
  'A result (1 MB, 10 MB)': { run: ({ page }, scale) => timed(page, `agentCall('posts', { count: ${1000 * scale} })`) },
};

test('ten times the work', async ({ browser, web }) => {
  const rows = [];
  for (const [name, work] of Object.entries(WORK)) {
    const samples = { 1: [], 10: [] };
    for (let round = 0; round < ROUNDS; round++) {
      for (const scale of [1, 10]) {
        const entry = await enter(browser, web, CONTENDERS.toolhoist, web.site, work.options?.(scale, web) ?? LIFTED);
        await entry.addCallTools();
        samples[scale].push(await withPeakMemory(entry.page, () => work.run(entry, scale, web)));
        await entry.page.close();
      }
    }
    const columns = (measure: string) => {
      const [small, large] = [1, 10].map((scale) => median(samples[scale].map((sample) => sample[measure])));
      return [figure(small), figure(large), `${figure(large / small)}x`];
    };
    rows.push([name, ...columns('result'), ...columns('kibibytes')]);
  }
  printTable(['Work, cold', 'ms', 'ms at 10x', 'Growth', 'Peak KiB', 'At 10x', 'Growth'], rows);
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
