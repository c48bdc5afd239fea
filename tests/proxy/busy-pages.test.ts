import { expect, failure, gate, test } from '../support/stage.js';

const plugin = () => {
  window.starts = 0;
  window.spin = (ms) => {
    for (const end = Date.now() + ms; Date.now() < end; );
  };
  tool('count', () => ++starts);
  tool('spin', ({ ms }) => spin(ms));
  tool('hang', never);
  tool('later', () => new Promise((resolve) => (window.finish = resolve)));
  tool('ask', (_, context) => context.requestUserInteraction(() => confirm('Sure?')));
  tool('ask_plainly', () => confirm('Sure?'));
};
const NAMES = ['ask', 'ask_plainly', 'count', 'hang', 'later', 'spin'];

test('a document that is too busy to answer loses its tools, and gets them back', async ({ stage, web }) => {
  await stage.open(web.sitePage(plugin), { timeoutMs: 300 });
  await stage.expectTop(NAMES);
  expect(await stage.call('spin', { ms: 3000 })).toMatchObject(failure('timeout', 'unknown'));
  await expect.poll(() => stage.records('document')).toHaveLength(2);
  expect(await stage.records('left')).toMatchObject([{ reason: 'unresponsive' }]);
  await stage.expectTop(NAMES);
});

for (const [what, block] of [
  ['a long task', 'spin(1500)'],
  ['a task past the ping', 'spin(2500)'],
  ['an alert', 'alert()'],
]) {
  test(`a call that is running through ${what} in pageshow gives its result`, async ({ stage, web, page }) => {
    page.on('dialog', (dialog) => setTimeout(() => dialog.accept(), 2500));
    const image = gate();
    const slow = web.site.route((_, response) => image.opened.then(() => response.end()));
    const body = `<img src="${slow}"><script>onpageshow = () => { ${block}; setTimeout(finish, 100, 'done') }</script>`;
    const url = web.sitePage(plugin, { body });
    await stage.attach(url);
    await stage.expectTop(NAMES);
    const result = stage.agentCall('later');
    await stage.frame(url).waitForFunction(() => window.finish);
    image.open();
    expect(await result).toBe('done');
    expect(await stage.agentCall('count')).toBe('1');
  });
}

test('a call that times out costs neither the call that waits in a dialog nor the tools', async ({
  stage,
  web,
  page,
}) => {
  page.on('dialog', (dialog) => setTimeout(() => dialog.accept(), 3000));
  await stage.open(web.sitePage(plugin), { timeoutMs: 700 });
  await stage.expectTop(NAMES);
  expect(await page.evaluate(() => Promise.all([proxy.call('hang'), proxy.call('ask')]))).toMatchObject([
    failure('timeout', 'unknown'),
    true,
  ]);
  expect(await stage.records('left')).toEqual([]);
});

test("a tool's own dialog keeps the tools on the top page", async ({ stage, web, page }) => {
  page.on('dialog', (dialog) => setTimeout(() => dialog.accept(), 2200));
  await stage.open(web.sitePage(plugin));
  await page.evaluate(() => sleep(200));
  expect(await stage.agentCall('ask_plainly')).toBe('true');
  expect(await stage.records('left')).toEqual([]);
});

for (const ending of ['cancelled', 'timeout', 'detached', 'nothing']) {
  test(`of three calls behind an alert, ${ending === 'nothing' ? 'all start if they stand' : `none starts if they end as ${ending}`}`, async ({
    stage,
    web,
    page,
  }) => {
    const url = web.sitePage(plugin);
    await stage.open(url, ending === 'timeout' ? { timeoutMs: 700 } : {});
    await stage.expectTop(NAMES);
    const devTools = await page.context().newCDPSession(page);
    const opened = page.waitForEvent('dialog');
    await stage.frame(url).evaluate(() => void setTimeout(alert));
    const dialog = await opened;
    // Playwright runs nothing while a dialog is open, but DevTools does.
    const expression = `(async () => {
      const controller = new AbortController();
      window.pending = [];
      for (let call = 0; call < 3; call++, await sleep(30)) pending.push(proxy.call('count', {}, controller));
      await sleep(${ending === 'timeout' ? 800 : 100});
      ${{ cancelled: 'controller.abort()', detached: 'proxy.detach()' }[ending] ?? ''};
      await sleep(30);
    })()`;
    await devTools.send('Runtime.evaluate', { expression, awaitPromise: true });
    await dialog.accept();
    const results = await page.evaluate(() => Promise.all(pending));
    expect(results).toMatchObject(ending === 'nothing' ? [1, 2, 3] : Array(3).fill(failure(ending, 'unknown')));
    await page.evaluate(async () => (await attach(iframe, { prefix: 'again_' })).settled());
    expect(await stage.frame(url).evaluate(() => starts)).toBe(ending === 'nothing' ? 3 : 0);
  });
}

test('a call that is cancelled at once, or while the one before it blocks, never starts', async ({
  stage,
  web,
  page,
}) => {
  await stage.open(web.sitePage(plugin));
  const results = await page.evaluate(async () => {
    const controller = new AbortController();
    const atOnce = proxy.call('count', {}, controller);
    controller.abort();
    await atOnce;
    await proxy.settled();
    const behind = [proxy.call('spin', { ms: 600 }), proxy.call('count', {}, { signal: AbortSignal.timeout(200) })];
    await Promise.all(behind);
    return proxy.call('count');
  });
  expect(results).toBe(1);
});

test('a frame whose clock is an hour ahead still runs its calls', async ({ stage, web }) => {
  const url = web.sitePage(plugin, {
    head: '<script>const { now } = Date; Date.now = () => now() + 3_600_000</script>',
  });
  await stage.open(url);
  expect([await stage.call('count'), await stage.call('count')]).toEqual([1, 2]);
});

for (const asker of ['settled()', 'a call']) {
  test(`a crashed frame's tools go when ${asker} asks, long before the deadline`, async ({ stage, web, page }) => {
    const url = web.sitePage(plugin);
    await stage.open(url, { timeoutMs: 600_000 });
    // Playwright gives the whole page up when one of its frames crashes, so the page does the check and reports it.
    const report = web.host.nextReport();
    const frameTools = await page.context().newCDPSession(stage.frame(url));
    await page.evaluate(
      ([asker, url]) =>
        void sleep(1000).then(async () => {
          const count = async () => (await topTools()).length;
          const story = [await count()];
          if (asker === 'a call') proxy.call('count');
          else await proxy.settled();
          while (await count()) await sleep(20);
          story.push(proxy.tools.length, proxy.timeline().find(({ type }) => type === 'left').reason);
          iframe.src = url;
          await proxy.settled();
          fetch(`/report?${[...story, await count()]}`);
        }),
      [asker, url],
    );
    frameTools.send('Page.crash').catch(() => {});
    expect(await report).toBe('6,0,unresponsive,6');
  });
}
