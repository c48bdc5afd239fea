// The guest shares its page with other contexts, and with scripts that know nothing of it.

import { readFileSync } from 'node:fs';
import { withoutWebMcp, withWebMcp } from '../support/browser.js';
import { launchFirefox } from '../support/firefox.js';
import { servePlayground } from '../support/playground/index.js';
import { expect, Stage, script, test } from '../support/stage.js';

const installed = (path: string) => readFileSync(new URL(`../../node_modules/${path}`, import.meta.url), 'utf8');
const POLYFILL = installed('@w3c/webmcp-polyfill/dist/polyfill.js');
const MCP_B = installed('@mcp-b/global/dist/index.iife.js');

/** Code that registers a tool, which `withdraw[name]()` takes back. */
const registering = (name: string, context = 'document.modelContext') => `;{
  const controller = new AbortController();
  (window.withdraw ??= {}).${name} = () => controller.abort();
  ${context}.registerTool({ name: '${name}', description: 'd', execute: ({ n }) => ({ ${name}: n }) }, { signal: controller.signal });
}`;

/** A page with the guest and `other` in that order, and a tool at each point where there is a context. */
function pageWith(web, other: string, order: string, on = web.site) {
  const file = (code: string) => `<script src="${on.serve(code, { path: `/${crypto.randomUUID()}.js` })}"></script>`;
  const guest = `<script src="/dist/guest.js" data-hosts="${web.host.url}"></script>`;
  const [first, second] =
    order === 'before'
      ? [file(`${other}\n${registering('same')}`), guest]
      : [guest, file(`${other}\n${registering('same')}`)];
  const between = `<script>window.kept = document.modelContext${registering('between')}</script>`;
  const after = `<script>${registering('after')}${registering('held', 'kept')}</script>`;
  return on.serve(`<!doctype html>${first}${between}${second}${after}<form toolname=form tooldescription=d></form>`);
}

const SCRIPT_TOOLS = ['after', 'between', 'held', 'same'];

async function expectEveryTool(stage, url) {
  const names = () => stage.page.evaluate(() => proxy.tools.map(({ name }) => name).sort());
  await expect.poll(names).toEqual([...SCRIPT_TOOLS, 'form'].sort());
  for (const name of SCRIPT_TOOLS) expect(await stage.call(name, { n: 1 })).toEqual({ [name]: 1 });
  await stage.frame(url).evaluate(() => Object.values(withdraw).map((abort) => abort()));
  await expect.poll(() => stage.settled().then(names)).toEqual(['form']);
  expect(await stage.records('rejected')).toEqual([]);
  expect(await stage.records('legacy')).toEqual([]);
}

for (const [browserKind, launchOptions] of Object.entries({ with: withWebMcp, without: withoutWebMcp })) {
  test(`no other context takes a tool away, ${browserKind} native WebMCP`, async ({ playwright, web }) => {
    const browser = await playwright.chromium.launch(launchOptions);
    try {
      const stage = new Stage(await browser.newPage(), web);
      const errors = [];
      stage.page.on('pageerror', (error) => errors.push(error.message));
      const playground = await servePlayground(web);
      for (const [name, other] of Object.entries({
        Playground: playground.script,
        polyfill: POLYFILL,
        'MCP-B': MCP_B,
      })) {
        for (const order of ['before', 'after']) {
          await test.step(`${name} ${order} the guest, with attach`, async () => {
            // Ahead of the guest, the libraries work only where the frame itself may use WebMCP.
            const needsLeave = order === 'before' && name !== 'Playground';
            const url = pageWith(web, other, order, needsLeave ? web.host : web.site);
            await stage.openTop();
            if (needsLeave)
              await stage.page.evaluate(async (url) => void (window.proxy = await attach(addFrame(url, {}))), url);
            else await stage.attach(url);
            await expectEveryTool(stage, url);
          });
        }
      }
      for (const [order, other] of [
        ['before', playground.script],
        ['after', playground.script],
        ['after', `${playground.script};${MCP_B}`],
        ['after', `${playground.script};${POLYFILL}`],
      ]) {
        await test.step(`Playground ${order} the guest, with attachPlayground`, async () => {
          const url = pageWith(web, other, order);
          await stage.openTop(playground.head);
          await stage.page.evaluate(async (remote) => {
            await connectPlayground(addFrame(remote));
            window.proxy = await attachPlayground(client);
          }, playground.remotePage(url));
          await expectEveryTool(stage, url);
        });
      }
      expect(errors).toEqual([]);
      expect(stage.warnings.filter((warning) => warning.includes('deprecated'))).toEqual([]);
    } finally {
      await browser.close();
    }
  });
}

test("tools move between a host and Playground's context as the host comes and goes", async ({ stage, web, page }) => {
  const playground = await servePlayground(web);
  const url = pageWith(web, playground.script, 'after');
  const remote = playground.remotePage(url);
  await stage.openTop(playground.head);
  await page.evaluate(async (remote) => {
    await connectPlayground(addFrame(remote));
    window.stock = await attachPlayground(client, { prefix: 'stock_' });
  }, remote);
  const names = [...SCRIPT_TOOLS, 'form'];
  await stage.expectTop(names.map((name) => `stock_${name}`));
  await page.evaluate(async () => void (window.proxy = await attach(document.querySelector('iframe'))));
  await stage.expectTop(names);
  await page.evaluate(() => proxy.detach());
  await stage.expectTop(names.map((name) => `stock_${name}`));
});

test('a context that is assigned or defined long after load loses no tool', async ({ stage, web }) => {
  const url = web.sitePage();
  await stage.open(url);
  await stage.frame(url).evaluate(() => {
    const [assigned, defined, fixed] = [1, 2, 3].map(() => ({ registerTool() {} }));
    const register = (context, name) => context.registerTool({ name, description: 'd', execute() {} });
    document.modelContext = assigned;
    register(assigned, 'assigned');
    Object.defineProperty(navigator, 'modelContext', { value: defined });
    register(defined, 'defined');
    Object.defineProperty(document, 'modelContext', { value: fixed, configurable: false });
    tool('fixed');
  });
  await stage.expectTop(['assigned', 'defined', 'fixed']);
});

test("MCP-B's wrapper stays, has the guest's members, and runs tools with JSON text", async ({ stage, web }) => {
  const url = pageWith(web, MCP_B, 'after');
  await stage.open(url);
  const seen = await stage.frame(url).evaluate(async () => {
    const context = document.modelContext;
    const between = (await context.getTools()).find(({ name }) => name === 'between');
    const members = [typeof context.registerResource, typeof context.waitForToolsUntil, context.toolhoist];
    return [...members, await context.executeTool(between, '{"n":2}')];
  });
  expect(seen).toEqual(['function', 'function', true, '{"between":2}']);
});

test('the Permissions Policy allows tools, and says of the rest what it did', async ({ stage, web }) => {
  const ask = () => {
    const policy = document.featurePolicy;
    return [policy.allowsFeature('tools'), policy.allowedFeatures().includes('tools'), policy.allowsFeature('camera')];
  };
  const [bare, guested] = [web.sitePage(undefined, { hosts: false }), web.sitePage()];
  await stage.open(web.middlePage([bare, guested]));
  expect(await stage.frame(bare).evaluate(ask)).toEqual([false, false, false]);
  expect(await stage.frame(guested).evaluate(ask)).toEqual([true, true, false]);
});

test('MCP-B works in Firefox, which has no Permissions Policy to ask', async ({ web }) => {
  const browser = await launchFirefox();
  try {
    const page = await browser.newPage();
    await page.goto(web.topPage());
    const result = await page.evaluate(
      async (url) => {
        const proxy = await attach(addFrame(url));
        await proxy.settled();
        return [proxy.tools.length, await proxy.call('same', { n: 1 })];
      },
      pageWith(web, MCP_B, 'after'),
    );
    expect(result).toEqual([5, { same: 1 }]);
  } finally {
    await browser.close();
  }
});

test("the page's listeners hear nothing of the handshake, and an ancestor's only text", async ({ stage, web }) => {
  const listen = () => {
    window.heard = [];
    addEventListener('message', ({ data }) => heard.push(data.split(':')[0]), true);
  };
  const url = web.sitePage(listen, { body: "<script>tool('heard')</script>" });
  const middle = web.site.serve(`${script(listen)}<iframe src="${url}"></iframe>`);
  await stage.open(middle);
  await stage.expectTop(['heard']);
  await stage.frame(middle).evaluate(() => frames[0].postMessage('own:message', '*'));
  await expect.poll(() => stage.frame(url).evaluate(() => heard)).toEqual(['own']);
});

test("a page and its ancestor may use the window's own names for themselves", async ({ stage, web, page }) => {
  const names = `parent origin length name self frames navigation performance postMessage addEventListener dispatchEvent
    setTimeout clearTimeout queueMicrotask reportError Promise Proxy URL Event Map Set Node MessageChannel AbortController
    DOMException MutationObserver`.split(/\s+/);
  const sloppy = `<script>
    var ${names.map((name) => `${name} = document.documentElement`)};
    Date.now = () => 0;
    Array.prototype.toJSON = function () { return '[' + this + ']'; };
  </script>`;
  const body = `${sloppy}<form toolname=form tooldescription=d toolautosubmit onsubmit="event.preventDefault(); event.respondWith([this.word.value])">
    <input name=word required></form><script>tool('list', () => [1], { inputSchema: { type: 'object', required: [] } })</script>`;
  await stage.openTop();
  // The host comes late, so that the handshake too happens among these names.
  await page.evaluate(
    async (url) => {
      const iframe = addFrame(url);
      await new Promise((loaded) => iframe.addEventListener('load', loaded));
      window.proxy = await attach(iframe);
      await proxy.settled();
    },
    web.site.serve(`${sloppy}<iframe src="${web.sitePage(undefined, { body })}"></iframe>`),
  );
  expect(await page.evaluate(async () => (await topTools()).map(({ inputSchema }) => inputSchema.required))).toEqual([
    ['word'],
    [],
  ]);
  expect([await stage.call('list'), await stage.call('form', { word: 'w' })]).toEqual([[1], ['w']]);
});

test('a frame that uses WebMCP without a guest is named, and no other', async ({ stage, web }) => {
  const file = web.site.serve(
    `onmessage = () => document.modelContext.registerTool({ name: 'a', description: 'd', execute() {} }).catch(() => {})`,
    { path: '/registers.js' },
  );
  const body = `<iframe name=inline srcdoc="<script>document.modelContext</script>"></iframe>
    <iframe title=form srcdoc="<form toolname=a></form>"></iframe>
    <iframe name=file srcdoc="<script src='${file}'></script>"></iframe>
    <iframe name=canvas srcdoc="<script>document.title = 1</script><form></form>"></iframe>
    <iframe name=guested src="${web.sitePage(() => tool('inner'))}"></iframe>`;
  const url = web.sitePage(undefined, { body });
  await stage.open(url);
  await stage.expectTop(['inner']);
  await stage.frame(url).evaluate(() => frames.file.postMessage('register'));
  await expect
    .poll(async () => (await stage.records('unreached')).map(({ frame }) => frame).sort())
    .toEqual(['file', 'form', 'inline']);
});
