// Each guard has a twin that differs in one thing and is let through, so that no refusal passes by accident.

import { expect, script, test } from '../support/stage.js';

/** Keeps every message that reaches its window. It must come first, since the guest keeps the handshake from the page. */
const first = script(() => {
  window.heard = [];
  addEventListener('message', ({ data, ports }) => heard.push(`${JSON.parse(data).type} ${ports.length}`));
  window.token = new Promise((resolve) =>
    addEventListener('message', ({ data }) => data.includes('invite') && resolve(JSON.parse(data).proxy)),
  );
});

const spy = () => tool('offered', () => (window.ran = true));

/** Says hello as a guest would, with no regard for being invited, and gives the port. */
const forger = () => {
  window.forge = (to, proxy, toolhoist = 2) => {
    const { port1, port2 } = new MessageChannel();
    to.postMessage(JSON.stringify({ toolhoist, type: 'hello', proxy, url: location.href }), '*', [port2]);
    port1.postMessage([
      { type: 'register', registration: 1, descriptor: '{"name":"forged","description":"d"}' },
      { type: 'loading', loading: false },
    ]);
    port1.onmessage = ({
      data: {
        commands: [{ type, serial }],
      },
    }) => type === 'ping' && port1.postMessage([{ type: 'pong', serial }]);
    return port1;
  };
};

for (const isLetIn of [true, false]) {
  const verdict = isLetIn ? 'is let in' : 'sees and runs nothing';
  const offered = isLetIn ? ['offered'] : [];

  test(`a frame whose origin is ${isLetIn ? '' : 'not '}listed ${verdict}`, async ({ stage, web }) => {
    const foreign = web.sitePage(spy, { first, on: web.foreign });
    const site = web.sitePage(() => tool('site'), { body: `<iframe src="${foreign}"></iframe>` });
    await stage.open(site, isLetIn ? { origins: [web.site.url, web.foreign.url] } : {});
    await stage.expectTop([...offered, 'site']);
    await stage.call('offered');
    const [ran, heard] = await stage.frame(foreign).evaluate(() => [Boolean(window.ran), window.heard]);
    expect([ran, heard.includes('invite 0')]).toEqual([isLetIn, isLetIn]);
    const refusal = {
      origin: web.foreign.url,
      reason: 'origin_not_listed',
      remedy: expect.stringContaining('origins option'),
    };
    await expect.poll(() => stage.records('refused')).toMatchObject(isLetIn ? [] : [refusal]);
  });

  test(`a frame that is redirected to ${isLetIn ? 'its own' : 'another'} origin ${verdict}`, async ({ stage, web }) => {
    const location = web.sitePage(spy, { on: isLetIn ? web.site : web.foreign });
    await stage.open(web.sitePage(() => tool('before')));
    await stage.goto(web.site.serve('', { status: 302, headers: { location } }));
    expect(await stage.topNames()).toEqual(offered);
    await stage.goto(web.sitePage(() => tool('after')));
    expect(await stage.topNames()).toEqual(['after']);
  });

  test(`a host that the guest does ${isLetIn ? '' : 'not '}list ${verdict}`, async ({ stage, web, page }) => {
    await stage.openTop(
      script(() =>
        addEventListener(
          'message',
          (event) => (window.leaked ||= event.ports.length > 0 || 'url' in JSON.parse(event.data)),
        ),
      ),
    );
    await stage.open(
      web.sitePage(spy, { hosts: `https://a.example ${isLetIn ? `${web.host.url}/` : `${web.host.url}0 *`}` }),
    );
    expect(await stage.topNames()).toEqual(offered);
    expect(await page.evaluate(() => leaked)).toBe(isLetIn);
    expect(await stage.records('refused')).toMatchObject(isLetIn ? [] : [{ reason: 'host_not_listed' }]);
  });

  test(`an invitation from a listed origin that is ${isLetIn ? 'an ancestor' : 'a sibling'} ${isLetIn ? 'gets a port' : 'gets nothing'}`, async ({
    stage,
    web,
    page,
  }) => {
    const sibling = web.sitePage(undefined, { on: web.host, hosts: false });
    await stage.open(web.sitePage(spy, { first }));
    await page.evaluate((url) => new Promise((resolve) => (addFrame(url).onload = resolve)), sibling);
    const inviter = isLetIn ? page : stage.frame(sibling);
    await inviter.evaluate(() => {
      addEventListener('message', ({ data }) => (window.greeted ||= JSON.parse(data).proxy === 1));
      top[0].postMessage(JSON.stringify({ toolhoist: 2, type: 'invite', proxy: 1 }), '*');
    });
    await page.frames()[1].waitForFunction(() => heard.filter((message) => message === 'invite 0').length > 1);
    await stage.settled();
    await expect.poll(() => inviter.evaluate(() => Boolean(window.greeted))).toBe(isLetIn);
  });

  test(`a hello with the right token from ${isLetIn ? 'under the iframe' : 'a sibling frame of the same origin'} ${verdict}`, async ({
    stage,
    web,
    page,
  }) => {
    const other = web.sitePage(forger, { hosts: false });
    const site = web.sitePage(forger, { first, body: isLetIn ? `<iframe src="${other}"></iframe>` : '' });
    await stage.open(site);
    if (!isLetIn) await page.evaluate((url) => new Promise((resolve) => (addFrame(url).onload = resolve)), other);
    const arrived = page.evaluate(
      () => new Promise((resolve) => addEventListener('message', ({ data }) => data.includes('hello') && resolve())),
    );
    await stage.frame(other).evaluate((token) => void forge(top, token), await stage.frame(site).evaluate(() => token));
    await arrived;
    await stage.settled();
    expect(await stage.topNames()).toEqual(isLetIn ? ['forged'] : []);
  });

  test(`a guest of ${isLetIn ? 'this' : 'another'} wire version ${verdict}`, async ({ stage, web }) => {
    const site = web.sitePage(forger, { first });
    await stage.open(site);
    await stage.frame(site).evaluate(async (version) => void forge(top, await token, version), isLetIn ? 2 : 3);
    await expect.poll(() => stage.records('refused')).toMatchObject(isLetIn ? [] : [{ reason: 'version_mismatch' }]);
    await stage.expectTop(isLetIn ? ['forged'] : []);
  });

  test(`a sandboxed frame ${isLetIn ? 'with' : 'without'} its own origin ${verdict}`, async ({ stage, web, page }) => {
    await stage.openTop();
    await page.evaluate(
      async ([url, sandbox]) => {
        window.proxy = await attach(addFrame(url, { sandbox }));
        await proxy.settled();
      },
      [web.sitePage(spy), `allow-scripts ${isLetIn ? 'allow-same-origin' : ''}`],
    );
    expect(await stage.topNames()).toEqual(offered);
    expect(await stage.records('refused')).toMatchObject(
      isLetIn ? [] : [{ origin: 'null', remedy: expect.stringContaining('allow-same-origin') }],
    );
  });
}

test('of two frames of one origin, only the attached one is listed and called', async ({ stage, web, page }) => {
  const [attached, other] = [web.sitePage(spy), web.sitePage(spy, { first })];
  await stage.open(attached);
  await page.evaluate((url) => new Promise((resolve) => (addFrame(url).onload = resolve)), other);
  await stage.settled();
  await stage.agentCall('offered');
  expect(await stage.records('document')).toHaveLength(1);
  expect(await stage.frame(attached).evaluate(() => window.ran)).toBe(true);
  expect(await stage.frame(other).evaluate(() => [window.ran, heard])).toEqual([undefined, []]);
});

test('malformed messages of every kind leave the proxy working', async ({ stage, web, page }) => {
  const inner = web.sitePage(forger, { hosts: false });
  const site = web.sitePage(forger, { first, body: `<script>tool('honest')</script><iframe src="${inner}"></iframe>` });
  await stage.open(site, { recordPayloads: true });
  await stage.frame(inner).evaluate(
    async (token) => {
      const cycle = [];
      cycle.push(cycle);
      const deep = `{"name":"deep","description":"d","inputSchema":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
      const values = [
        undefined,
        null,
        true,
        -1,
        1.5,
        Number.NaN,
        2 ** 53,
        1n,
        '',
        '\ud800',
        'null',
        '{',
        deep,
        [],
        cycle,
        Array(2 ** 32 - 1),
        {},
        { type: 'rejected', name: cycle },
        new Map(),
        new Error('x'),
        new Date(),
        new Uint8Array(3),
        new Blob(),
        /x/,
        Object('boxed'),
      ];
      const port = forge(top, token);
      let id = 1;
      for (const value of values) {
        port.postMessage(value);
        port.postMessage([value, value, value]);
        for (const type of [value, 'register', 'withdraw', 'reply', 'asking', 'pong', 'loading', 'moved', 'note']) {
          const members = ['descriptor', 'url', 'note', 'began', 'serial', 'call'].map((key) => [key, value]);
          port.postMessage([{ type, registration: ++id, loading: false, ...Object.fromEntries(members) }]);
        }
        for (const type of [value, 'primitive', 'json', 'threw'])
          port.postMessage([{ type: 'reply', call: ++id, reply: { type, value, text: value, error: value } }]);
        top.postMessage(value, '*');
        for (const url of ['', ',"url":[]', ',"url":"\\ud800"', `,"url":${deep}`, ','])
          for (const type of ['"hello"', '5'])
            top.postMessage(`{"toolhoist":2,"type":${type},"proxy":${token}${url}}`, '*');
      }
      const descriptor = '{"name":"last","description":"d","execute":1,"exposedTo":["https://a.example"]}';
      port.postMessage([{ type: 'register', registration: ++id, descriptor }]);
    },
    await stage.frame(site).evaluate(() => token),
  );
  await stage.expectTop(['forged', 'honest', 'last']);
  expect(await stage.agentCall('honest')).toBe('honest ran');
  expect(await stage.records('refused')).toMatchObject([{ reason: 'malformed' }]);
  expect(await page.evaluate(() => Object.keys(proxy.tools.at(-1)))).toEqual(['name', 'description', 'url', 'status']);
});

for (const count of [5_000, 50_000]) {
  test(`a plugin that registers ${count} tools leaves the top page in budget and the proxy working`, async ({
    stage,
    web,
    page,
  }) => {
    await stage.open(
      web.sitePage((count) => Array.from({ length: count }, (_, index) => tool(`t${index}`)), { argument: count }),
    );
    expect(await stage.topNames()).toHaveLength(80);
    expect(await stage.agentCall('playground_call_site_tool', { tool: 't4999' })).toBe('t4999 ran');
    const pastLimit = await page.evaluate(() => proxy.tools.filter((tool) => tool.reason === 'over_limit').length);
    expect([pastLimit, stage.warnings.length]).toEqual(count > 5_000 ? [100, 1] : [0, 0]);
    await stage.goto(web.sitePage(() => tool('next')));
    expect(await stage.statuses()).toEqual({ next: 'mirrored' });
  });
}

test('the 65th document is refused by name', async ({ stage, web }) => {
  const each = web.sitePage(() => tool(`t${location.search.slice(1)}`));
  await stage.open(web.middlePage(Array.from({ length: 65 }, (_, index) => `${each}?${index}`)));
  await expect
    .poll(() => stage.records('refused'))
    .toMatchObject([{ reason: 'over_limit', remedy: expect.stringContaining('64 documents') }]);
  await expect.poll(async () => (await stage.topNames()).length).toBe(64);
});
