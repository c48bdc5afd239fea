import { appendFileSync, readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { loadChecker } from '../../crates/check/js/index.js';
import { ADMIN, check, edited, file, fromRoot, scenario } from '../check/command.js';
import { runSuite } from '../playwright/project.js';
import { Origin } from '../support/web.js';
import { startWordPress } from '../wordpress/site.js';
import { elapsed } from './support/elapsed.js';
import { figure, median, printTable, withSpread } from './support/figures.js';

const LIBRARY = fromRoot('examples/library/library');

async function time(work: () => unknown, rounds: number): Promise<string> {
  const samples: number[] = [];
  while (samples.length < rounds) samples.push(await elapsed(work));
  return withSpread(samples);
}

/** The whole command, from the start of Node to its exit, writing every kind of report. */
const timeCommand = (args: string[], verdict: RegExp, env = {}) =>
  elapsed(async () => {
    const { stderr } = await check([...args, '--json', '--html', 'report.html', '--junit', 'report.xml'], env);
    expect(stderr.trimEnd().split('\n').at(-1)).toMatch(verdict);
  });

const schema = (number: number) => ({
  type: 'object',
  properties: {
    [`id${number}`]: { type: 'string', pattern: '^\\w+$' },
    tags: { type: 'array', items: { enum: ['a'] } },
  },
  required: [`id${number}`],
});

test.beforeAll('fill the cache with WordPress, installed', async () => {
  await timeCommand([scenario({ goto: '/' }), '--plugin', LIBRARY], /^Passed/);
});

test('toolhoist check: a login and seven pages, each with an absent', async () => {
  const admin = ['', 'edit.php?post_type=book', 'users.php'].map((page) => `/wp-admin/${page}`);
  const pages = ['/', '/books/', '/?s=pear', '/category/uncategorized/', ...admin];
  const steps = scenario({ login: true }, ...pages.flatMap((goto) => [{ goto }, { expect: { absent: ['shop_*'] } }]));
  const plugin = edited(LIBRARY, []);
  const run = () => timeCommand([steps, '--plugin', plugin], /^Passed: no findings.* 7 pages/);
  const [changed, unchanged] = [[], []];
  for (let round = 0; round < 3; round++) {
    appendFileSync(`${plugin}/library.php`, `// ${Date.now()}\n`);
    changed.push(await run());
    unchanged.push(await run());
  }
  printTable(['After a change to the plugin, ms', 'Again'], [[withSpread(changed), withSpread(unchanged)]]);
});

test('toolhoist check: the tour', async () => {
  const site = await startWordPress({ toolhoist: false });
  const row = (label: string, pages: number, ms: number) => [label, pages, figure(ms), figure(ms / pages)];
  try {
    const inSandbox = await timeCommand(['--plugin', LIBRARY], /^Passed: no findings.* 16 pages/);
    const onSite = await timeCommand(['--url', site.url], /^Failed: 1 error.* 11 pages/, ADMIN);
    printTable(
      ['Tour, once', 'Pages', 'ms', 'For each page'],
      [row('--plugin, the library example', 16, inSandbox), row('--url, under php -S', 11, onSite)],
    );
  } finally {
    await site.close();
  }
});

test('a fresh site with its front page, against a boot', async () => {
  const row = (label: string, boots: number[], resets: number[]) => [
    label,
    withSpread(boots),
    withSpread(resets),
    figure(median(resets) / median(boots)),
  ];

  const files = Array.from({ length: 7 }, (_, n) => file(`${n}.json`, { steps: [{ goto: '/' }] }));
  const [alone, further] = [[], []];
  for (let round = 0; round < 2; round++) {
    alone.push(await timeCommand([files[0], '--plugin', LIBRARY], /^Passed/));
    const all = await timeCommand([...files, '--plugin', LIBRARY], /^Passed.* 7 pages/);
    further.push((all - alone[round]) / (files.length - 1));
  }

  // A test that asks for `page` leaves the next one to boot. Each is timed from its start until its body runs.
  const fixtures = [...Array(4).fill('site, page'), ...Array(9).fill('site')];
  const body = `console.log(String(Date.now())); expect(site.tools).toHaveLength(1); await site.php('update_option("a", 1);');`;
  const tests = fixtures.map((names, n) => `test('${n}', async ({ ${names} }) => { ${body} });`);
  file('a.spec.ts', ["import { expect, test } from 'toolhoist/playwright';", ...tests].join('\n'));
  file('playwright.config.ts', `export default { use: { toolhoist: { plugins: ['${LIBRARY}'] } } };`);
  const results = await runSuite(1);
  expect(results.filter(({ status }) => status !== 'passed')).toEqual([]);
  const waits = results.map(({ stdout, startTime }) => Number(stdout[0].text) - Date.parse(startTime));

  printTable(
    ['ms', 'A boot', 'A fresh site after it', 'Share'],
    [
      row('check: a whole command, and each further file', alone, further),
      row('toolhoist/playwright, in a browser that runs', waits.slice(1, 5), waits.slice(5)),
    ],
  );
});

test('toolhoist check: many tools and many steps', async () => {
  const site = await Origin.start('localhost');
  const offering = (count: number) =>
    site.serve(`<script>for (let n = 0; n < ${count}; n++) document.modelContext.registerTool({
      name: 'tool_' + n, description: 'Echoes.', inputSchema: (${schema})(n), outputSchema: { type: 'object' },
      execute: (input) => input });</script>`);
  const rows: string[][] = [];
  try {
    for (const tools of [5, 500, 5000]) {
      const verdict = new RegExp(`^Passed.* ${tools} tools on 1 page`);
      rows.push([`One page of ${tools} tools`, figure(await timeCommand(['--url', offering(tools)], verdict))]);
    }
    for (const [tools, calls, pages] of [
      [5, 100, 0],
      [5, 1000, 0],
      [1000, 1000, 0],
      [5, 0, 100],
      [1000, 0, 20],
    ]) {
      const call = (_: unknown, n: number) => ({ call: `tool_${n % tools}`, input: { n }, result: { n } });
      const visit = [{ reload: true }, { expect: { present: ['tool_*'] } }];
      const steps = scenario(...Array.from({ length: calls }, call), ...Array(pages).fill(visit).flat());
      const label = `${tools} tools, ${calls ? `${calls} calls` : `${pages} reloads`}`;
      rows.push([label, figure(await timeCommand([steps, '--url', offering(tools)], /^Passed/))]);
    }
  } finally {
    site.close();
  }
  printTable(['Check, once', 'ms'], rows);
});

test("the checker's wasm, as the inspector calls it", async () => {
  const wasm = readFileSync(fromRoot('dist/check.wasm'));
  const rows: string[][] = [];
  for (const [count, pages] of [
    [10, 10],
    [1000, 10],
  ]) {
    const url = 'http://localhost/';
    const tools = Array.from({ length: count }, (_, n) => ({
      name: `tool_${n}`,
      description: 'Echoes.',
      inputSchema: schema(n),
      url,
      status: 'gateway' as const,
    }));
    const timeline = Array.from({ length: pages }, (_, document) => [
      { type: 'document', document, url: `${url}${document}`, depth: 0 },
      ...tools.map(({ name }) => ({ type: 'registered', document, tool: name, status: 'gateway' })),
    ])
      .flat()
      .map((event, index): any => ({ seq: index + 1, at: index, ...event }));
    const findings = (checker) => expect(checker.findings({ tools, timeline })[0].tools).toHaveLength(count);
    const checker = await loadChecker(wasm);
    rows.push([
      `${count} tools, ${timeline.length} records`,
      await time(async () => findings(await loadChecker(wasm)), 7),
      await time(() => findings(checker), 7),
      await time(() => expect(checker.chart({ timeline }).lanes).toHaveLength(count), 7),
      await time(() => expect(checker.exportTimeline({ tools, timeline })).toContain('toolhoist-timeline'), 7),
    ]);
  }
  printTable(['Median, ms', 'Findings, new schemas', 'Findings again', 'Chart', 'Export'], rows);
});
