import { servePlayground } from '../support/playground/index.js';
import { expect, failure, test } from '../support/stage.js';

const plugin = () => {
  tool('echo', (input) => input, { inputSchema: { properties: [] } });
  tool('fails', () => Promise.reject(new Error('Post not found')));
  tool('hang', never);
  tool('playground_impostor');
};

async function openPlayground(stage, release = 'current', options = '{}') {
  const playground = await servePlayground(stage.web);
  const site = playground.sitePage(plugin);
  const remote = playground.remotePage(site, release);
  await stage.openTop(playground.head);
  await stage.page.evaluate(`(async () => {
    await connectPlayground(addFrame('${remote}'));
    window.proxy = await attachPlayground(client, ${options});
    await proxy.settled();
  })()`);
  return { playground, site: stage.frame(site), remote: stage.frame(remote) };
}

test('a stock Playground gets the same policy, timeline and failures', async ({ stage }) => {
  await openPlayground(stage, 'current', '{ authorize: ({ input }) => !input.forbidden }');
  expect(await stage.statuses()).toEqual({
    echo: 'mirrored',
    fails: 'mirrored',
    hang: 'mirrored',
    playground_impostor: 'reserved_name',
  });
  expect(await stage.agentJson('echo', { a: [1] })).toEqual({ a: [1] });
  expect(await stage.agentJson('echo', { forbidden: true })).toMatchObject(failure('denied', 'not_run'));
  expect((await stage.agentJson('fails')).error).toEqual({
    code: 'tool_error',
    message: 'Post not found',
    outcome: 'failed',
  });
  expect(await stage.records('repaired')).toMatchObject([{ tool: 'echo' }]);
});

test('whole lists become deltas, across navigations too', async ({ stage, page }) => {
  const { playground, site } = await openPlayground(stage);
  await page.evaluate(() => (window.toolChanges = 0));
  await site.evaluate(() => tool('late'));
  await stage.expectTop(['echo', 'fails', 'hang', 'late']);
  expect(await page.evaluate(() => toolChanges)).toBe(1);
  await page.evaluate(
    (url) => client.goTo(url),
    playground.sitePage(() => tool('next')),
  );
  await stage.expectTop(['next']);
  expect(await stage.agentCall('next')).toBe('next ran');
});

for (const release of ['current', 'newer']) {
  test(`cancelling and detaching work with a ${release} Playground`, async ({ stage, page }) => {
    const { remote, site } = await openPlayground(stage, release);
    expect(await page.evaluate(() => proxy.call('hang', {}, { signal: AbortSignal.timeout(100) }))).toMatchObject(
      failure('cancelled', 'unknown'),
    );
    await page.evaluate(() => proxy.detach());
    const expected = release === 'newer' ? [true, 0] : [undefined, 1];
    await expect.poll(() => remote.evaluate(() => [window.cancelledRunningCall, listeners.size])).toEqual(expected);
    await site.evaluate(() => tool('unheard'));
    await page.evaluate(() => client.isReady());
    expect(await stage.topNames()).toEqual([]);
  });
}

test('a newer Playground says when a page left, and when a result has no JSON', async ({ stage, web }) => {
  const { site } = await openPlayground(stage, 'newer');
  await site.evaluate(() => [tool('big', () => 1n), tool('leave', ({ url }) => never((location.href = url)))]);
  await stage.expectTop(['big', 'echo', 'fails', 'hang', 'leave']);
  expect(await stage.call('big')).toMatchObject(failure('unserializable', 'unknown'));
  expect(await stage.call('leave', { url: web.site.serve('plain') })).toMatchObject(failure('navigated', 'unknown'));
  expect(await stage.statuses()).toEqual({});
});

test("it lives beside Playground's own registerWebMCPTools", async ({ stage, page }) => {
  const { site } = await openPlayground(stage, 'current', '{ budget: { tools: 2 } }');
  await page.evaluate(() => registerWebMCPTools({ getClient: () => client, list: () => [] }));
  expect(await stage.agentJson('playground_get_current_url')).toEqual({ url: site.url() });
  expect(await stage.agentJson('playground_call_site_tool', { tool: 'echo', arguments: { a: 1 } })).toEqual({ a: 1 });
  await page.evaluate(() => proxy.detach());
  expect(await stage.topNames()).toContain('playground_execute_php');
});

test('a Playground with no WebMCP, a wrong client and an option for frames each get a clear error', async ({
  stage,
  page,
}) => {
  await expect(openPlayground(stage, 'ancient')).rejects.toThrow('does not offer its WebMCP tools');
  await expect(page.evaluate(() => attachPlayground({}))).rejects.toThrow('needs a Playground client');
  await expect(page.evaluate(() => attachPlayground(client, { origins: [origin] }))).rejects.toThrow('"origins"');
});

test("Playground's own failures are not taken for a failed tool", async ({ stage }) => {
  const { site } = await openPlayground(stage);
  await site.evaluate(() => tool('rejects', ({ message }) => Promise.reject(new Error(message))));
  await stage.expectTop(['echo', 'fails', 'hang', 'rejects']);
  const fates = {
    'The WebMCP tool "rejects" did not respond within 60 seconds.': failure('timeout', 'unknown'),
    'The WordPress page changed before the WebMCP tool responded. The operation may have completed; check before retrying.':
      failure('navigated', 'unknown'),
    'The tool returned a value that cannot be serialized to JSON.': failure('unserializable', 'unknown'),
    'Unknown WebMCP tool: rejects': failure('unknown_tool', 'not_run'),
    // A tool that has run may speak of another.
    'Unknown WebMCP tool: other': failure('tool_error', 'failed'),
  };
  for (const [message, fate] of Object.entries(fates))
    expect(await stage.call('rejects', { message })).toMatchObject(fate);
});

test('a result reaches the caller as JSON would carry it, up to the limit', async ({ stage, page }) => {
  await stage.openTop();
  const fates = await page.evaluate(async () => {
    const MIB = 2 ** 20;
    const cycle = {};
    cycle.self = cycle;
    const shared = ['x'.repeat(MIB)];
    const results = {
      plain: { rows: [{ id: 1, tags: [], text: 'é', parent: null }] },
      converted: [new Date(0), undefined, Number.NaN, new Map([[1, 2]]), { left: undefined }],
      largest: ['x'.repeat(16 * MIB - 4)],
      long: ['x'.repeat(16 * MIB - 3)],
      escaped: ['\0'.repeat(3 * MIB)],
      keyed: { ['\0'.repeat(3 * MIB)]: 1 },
      numbers: Array(MIB).fill(-1.2345678901234567e-6),
      repeated: Array(17).fill(shared),
      cycle,
      bigint: [1n],
    };
    const proxy = await attachPlayground({
      onWebMCPToolsChanged: async (tell) => tell([{ name: 'give', description: 'd' }]),
      callWebMCPTool: async (_, { name }) => results[name],
    });
    await proxy.settled();
    const fates = {};
    for (const name in results) {
      const result = await proxy.call('give', { name });
      fates[name] = result.error?.code ?? (name === 'largest' ? result[0].length : result);
    }
    return fates;
  });
  expect(fates).toStrictEqual({
    plain: { rows: [{ id: 1, tags: [], text: 'é', parent: null }] },
    converted: ['1970-01-01T00:00:00.000Z', null, null, {}, {}],
    largest: 16 * 2 ** 20 - 4,
    ...Object.fromEntries(['long', 'escaped', 'keyed', 'numbers', 'repeated'].map((name) => [name, 'too_large'])),
    cycle: 'unserializable',
    bigint: 'unserializable',
  });
});
