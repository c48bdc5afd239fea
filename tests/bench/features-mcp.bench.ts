// Six jobs through `toolhoist mcp`, and through chrome-devtools-mcp on `toolhoist serve`. Each script takes the fewest
// steps that its tools allow, uses only what earlier results told it, and runs no script of its own in the browser.
// TOOLHOIST_BASELINE names a built checkout to take `serve` from.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { file, fromRoot, offlineEnvironment } from '../check/command.js';
import { type Agent, connect, mcpCommand } from '../mcp/agent.js';
import { faultyLibrary, PIXEL, REQUESTS, TASKS } from '../mcp/tasks.js';
import { devtoolsMcpCommand } from '../support/devtools-mcp.js';
import { Origin } from '../support/web.js';
import { figure, printTable, withSpread } from './support/figures.js';

test.describe.configure({ timeout: 600_000 });

async function tally(agent: Agent, jobs: [string, () => Promise<unknown>][]) {
  const rows: [string, number, number, number][] = [['Definitions', 0, agent.definitions, 0]];
  for (const [title, job] of jobs) {
    const [{ calls, bytes }, began] = [{ ...agent.state }, performance.now()];
    await job();
    rows.push([title, agent.state.calls - calls, agent.state.bytes - bytes, performance.now() - began]);
  }
  await agent.close();
  const sum = (column: 1 | 2 | 3) => rows.reduce((total, row) => total + row[column], 0);
  const all = [...rows, ['All', sum(1), sum(2), sum(3)] as const];
  printTable(
    ['Job', 'Calls', 'Bytes', 'ms'],
    all.map(([title, ...figures]) => [title, ...figures.map(figure)]),
  );
}

/** With no map, the menu says which pages there are. */
async function findByMenu(agent: Agent) {
  await agent.call('playground_navigate', { path: '/wp-admin/' });
  const { links } = (await agent.call('playground_read_page')).value;
  const { tools } = (
    await agent.call('playground_navigate', { path: links.find(({ text }) => /Loans/.test(text)).url })
  ).value;
  expect(tools).toContain('library_filter_loans');
  const listed = (await agent.list()).find(({ name }) => name === 'library_filter_loans');
  agent.state.bytes += JSON.stringify(listed).length;
  expect((await agent.call(listed.name, { text: 'x' })).value).toEqual({ loans: [] });
}

for (const hasMap of [true, false]) {
  test(`six jobs: toolhoist mcp, ${hasMap ? 'with' : 'without'} a map`, async () => {
    const plugin = faultyLibrary();
    const map = hasMap ? ['--map', fromRoot('examples/library/tools.json')] : [];
    const agent = await connect(mcpCommand(['--plugin', plugin.folder, ...map]));
    const jobs = Object.entries(TASKS).map(([title, task]): [string, () => Promise<unknown>] => [
      title,
      () => task(agent, plugin),
    ]);
    if (!hasMap) jobs[0][1] = () => findByMenu(agent);
    await tally(agent, jobs);
  });
}

test('six jobs: chrome-devtools-mcp on toolhoist serve', async () => {
  const plugin = faultyLibrary();
  const cli = join(process.env.TOOLHOIST_BASELINE ?? fromRoot(''), 'dist/cli.js');
  const server = spawn(process.execPath, [cli, 'serve', '--plugin', plugin.folder, '--port', '0']);
  const [url] = /http:\S+/.exec(String(await once(server.stdout, 'data')));
  const agent = await connect({ ...mcpCommand([]), ...devtoolsMcpCommand(offlineEnvironment()) });
  const use = async (name: string, input = {}) => (await agent.call(name, { pageId: 1, ...input })).text;
  const call = (toolName: string, input: object) =>
    use('execute_webmcp_tool', { toolName, input: JSON.stringify(input) });
  const go = (path: string) => call('playground_navigate', { path });
  const [find, post, upload, title, recover, mend] = Object.keys(TASKS);
  try {
    await tally(agent, [
      [
        'Open the site',
        async () => {
          await use('navigate_page', { url });
          await use('wait_for', { text: ['library__find-books'], timeout: 90_000 });
          expect(await use('list_webmcp_tools')).toContain('playground_request');
        },
      ],
      [
        find,
        async () => {
          await go('/wp-admin/');
          const [, path] = /link "Loans" url="[^"]*?(\/wp-admin\/[^"]+)"/.exec(await use('take_snapshot'));
          await go(path);
          expect(await use('list_webmcp_tools')).toContain('library_filter_loans');
          expect(await call('library_filter_loans', { text: 'x' })).toContain('loans');
        },
      ],
      [post, async () => expect(await call('playground_request', REQUESTS.post)).toContain('Pick them firm')],
      [
        upload,
        async () => {
          await go('/wp-admin/media-new.php');
          const [, uid] = /uid=(\S+) button "Select Files"/.exec(await use('take_snapshot'));
          await use('upload_file', { uid, filePaths: [file('pixel.png', Buffer.from(PIXEL, 'base64'))] });
          expect(await use('wait_for', { text: ['Copy URL'], timeout: 30_000 })).toContain('pixel');
        },
      ],
      [title, async () => expect(await call('playground_request', REQUESTS.title)).toContain('Orchard')],
      [
        recover,
        async () => {
          await go('/wp-admin/admin.php?page=loan');
          expect(await use('take_snapshot')).toContain('not allowed');
          expect(await go('/wp-admin/')).toContain('library__add-book');
        },
      ],
      [
        mend,
        async () => {
          await go('/wp-admin/tools.php');
          expect(await use('take_snapshot')).toContain('library_forgotten');
          plugin.mend();
          expect(await use('wait_for', { text: ['Categories and Tags Converter'], timeout: 30_000 })).toContain(
            'Converter',
          );
        },
      ],
    ]);
  } finally {
    server.kill();
    await agent.close();
  }
});

test('toolhoist mcp: starting, and calls of each size', async () => {
  const site = await Origin.start('localhost');
  const echo = `<script>document.modelContext.registerTool({ name: 'echo', description: 'Echoes.', execute: (input) => input })</script>`;
  const rows = [];
  const time = async (label: string, rounds: number, work: () => Promise<unknown>) => {
    const samples = [];
    while (samples.length < rounds) {
      const began = performance.now();
      await work();
      samples.push(performance.now() - began);
    }
    rows.push([label, withSpread(samples)]);
  };
  const start = (args: string[]) => connect(mcpCommand(args));
  const onSite = ['--url', site.serve(echo, { path: '/' })];
  const agents: Agent[] = [];
  await time('To the first listing', 1, async () => agents.push(await start(onSite)));
  await time('Then to the first result, --url', 1, () => agents[0].call('echo'));
  for (const [label, length, rounds] of [
    ['10 bytes', 10, 200],
    ['1 MB', 1e6, 9],
  ] as const) {
    await time(`A call of ${label}`, rounds, async () =>
      expect((await agents[0].call('echo', { text: 'x'.repeat(length) })).value.text).toHaveLength(length),
    );
  }
  await agents[0].close();
  await time('To the first result, in the sandbox', 3, async () => {
    const agent = await start([]);
    expect((await agent.call('playground_get_current_url')).value).toEqual({ url: '/' });
    await agent.close();
  });
  await site.close();
  printTable(['toolhoist mcp', 'Median, ms'], rows);
});
