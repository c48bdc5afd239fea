import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { loadChecker } from '../../crates/check/js/index.js';
import { ADMIN, check, example, fromRoot, scenario } from '../check/command.js';
import { Origin } from '../support/web.js';
import { startWordPress } from '../wordpress/site.js';
import { printTable, withSpread } from './support/figures.js';

const ROUNDS = 3;

async function time(work: () => unknown, rounds = ROUNDS): Promise<string> {
  const samples: number[] = [];
  while (samples.length < rounds) {
    const began = performance.now();
    await work();
    samples.push(performance.now() - began);
  }
  return withSpread(samples);
}

/** The whole command, from the start of Node to its exit, writing every kind of report. */
const timeCommand = (args: string[], verdict: RegExp, env = {}) =>
  time(async () => {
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

test('toolhoist check: the tour of WordPress', async () => {
  const examples = ['--plugin', ...['counter', 'event-drafts', 'search-blocks'].map(example)];
  const site = await startWordPress({ toolhoist: false });
  try {
    // Fills the cache of downloads.
    await check([scenario({ goto: '/' }), ...examples]);
    const rows = [
      ['--plugin, one example', await timeCommand(['--plugin', example('counter')], /^Passed: no findings.* 11 pages/)],
      ['--plugin, three examples', await timeCommand(examples, /^Passed: no findings.* 15 pages/)],
      [
        '--plugin, the faulty one',
        await timeCommand(['--plugin', fromRoot('fixtures/faulty-plugin')], /^Failed: 16 e/),
      ],
      ['--url, under php -S', await timeCommand(['--url', site.url], /^Failed: 1 error.* 11 pages/, ADMIN)],
    ];
    printTable(['Tour', 'Median, ms'], rows);
  } finally {
    await site.close();
  }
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
      rows.push([`One page of ${tools} tools`, await timeCommand(['--url', offering(tools)], verdict)]);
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
      rows.push([label, await timeCommand([steps, '--url', offering(tools)], /^Passed/)]);
    }
  } finally {
    site.close();
  }
  printTable(['Check', 'Median, ms'], rows);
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
