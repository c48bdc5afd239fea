import { expect, script, test } from '../support/stage.js';

const twoTools = () => {
  tool('first');
  tool('second');
};

test('a cross-origin frame with no allow attribute has its tools listed and called on the top page', async ({
  stage,
  web,
  page,
}) => {
  await stage.openTop();
  await page.evaluate(async (url) => {
    window.proxy = await attach(addFrame(url, {}));
    await proxy.settled();
  }, web.sitePage(twoTools));
  expect(await stage.topNames()).toEqual(['first', 'second']);
  expect(await stage.agentCall('second')).toBe('second ran');
});

for (const [when, delay] of [
  ['100 ms after the guest', 100],
  ['long after load', 1200],
] as const) {
  test(`a host that attaches ${when} gets the whole list`, async ({ stage, web, page }) => {
    await stage.openTop();
    await page.evaluate(
      async ([url, delay]) => {
        const iframe = addFrame(url);
        await new Promise((resolve) => iframe.addEventListener('load', resolve));
        await sleep(delay);
        window.proxy = await attach(iframe);
        await proxy.settled();
      },
      [web.middlePage([web.sitePage(twoTools)]), delay],
    );
    expect(await stage.topNames()).toEqual(['first', 'second']);
  });
}

test('a host that attaches before the frame has a page waits for a slow one', async ({ stage, web }) => {
  const html = await (await fetch(web.sitePage(twoTools))).text();
  await stage.open(
    web.site.route((_, response) =>
      setTimeout(() => response.writeHead(200, { 'content-type': 'text/html' }).end(html), 1500),
    ),
  );
  expect(await stage.topNames()).toEqual(['first', 'second']);
});

test('the guest may sit under frames of other origins that have no code', async ({ stage, web }) => {
  const inner = web.middlePage([web.sitePage(twoTools)], web.foreign);
  await stage.open(web.middlePage([inner], web.host), { origins: [web.site.url] });
  await stage.expectTop(['first', 'second']);
  expect(await stage.records('document')).toMatchObject([{ depth: 2 }]);
});

test('the guest may sit in a shadow root of the middle frame', async ({ stage, web }) => {
  const embed = (url) => {
    window.start = () => (document.body.attachShadow({ mode: 'closed' }).innerHTML = `<iframe src="${url}"></iframe>`);
  };
  const middle = web.site.serve(`<body>${script(embed, web.sitePage(twoTools))}`);
  await stage.open(middle);
  await stage.frame(middle).evaluate(() => start());
  await stage.expectTop(['first', 'second']);
});

test('a guest with no data-hosts serves its own origin, and each tool is listed once', async ({ stage, web, page }) => {
  await stage.openTop();
  await page.evaluate(
    async (url) => {
      window.proxy = await attach(addFrame(url, {}));
      await proxy.settled();
      await sleep(600);
    },
    web.sitePage(twoTools, { on: web.host, hosts: null }),
  );
  expect(await page.evaluate(async () => (await document.modelContext.getTools()).map((tool) => tool.name))).toEqual([
    'first',
    'second',
  ]);
});

test("an inline guest in a srcdoc frame is admitted under the page's own origin", async ({ stage, web, page }) => {
  const guest = await (await fetch(`${web.host.url}/dist/guest.js`)).text();
  await stage.openTop();
  await page.evaluate(async (guest) => {
    const register = `document.modelContext.registerTool({ name: 'inline', description: 'd', execute: () => location.href })`;
    window.proxy = await attach(addFrame('', { srcdoc: `<script>${guest}</script><script>${register}</script>` }));
  }, guest);
  await stage.expectTop(['inline']);
  expect(await stage.agentCall('inline')).toBe('about:srcdoc');
});

test('a guest that is loaded twice acts once', async ({ stage, web }) => {
  const body = `<script src="/dist/guest.js" data-hosts="${web.host.url}"></script><script>tool('third')</script>`;
  await stage.open(web.sitePage(twoTools, { body }));
  expect(await stage.topNames()).toEqual(['first', 'second', 'third']);
  expect(await stage.records('document')).toHaveLength(1);
});

test('a guest that is not framed leaves the native context alone', async ({ page, web }) => {
  await page.goto(web.sitePage());
  expect(
    await page.evaluate(() => [document.modelContext instanceof ModelContext, 'modelContext' in navigator]),
  ).toEqual([true, false]);
});

test('two proxies on two frames keep their tools apart by prefix', async ({ stage, web, page }) => {
  const urls = ['left', 'right'].map((side) => web.sitePage((side) => tool('which', () => side), { argument: side }));
  await stage.openTop();
  await page.evaluate(async ([left, right]) => {
    window.proxies = [await attach(addFrame(left), { prefix: 'a_' }), await attach(addFrame(right), { prefix: 'b_' })];
    await Promise.all(proxies.map((proxy) => proxy.settled()));
  }, urls);
  expect([await stage.agentCall('a_which'), await stage.agentCall('b_which')]).toEqual(['left', 'right']);
  expect(await page.evaluate(() => Promise.all([proxies[0].call('which'), proxies[1].call('b_which')]))).toEqual([
    'left',
    'right',
  ]);
  await page.evaluate(() => proxies[0].detach());
  await stage.expectTop(['b_which']);
});

test('two proxies on one frame each get their own link', async ({ stage, web, page }) => {
  await stage.open(web.sitePage(() => tool('echo', (input) => input)));
  const results = await page.evaluate(async () => {
    const second = await attach(iframe, { prefix: 'again_' });
    await second.settled();
    const both = await Promise.all([proxy.call('echo', { from: 1 }), second.call('echo', { from: 2 })]);
    proxy.detach();
    return [...both, await second.call('echo', { from: 3 })];
  });
  expect(results).toEqual([{ from: 1 }, { from: 2 }, { from: 3 }]);
  await stage.expectTop(['again_echo']);
});

test('with no host the tools go to the native context, and come back when one attaches', async ({
  stage,
  web,
  page,
}) => {
  const owners = () =>
    page.evaluate(async () =>
      (await document.modelContext.getTools()).map(
        (tool) => `${tool.name} in ${tool.window === window ? 'top' : 'frame'}`,
      ),
    );
  await stage.openTop();
  await page.evaluate(
    (url) => void (window.iframe = addFrame(url, {})),
    web.sitePage(() => tool('only'), { on: web.host }),
  );
  await expect.poll(owners).toEqual(['only in frame']);
  expect(
    await page.evaluate(async () => document.modelContext.executeTool((await document.modelContext.getTools())[0], {})),
  ).toBe('only ran');
  await page.evaluate(async () => void (window.proxy = await attach(iframe)));
  await expect.poll(owners).toEqual(['only in top']);
  await page.evaluate(() => proxy.detach());
  await expect.poll(owners).toEqual(['only in frame']);
});

test('a wrong option rejects attach and is named', async ({ stage, web, page }) => {
  await stage.openTop();
  const messages = await page.evaluate((url) => {
    const attempts = [
      [addFrame(url), { timeout: 5 }],
      [addFrame(url), { origins: ['*'] }],
      [addFrame(url), { authorize: true }],
      [document.body],
    ];
    return Promise.all(attempts.map((given) => attach(...given).then(() => 'attached', String)));
  }, web.sitePage());
  expect(messages).toEqual([
    'TypeError: Toolhoist: "timeout" is not an option.',
    expect.stringContaining('"origins" must be a list of exact origins'),
    'TypeError: Toolhoist: "authorize" must be a function.',
    'TypeError: Toolhoist: attach needs an <iframe> element.',
  ]);
});

test('a site that stops listing a host takes its tools and calls away, and can list it again', async ({
  stage,
  web,
  page,
}) => {
  const url = web.sitePage(() => tool('hang', never));
  await stage.open(url);
  const control = await stage.frame(url).evaluateHandle(() => window[Symbol.for('toolhoist.guest')]);
  expect(await control.evaluate((guest) => guest.hosts())).toEqual([web.host.url]);
  await page.evaluate(() => void (window.pending = proxy.call('hang')));
  await control.evaluate((guest) => guest.allow(['https://other.example']));
  expect((await page.evaluate(() => pending)).error.code).toBe('detached');
  await expect.poll(() => stage.records('refused')).toMatchObject([{ reason: 'host_not_listed' }]);
  expect(await stage.topNames()).toEqual([]);
  await control.evaluate((guest, host) => guest.allow([host]), web.host.url);
  await stage.expectTop(['hang']);
});
