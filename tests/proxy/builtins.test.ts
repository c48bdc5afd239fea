import { expect, failure, test } from '../support/stage.js';

test('the built-ins drive a nested site in a subfolder, also from a page with no guest', async ({
  stage,
  web,
  page,
}) => {
  const home = web.sitePage(() => tool('home'), { path: '/blog/' });
  web.sitePage(() => document.modelContext.waitForToolsUntil(sleep(200).then(() => tool('admin'))), {
    path: '/blog/admin/',
  });
  web.site.serve('', { path: '/blog/admin', status: 301, headers: { location: '/blog/admin/' } });
  web.site.serve('{}', { path: '/blog/json', headers: { 'content-type': 'application/json' } });
  web.site.serve('', { path: '/blog/out', status: 302, headers: { location: web.sitePage() } });
  const middle = web.middlePage([home]);
  await stage.open(middle, { builtins: { siteUrl: `${web.site.url}/blog` }, prefix: 'p_' });
  const navigate = (path) => stage.agentJson('p_playground_navigate', { path });
  const currentUrl = () => stage.agentJson('p_playground_get_current_url');

  expect(await navigate('/admin')).toEqual({ url: '/admin/', status: 200, tools: ['p_admin'] });
  expect(await stage.agentCall('p_admin')).toBe('admin ran');
  expect(await navigate('/admin/#tab')).toEqual({ url: '/admin/#tab', status: 200, tools: ['p_admin'] });
  await page.frames()[2].evaluate(() => history.pushState(null, '', '?pushed'));
  expect(await currentUrl()).toEqual({ url: '/admin/?pushed' });
  expect(await stage.agentJson('p_playground_request', { url: '/json' })).toMatchObject(
    failure('unavailable', 'not_run'),
  );

  expect(await navigate('/json')).toMatchObject({
    url: '/json',
    tools: [],
    note: expect.stringContaining('No page answered'),
  });
  expect(await currentUrl()).toEqual({ url: '/json', note: expect.stringContaining('p_playground_request') });
  expect(await navigate('/')).toEqual({ url: '/', status: 200, tools: ['p_home'] });

  expect(await navigate('/../elsewhere')).toMatchObject(failure('denied', 'not_run'));
  expect(await navigate('/out')).toMatchObject(failure('tool_error', 'unknown'));
  expect(await currentUrl()).toMatchObject(failure('unavailable', 'not_run'));
  expect(await navigate('/')).toEqual({ url: '/', status: 200, tools: ['p_home'] });
  expect(page.frames()[1].url()).toBe(middle);
});

test('an iframe that starts on a page with no guest can be navigated', async ({ stage, web }) => {
  const next = web.sitePage(() => tool('arrived'));
  await stage.open(web.site.serve('plain'), { builtins: { siteUrl: web.site.url } });
  expect(await stage.call('playground_navigate', { path: next })).toMatchObject({ tools: ['arrived'] });
});

test('a built-in whose name the top page holds is reported, not taken over', async ({ stage, web, page }) => {
  await stage.openTop();
  await page.evaluate(() => tool('playground_navigate', () => 'the host'));
  await stage.open(web.sitePage(), { builtins: { siteUrl: web.site.url } });
  expect(await stage.agentCall('playground_navigate')).toBe('the host');
  expect(await stage.records('dropped')).toMatchObject([
    { document: 0, tool: 'playground_navigate', reason: 'name_taken' },
  ]);
});

for (const where of ['host', 'site']) {
  test(`a DevTools client gets the result of a call that navigates a frame on the ${where}'s origin`, async ({
    stage,
    web,
    page,
  }) => {
    const go = () =>
      tool('go', async ({ path }) => {
        location.href = path;
        return { went: true };
      });
    const [first, second] = [web.sitePage(go, { on: web[where] }), web.sitePage(go, { on: web[where] })];
    await stage.open(first, { builtins: { siteUrl: web[where].url } });
    const session = await page.context().newCDPSession(page);
    await session.send('WebMCP.enable');
    const frameId = (await session.send('Page.getFrameTree')).frameTree.frame.id;
    const invoke = async (toolName, path) => {
      const response = new Promise((resolve) => session.once('WebMCP.toolResponded', resolve));
      await session.send('WebMCP.invokeTool', { frameId, toolName, input: { path } });
      return response;
    };
    expect(await invoke('playground_navigate', second)).toMatchObject({
      status: 'Completed',
      output: { tools: ['go'] },
    });
    expect(await invoke('go', first)).toMatchObject({ status: 'Completed', output: { went: true } });
  });
}

const OBJECTIONS = {
  preventDefault: () => addEventListener('beforeunload', (event) => event.preventDefault()),
  returnValue: () => addEventListener('beforeunload', (event) => (event.returnValue = 'Unsaved')),
  onbeforeunload: () => (window.onbeforeunload = () => 'Unsaved'),
};

for (const [way, object] of Object.entries(OBJECTIONS)) {
  test(`a page that objects by ${way} is left only with discard, and shows no dialog`, async ({ stage, web, page }) => {
    const dialogs = [];
    page.on('dialog', (dialog) => dialogs.push(dialog.type()) && dialog.dismiss());
    const [url, path] = [web.sitePage(object, { body: '<input>' }), web.sitePage(() => tool('arrived'))];
    await stage.open(url, { builtins: { siteUrl: web.site.url } });
    for (const isTouched of [false, true]) {
      if (isTouched) await stage.frame(url).locator('input').pressSequentially('draft');
      expect(await stage.agentJson('playground_navigate', { path })).toMatchObject(
        failure('unsaved_changes', 'not_run'),
      );
    }
    expect(await stage.frame(url).locator('input').inputValue()).toBe('draft');
    expect(await stage.agentJson('playground_navigate', { path, discard: true })).toMatchObject({ tools: ['arrived'] });
    expect(dialogs).toEqual([]);
  });
}

test('a tool of a page that was seen, or that the map names, is found and called in one step', async ({
  stage,
  web,
}) => {
  const late = (name) => setTimeout(tool, 300, name, ({ n }) => `${name} ${n}`, { inputSchema: { type: 'object' } });
  const [seen, mapped] = ['seen', 'mapped'].map((name) => new URL(web.sitePage(late, { argument: name })).pathname);
  const map = {
    format: 'toolhoist-map',
    version: 1,
    tools: [{ name: 'mapped', description: 'From the map', pages: [{ path: mapped }] }],
  };
  await stage.open(`${web.site.url}${seen}?_wpnonce=0a1b2c3d4e`, { builtins: { siteUrl: web.site.url }, map });
  await expect.poll(() => stage.statuses()).toEqual({ seen: 'mirrored' });
  await stage.goto(web.sitePage());
  expect(await stage.agentJson('playground_list_site_tools')).toEqual({
    tools: [],
    total: 0,
    elsewhere: [
      { name: 'seen', description: 'The tool seen', pages: [seen] },
      { name: 'mapped', description: 'From the map', pages: [mapped] },
    ],
  });
  for (const [tool, page] of Object.entries({ seen, mapped }))
    expect(await stage.agentCall('playground_call_site_tool', { tool, page, arguments: { n: 1 } })).toBe(`${tool} 1`);

  await stage.goto(web.sitePage());
  await stage.page.evaluate(() => proxy.forgetPages());
  expect((await stage.agentJson('playground_list_site_tools')).elsewhere).toEqual([
    { name: 'mapped', description: 'From the map', pages: [mapped] },
  ]);
});

test('a response is never cut inside a character', async ({ stage, web }) => {
  const service = () => (window[Symbol.for('toolhoist.request')] = ({ url }) => ({ url, text: 'a𝄞𝄞' }));
  await stage.open(web.sitePage(service), { builtins: { siteUrl: web.site.url } });
  expect(await stage.agentJson('playground_request', { url: '/', maxLength: 4 })).toMatchObject({
    text: 'a𝄞',
    length: 5,
    truncated: true,
  });
});
