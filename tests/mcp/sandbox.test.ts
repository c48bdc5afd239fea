import { writeFileSync } from 'node:fs';
import { test as base, expect } from '@playwright/test';
import { file, fromRoot } from '../check/command.js';
import { type Agent, CURRENT, connect, mcpCommand, type Options, PREVIOUS } from './agent.js';
import { BLOCKS, faultyLibrary, PIXEL, TASKS } from './tasks.js';

const test = base.extend<{ start(args: string[], options?: Options): Promise<Agent> }>({
  start: async ({ browserName: _ }, use) => {
    const agents: Agent[] = [];
    await use(async (args, options) => agents[agents.push(await connect(mcpCommand(args), options)) - 1]);
    await Promise.all(agents.map((agent) => agent.close()));
  },
});
test.describe.configure({ timeout: 180_000 });

for (const [client, options] of [
  [`a client of ${CURRENT}`, { revision: CURRENT, followsChanges: true }],
  [`a client of ${PREVIOUS}`, { revision: PREVIOUS, followsChanges: true }],
  ['a client that ignores changes of the list', {}],
] as const) {
  test(`${client} does six jobs on the whole site`, async ({ start }) => {
    const plugin = faultyLibrary();
    const agent = await start(['--plugin', plugin.folder, '--map', fromRoot('examples/library/tools.json')], options);
    const fixed = agent.names();
    expect(agent.definitions).toBeLessThan(8000);
    const results = [];
    for (const [title, task] of Object.entries(TASKS)) results.push(await test.step(title, () => task(agent, plugin)));
    const image = await agent.call('playground_request', { url: results.find(Boolean) });
    expect(image.value.base64).toBe(PIXEL);

    if ('followsChanges' in options) await expect.poll(agent.names).toContain('library__add-book');
    else expect(agent.names()).toEqual(fixed);
    const added = await agent.call('library__add-book', { title: 'Emma', author: 'Jane Austen' });
    expect(added.isError).toBeUndefined();
    expect(JSON.parse(added.content.at(-1).text)).toEqual(added.value);
  });
}

test('an agent writes in the editor, keeps its unsaved work, and changes user', async ({ start }) => {
  const source = (name: string) => `<?php /* Plugin Name: Memo */
    add_action('wp_print_footer_scripts', function () { ?><script>
      document.modelContext.registerTool({ name: '${name}', description: 'Reads the memo.', execute: () => 'Buy pears.' });
    </script><?php });`;
  const plugin = file('memo.php', source('memo.read'));
  const agent = await start(['--plugin', plugin]);
  const inEditor = async (tool: string, input: object) =>
    (await agent.call('playground_call_site_tool', { tool, arguments: input, page: '/wp-admin/post-new.php' })).value;

  expect((await agent.call('memo.read')).text).toBe('Buy pears.');
  expect((await agent.list()).map(({ name }) => name)).toContain('memo_read');
  expect((await agent.call('memo_read')).text).toBe('Buy pears.');

  const titled = await inEditor('editor_set_title', { title: 'Storing pears' });
  const written = (await agent.call('editor_insert_blocks', { markup: BLOCKS, revision: titled.revision })).value;
  for (const [tool, input] of [
    ['playground_navigate', { path: '/' }],
    ['toolhoist_login', { user: 'visitor' }],
  ] as const) {
    expect((await agent.call(tool, input)).value.error).toMatchObject({ code: 'unsaved_changes', outcome: 'not_run' });
  }
  writeFileSync(plugin, source('playground_memo').replace('function () {', 'function () { echo $unset;'));
  const saved = await agent.call('editor_save_draft', { revision: written.revision });
  expect(saved.text).toContain('It will be reloaded once the open page has no unsaved changes.');
  const stored = await agent.call('playground_execute_php', {
    code: `echo get_post(${saved.value.postId})->post_content;`,
  });
  expect(stored.text).toContain('was reloaded');
  expect(stored.value.text).toContain('<p>Pick them firm.</p>');

  await agent.call('playground_navigate', { path: '/' });
  expect((await agent.call('toolhoist_login', { user: 'author' })).value.user.roles).toEqual(['author']);
  expect((await agent.call('toolhoist_logs')).value.entries).toContainEqual(
    expect.objectContaining({ level: 'php warning', at: 'wp-content/plugins/memo/memo.php:2' }),
  );
  expect((await agent.call('toolhoist_logs')).value.entries).toEqual([]);
  expect((await agent.call('toolhoist_check')).value.findings).toContainEqual(
    expect.objectContaining({ code: 'reserved_name', tools: ['playground_memo'] }),
  );
  expect((await agent.call('toolhoist_screenshot')).content).toMatchObject([{ type: 'image', mimeType: 'image/jpeg' }]);
  expect(await agent.call('toolhoist_login', { user: 'nobody' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('editor'),
  });
});

test('a plugin that cannot start is reported to the agent, and the next call tries again', async ({ start }) => {
  const plugin = file('early.php', '<?php /* Plugin Name: Early */\necho (;');
  const agent = await start(['--plugin', plugin]);
  expect(await agent.call('playground_get_current_url')).toMatchObject({
    isError: true,
    text: expect.stringMatching(/did not start.*syntax error.*early\.php.*2/s),
  });
  writeFileSync(plugin, '<?php /* Plugin Name: Early */');
  expect((await agent.call('playground_get_current_url')).value).toEqual({ url: '/' });
});
