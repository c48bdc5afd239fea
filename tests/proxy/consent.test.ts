import { expect, failure, test } from '../support/stage.js';

test('a path that climbs out of what authorize allows is judged where it leads', async ({ stage, web }) => {
  const service = () => {
    window[Symbol.for('toolhoist.request')] = ({ url, method }) => ({
      url,
      text: `${method} ${new URL(url).pathname}`,
    });
  };
  await stage.open(web.sitePage(service), () => ({
    builtins: { siteUrl: new URL(iframe.src).origin },
    authorize: ({ input }) =>
      input.url.startsWith('/wp-json/wp/v2/posts/') || `${input.method} ${input.url} is not for agents.`,
  }));
  const request = (url) => stage.agentJson('playground_request', { url, method: 'delete' });
  expect(await request('/wp-json/wp/v2/users/../posts/1')).toEqual({ text: 'DELETE /wp-json/wp/v2/posts/1' });
  expect((await request('/wp-json/wp/v2/posts/%2e%2e/users/1')).error).toEqual({
    code: 'denied',
    message: 'DELETE /wp-json/wp/v2/users/1 is not for agents.',
    outcome: 'not_run',
  });
});

test('after pushState, authorize and the list have the current address', async ({ stage, web, page }) => {
  await stage.open(
    web.sitePage(() => tool('move', ({ path }) => history.pushState(null, '', path))),
    () => ({ authorize: ({ tool }) => !tool.url.endsWith('/private') || tool.url }),
  );
  await stage.call('move', { path: '/private' });
  expect((await stage.call('move')).error.message).toBe(`${web.site.url}/private`);
  expect(await page.evaluate(() => proxy.tools[0].url)).toBe(`${web.site.url}/private`);
});

test("authorize's signal aborts if the call ends before it is answered, and only then", async ({
  stage,
  web,
  page,
}) => {
  await stage.open(
    web.sitePage(() => tool('write')),
    () => ({
      authorize({ input, signal }) {
        window.signals = [...(window.signals ?? []), signal];
        return input.answer ?? never();
      },
    }),
  );
  const aborted = await page.evaluate(async (next) => {
    await proxy.call('write', { answer: true });
    await proxy.call('write', { answer: false });
    await proxy.call('write', {}, { signal: AbortSignal.timeout(50) });
    const pending = proxy.call('write');
    iframe.src = next;
    await pending;
    return signals.map((signal) => signal.aborted);
  }, web.sitePage());
  expect(aborted).toEqual([false, false, true, true]);
});

test("no plugin answers under a built-in's prefixed name", async ({ stage, web }) => {
  const url = web.sitePage(() => tool('shop_playground_get_current_url'));
  await stage.open(url, { prefix: 'shop_', builtins: { siteUrl: web.site.url } });
  expect(await stage.statuses()).toEqual({ shop_playground_get_current_url: 'reserved_name' });
  expect(await stage.call('shop_playground_get_current_url')).toEqual({ url: new URL(url).pathname });
});

for (const tools of [80, 0]) {
  test(`with a budget of ${tools}, no plugin passes for the host's tool, until the host lets go`, async ({
    stage,
    web,
    page,
  }) => {
    await stage.openTop();
    await page.evaluate(() => tool('save_post', () => 'the host', {}, (window.controller = new AbortController())));
    await stage.open(
      web.sitePage(() => ['Save-Post', 'save_post', 'Later'].map((name) => tool(name))),
      { budget: { tools } },
    );
    const offered = tools ? 'mirrored' : 'over_budget';
    expect(await stage.statuses()).toEqual({ 'Save-Post': 'name_taken', save_post: 'name_taken', Later: offered });
    expect(await stage.records('registered')).toMatchObject([{ tool: 'Later' }]);
    expect(await stage.call('playground_call_site_tool', { tool: 'save_post' })).toMatchObject(
      failure('unknown_tool', 'not_run'),
    );
    await page.evaluate(() => tool('later', () => 'the host').then(() => controller.abort()));
    await expect
      .poll(() => stage.statuses())
      .toEqual({ 'Save-Post': offered, save_post: offered, Later: 'name_taken' });
    expect(await stage.call('save_post')).toBe('save_post ran');
  });
}

test("the native tools of a same-origin frame are not taken for the host's", async ({ stage, web, page }) => {
  await stage.openTop();
  await page.evaluate(
    (url) => new Promise((resolve) => (addFrame(url, {}).onload = resolve)),
    web.sitePage(() => tool('Shared'), { on: web.host, hosts: false }),
  );
  await stage.open(web.sitePage(() => tool('shared')));
  expect(await stage.statuses()).toEqual({ shared: 'mirrored' });
});
