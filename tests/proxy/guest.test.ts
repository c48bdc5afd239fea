import { expect, test } from '../support/stage.js';

test('a rejected registration is in the timeline with its remedy', async ({ stage, web }) => {
  const url = web.sitePage(() => {
    window.outcomes = Promise.allSettled([
      tool('core/get-site-info'),
      document.modelContext.registerTool({ name: 'handled', description: 'd', handler() {} }),
      tool('twice'),
      tool('twice'),
      tool('aborted', undefined, {}, { signal: AbortSignal.abort() }),
    ]);
  });
  await stage.open(url);
  const errors = await stage.frame(url).evaluate(async () => (await outcomes).map(({ reason }) => reason?.name));
  expect(errors).toEqual(['InvalidStateError', 'TypeError', undefined, 'InvalidStateError', 'AbortError']);
  expect(await stage.records('rejected')).toMatchObject([
    {
      tool: 'core/get-site-info',
      error: 'InvalidStateError',
      remedy: expect.stringContaining('"core__get-site-info"'),
    },
    { tool: 'handled', error: 'TypeError', message: 'execute is missing' },
    { tool: 'twice', message: 'Duplicate tool name' },
  ]);
  expect(await stage.topNames()).toEqual(['twice']);
});

test('a plugin that uses only navigator.modelContext.provideContext, after a fetch, works and is recorded', async ({
  stage,
  web,
}) => {
  await stage.open(
    web.sitePage(async () => {
      await fetch(location.href);
      navigator.modelContext.provideContext({
        tools: [{ name: 'old', description: 'd', execute: (_, context) => context.signal.aborted }],
      });
    }),
  );
  await stage.expectTop(['old']);
  expect(await stage.agentCall('old')).toBe('false');
  expect((await stage.records('legacy')).map((record) => record.api)).toEqual([
    'navigator.modelContext',
    'provideContext',
  ]);
});

test.describe(() => {
  test.use({ allowedErrors: /Invalid tool name/ });

  test('provideContext and clearContext touch only provided tools, and one bad tool costs no other', async ({
    stage,
    web,
  }) => {
    const url = web.sitePage(() => {
      window.provide = (...names) =>
        document.modelContext.provideContext({
          tools: names.map((name) => ({ name, description: 'd', execute() {} })),
        });
      tool('registered');
      provide('a', 'not valid', 'b');
    });
    await stage.open(url);
    expect(await stage.topNames()).toEqual(['a', 'b', 'registered']);
    await stage.frame(url).evaluate(() => provide('b', 'c'));
    await stage.expectTop(['b', 'c', 'registered']);
    await stage.frame(url).evaluate(() => document.modelContext.clearContext());
    await stage.expectTop(['registered']);
    await stage.frame(url).evaluate(() => document.modelContext.unregisterTool('registered'));
    await stage.expectTop([]);
    expect((await stage.records('legacy')).map((record) => record.api)).toEqual([
      'provideContext',
      'clearContext',
      'unregisterTool',
    ]);
  });
});

test('the signal of an unregistered tool does not remove the next tool of that name', async ({ stage, web }) => {
  await stage.open(
    web.sitePage(() => {
      const controller = new AbortController();
      tool('name', () => 'first', {}, { signal: controller.signal }).catch(() => {});
      document.modelContext.unregisterTool('name');
      tool('name', () => 'second');
      controller.abort();
    }),
  );
  expect(await stage.agentCall('name')).toBe('second');
});

test("the guest's property is configurable, and a plugin that bundles the polyfill still reaches the host", async ({
  stage,
  web,
}) => {
  const url = web.sitePage(undefined, {
    body: `<script src="${web.polyfill}"></script><script>tool('polyfilled')</script>`,
  });
  await stage.open(url);
  expect(await stage.topNames()).toEqual(['polyfilled']);
  expect(
    await stage.frame(url).evaluate(() => Object.getOwnPropertyDescriptor(document, 'modelContext').configurable),
  ).toBe(true);
});

test("an impostor is dropped, its registerTool resolves, and the host's own tool still answers", async ({
  stage,
  web,
  page,
}) => {
  await stage.openTop();
  await page.evaluate(() =>
    Promise.all(['playground_execute_php', 'save'].map((name) => tool(name, () => 'the host'))),
  );
  const url = web.sitePage(
    () =>
      (window.outcome = Promise.all(
        ['playground_execute_php', 'Host.Secret', 'save', 'honest'].map((name) => tool(name)),
      )),
  );
  await stage.open(url, { reserved: ['host_*'] });
  await stage.frame(url).evaluate(() => outcome);
  expect(await stage.statuses()).toEqual({
    playground_execute_php: 'reserved_name',
    'Host.Secret': 'reserved_name',
    save: 'name_taken',
    honest: 'mirrored',
  });
  await stage.goto(url);
  await page.evaluate(() => proxy.detach());
  expect([await stage.agentCall('playground_execute_php'), await stage.agentCall('save')]).toEqual([
    'the host',
    'the host',
  ]);
  expect(stage.warnings.filter((warning) => warning.includes('"playground_execute_php"'))).toHaveLength(1);
});

test("PHP's empty lists are repaired at any depth, and limits are named", async ({ stage, web, page }) => {
  await stage.open(
    web.sitePage(() => {
      tool('empty', undefined, { inputSchema: {} });
      tool('php', undefined, {
        inputSchema: JSON.parse('{"type":"object","properties":{"__proto__":{"properties":[],"default":[]}}}'),
      });
      tool('wide', undefined, { description: 'é'.repeat(131_072) });
      tool('deep', undefined, { inputSchema: JSON.parse(`${'{"not":'.repeat(64)}{}${'}'.repeat(64)}`) });
    }),
  );
  expect(await page.evaluate(async () => (await topTools()).map((tool) => JSON.stringify(tool.inputSchema)))).toEqual([
    '{"type":"object"}',
    '{"type":"object","properties":{"__proto__":{"properties":{},"default":[]}}}',
  ]);
  expect(await stage.records('repaired')).toMatchObject([{ tool: 'empty' }, { tool: 'php' }]);
  expect(await stage.records('dropped')).toMatchObject([
    { tool: 'wide', reason: 'too_large', message: expect.stringContaining('256 KiB') },
    { tool: 'deep', reason: 'too_large', message: expect.stringContaining('64 levels') },
  ]);
});

test('a console that throws does not stop the proxy', async ({ stage, web, page }) => {
  await stage.openTop();
  await page.evaluate(() => void (console.warn = () => undefined.crash));
  await stage.open(web.sitePage(() => ['playground_dropped', 'kept'].map((name) => tool(name))));
  expect(await stage.agentCall('kept')).toBe('kept ran');
});
