// Six jobs through `toolhoist mcp`, and through chrome-devtools-mcp on `toolhoist serve`. Each script takes the fewest
// steps that its tools allow, uses only what earlier results told it, and runs no script of its own in the browser.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from '@playwright/test';
import { fromRoot, offlineEnvironment } from '../check/command.js';
import { Scratch } from '../host-page/sandbox.js';
import { type Agent, connect, mcpCommand } from '../mcp/agent.js';
import { faultyLibrary, PIXEL, REQUESTS, TASKS } from '../mcp/tasks.js';
import { devtoolsMcpCommand } from '../support/devtools-mcp.js';
import { Origin } from '../support/web.js';
import { elapsed } from './support/elapsed.js';
import { figure, median, printTable, withSpread } from './support/figures.js';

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
  // chrome-devtools-mcp uploads only from the temporary folder.
  const scratch = new Scratch();
  const cli = fromRoot('dist/cli.js');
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
          await use('upload_file', { uid, filePaths: [scratch.write('pixel.png', Buffer.from(PIXEL, 'base64'))] });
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
    scratch.remove();
    await agent.close();
  }
});

test('one tool through both servers, by turns', async () => {
  const site = await Origin.start('localhost');
  const echo = `<script>document.modelContext.registerTool({ name: 'echo', description: 'Echoes.', execute: (input) => input })</script>`;
  const url = site.serve(echo, { path: '/' });
  // chrome-devtools-mcp opens the page itself, so its calls pass through no proxy.
  const servers = [
    async () => {
      const agent = await connect(mcpCommand(['--url', url]));
      return { agent, echo: (input: object) => agent.call('echo', input) };
    },
    async () => {
      const agent = await connect({ ...mcpCommand([]), ...devtoolsMcpCommand(offlineEnvironment()) });
      await agent.call('navigate_page', { pageId: 1, url });
      const echo = (input: object) =>
        agent.call('execute_webmcp_tool', { pageId: 1, toolName: 'echo', input: JSON.stringify(input) });
      return { agent, echo };
    },
  ];
  const samples = new Map<string, number[][]>();
  const note = (label: string, server: number, ms: number) => {
    if (!samples.has(label)) samples.set(label, [[], []]);
    samples.get(label)[server].push(ms);
  };
  const posts = Array.from({ length: 200 }, (_, id) => ({ id, title: `Post "${id}"`, tags: ['pears', 'café'] }));
  for (let round = 0; round < 3; round++) {
    const running: Awaited<ReturnType<(typeof servers)[0]>>[] = [];
    const call = async (server: number, input: object) => {
      const { text } = await running[server].echo({ ...input, mark: 'echoed' });
      expect(text.includes('echoed') && text.length > JSON.stringify(input).length).toBe(true);
    };
    for (const [server, start] of servers.entries()) {
      const first = async () => call(running.push(await start()) - 1, {});
      note('From starting the server to the first result', server, await elapsed(first));
    }
    for (const [label, input, calls] of [
      ['The next 10 small calls, each', { n: 1 }, 10],
      ['A small call, warm', { n: 1 }, 60],
      ['200 objects each way', { posts }, 10],
      ['1 MB each way', { text: 'x'.repeat(1e6) }, 5],
    ] as const) {
      for (let turn = 0; turn < 2 * calls; turn++) note(label, turn % 2, await elapsed(() => call(turn % 2, input)));
    }
    await Promise.all(running.map(({ agent }) => agent.close()));
  }
  await site.close();
  printTable(
    ['Median, ms', 'toolhoist mcp --url', 'chrome-devtools-mcp', 'Faster by'],
    [...samples].map(([label, [ours, theirs]]) => [
      label,
      withSpread(ours),
      withSpread(theirs),
      `${figure(median(theirs) / median(ours))}x`,
    ]),
  );
});

test('toolhoist mcp: starting the sandbox', async () => {
  const [listing, result] = [[], []];
  for (let round = 0; round < 3; round++) {
    let agent: Agent;
    listing.push(await elapsed(async () => (agent = await connect(mcpCommand([])))));
    result.push(
      await elapsed(async () => expect((await agent.call('playground_get_current_url')).value).toEqual({ url: '/' })),
    );
    await agent.close();
  }
  printTable(['To the first listing, ms', 'Then to the first result'], [[withSpread(listing), withSpread(result)]]);
});
