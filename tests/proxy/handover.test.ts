// However proxies come and go on one page, the one that is left has every tool.

import { bundle } from '../support/bundle.js';
import { expect, gate, script, test } from '../support/stage.js';

const BUILTINS = ['call_site_tool', 'get_current_url', 'list_site_tools', 'navigate', 'read_page', 'request'].map(
  (name) => `playground_${name}`,
);
const ALL = ['a', 'A', ...BUILTINS].sort();
const DEFINE = '<script type="module" src="/dist/element.js"></script>';

const plugin = () => {
  tool('a', ({ ms = 0 }) => sleep(ms).then(() => 'a ran'));
  tool('A');
};

/** It lists nothing, tells of nothing, and lets a duplicate replace the tool before it. */
const minimalContext = () => {
  const held = new Map();
  const registerTool = (tool, { signal }) => {
    held.set(tool.name, tool);
    signal.addEventListener('abort', () => held.delete(tool.name));
  };
  Object.defineProperty(document, 'modelContext', { value: Object.freeze({ registerTool }) });
  addEventListener('load', () => {
    window.topTools = async () => [...held.values()].sort((left, right) => (left.name < right.name ? -1 : 1));
    window.agentCall = (name) => held.get(name).execute({});
  });
};

const ORDERS = {
  'the first detaches as soon as it has attached': (start) => {
    start().then((first) => first.detach());
    return start();
  },
  'the first is aborted while it waits for the wasm': (start) => {
    const controller = new AbortController();
    start({ signal: controller.signal }).catch(() => {});
    controller.abort();
    return start();
  },
  'the first detaches once the second has settled': async (start) => {
    const first = await start();
    await first.settled();
    const second = await start();
    await second.settled();
    first.detach();
    return second;
  },
  'the second detaches after a navigation that both followed': async (start) => {
    const [first, second] = await Promise.all([start(), start()]);
    await first.settled();
    iframe.src += '?again';
    await Promise.all([first.settled(), second.settled()]);
    second.detach();
    return first;
  },
  'five come and go at their own pace': async (start) => {
    const leaving = [40, 0, 150, 10, 300].map(async (delay, index) => {
      await sleep(index * 15);
      const proxy = await start();
      await sleep(delay);
      proxy.detach();
    });
    const survivor = await sleep(35).then(start);
    await Promise.all(leaving);
    return survivor;
  },
};

for (const [context, head] of [
  ['native', ''],
  ['minimal', script(minimalContext)],
]) {
  for (const [order, play] of Object.entries(ORDERS)) {
    test(`in a ${context} context, the survivor has everything when ${order}`, async ({ stage, web, page }) => {
      await stage.openTop(head);
      await page.evaluate(`(async () => {
        window.iframe = addFrame('${web.sitePage(plugin)}');
        const options = { builtins: { siteUrl: '${web.site.url}' }, budget: { changes: Infinity } };
        window.proxy = await (${play})((more) => attach(iframe, { ...options, ...more }));
      })()`);
      await stage.expectTop(ALL);
      expect(await stage.statuses()).toEqual({ a: 'mirrored', A: 'mirrored' });
      expect(await stage.agentCall('a')).toBe('a ran');
      await page.evaluate(() => proxy.detach());
      await stage.expectTop([]);
    });
  }
}

test('a signal rejects a pending attach with its reason, and detaches a running one', async ({ stage, web, page }) => {
  const wasm = gate();
  await page.route('**/toolhoist.wasm', (route) => wasm.opened.then(() => route.continue()));
  await stage.openTop();
  const reasons = await page.evaluate(
    ([url, siteUrl]) => {
      window.start = (signal) => attach((window.iframe ??= addFrame(url)), { builtins: { siteUrl }, signal });
      return Promise.all(
        [AbortSignal.abort('spent'), AbortSignal.timeout(50)].map((signal) =>
          start(signal).catch((reason) => reason.name ?? reason),
        ),
      );
    },
    [web.sitePage(plugin), web.site.url],
  );
  expect(reasons).toEqual(['spent', 'TimeoutError']);
  wasm.open();
  await page.evaluate(
    async () => void (window.proxy = await start((window.controller = new AbortController()).signal)),
  );
  await stage.expectTop(ALL);
  expect(await stage.records('dropped')).toEqual([]);
  await page.evaluate(() => controller.abort());
  await stage.expectTop([]);
  await expect(page.evaluate(() => start({}))).rejects.toThrow('"signal" must be an AbortSignal');
});

test('an element that moves while the wasm loads has every tool', async ({ stage, web, page }) => {
  const wasm = gate();
  await page.route('**/toolhoist.wasm', (route) => wasm.opened.then(() => route.continue()));
  await stage.openTop(DEFINE);
  await page.evaluate(
    async (html) => {
      document.body.innerHTML = html;
      for (let move = 0; move < 3; move++) await sleep(10, document.body.append(document.body.firstChild));
    },
    `<toolhoist-frame src="${web.sitePage(plugin)}" site-url="${web.site.url}"></toolhoist-frame>`,
  );
  wasm.open();
  await stage.expectTop(ALL);
  expect(stage.warnings.filter((warning) => warning.includes('Toolhoist'))).toEqual([]);
});

for (const way of ['signal', 'detach', 'element']) {
  test(`a React app in StrictMode that uses the ${way} keeps its tools and calls through renders`, async ({
    stage,
    web,
    page,
  }) => {
    await stage.openTop(DEFINE);
    await page.addScriptTag({ content: await bundle('proxy/react-app.ts', { minify: false }) });
    await page.evaluate(
      ([way, src, siteUrl]) => render({ way, src, siteUrl, allows: true }),
      [way, web.sitePage(plugin), web.site.url],
    );
    await stage.expectTop(ALL);
    expect(await page.evaluate(() => window.effects)).toBe(2);
    const result = await page.evaluate(async () => {
      const pending = agentCall('a', { ms: 300 });
      for (let again = 0; again < 3; again++) await sleep(50, render({}));
      return pending;
    });
    expect(result).toBe('a ran');
    if (way === 'element') {
      await page.evaluate(() => sleep(50, render({ allows: false })));
      expect((await stage.agentJson('a')).error.code).toBe('denied');
    }
    await page.evaluate(() => root.unmount());
    await stage.expectTop([]);
  });
}
