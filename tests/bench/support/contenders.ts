// Four ways to have a tool on the top page. All but the first keep it two frames deep, as Playground does.

import { servePlayground } from '../../support/playground/index.js';
import { Stage, script } from '../../support/stage.js';

export const LIFTED = { budget: { tools: 1e6, bytes: 1e9 } };

/** Runs wherever the tools live. */
export function plugin() {
  window.clock = () => performance.timeOrigin + performance.now();
  window.addTools = (prefix, count, signal) => {
    const began = clock();
    for (let index = 0; index < count; index++) {
      const properties = {
        id: { type: 'integer', description: 'The post' },
        status: { type: 'string', enum: ['draft', 'publish'] },
      };
      const members = {
        description: `Changes the status of a post, variant ${index}.`,
        inputSchema: { type: 'object', properties, required: ['id'] },
      };
      tool(`${prefix}${index}`, ({ id }) => ({ id, saved: true }), members, { signal });
    }
    return began;
  };
  const posts = {};
  window.addCallTools = () => {
    tool('small', async ({ id }) => ({ id, saved: true }));
    // A thousand bytes a post.
    const post = (_, id) => ({
      id,
      title: `Post ${id}`.padEnd(40),
      tags: ['news', 'local'],
      content: 'Lorem "ipsum". '.repeat(52).padEnd(790),
    });
    tool('posts', async ({ count }) => (posts[count] ??= Array.from({ length: count }, post)));
    const row = (_, id) => ({ id, slug: `post-${id}`, sticky: false, n: 1.5 });
    tool('rows', async ({ count }) => (posts.rows ??= Array.from({ length: count }, row)));
    tool('text', async ({ count }) => 'Lorem ipsum. '.repeat(count * 77));
  };
}

/** On the top page: when the browser accepted or lost a name, whoever registered it. */
function stopwatch() {
  const now = () => performance.timeOrigin + performance.now();
  const waiting = new Map();
  const { registerTool } = ModelContext.prototype;
  window.when = (event, name) =>
    new Promise((resolve, reject) => {
      waiting.set(`${event} ${name}`, resolve);
      setTimeout(reject, 20_000, new Error(`${name} was never ${event}`));
    }).finally(() => waiting.delete(`${event} ${name}`));
  ModelContext.prototype.registerTool = function (tool, options) {
    const accepted = registerTool.call(this, tool, options);
    const listed = waiting.get(`listed ${tool.name}`);
    if (listed)
      accepted.then(
        () => listed(now()),
        () => {},
      );
    if (tool.name === 'small') options?.signal?.addEventListener('abort', () => waiting.get('gone small')?.(now()));
    return accepted;
  };
}

/** The least that a proxy can do: no checks, no deadlines, no cancellation. */
function relayGuest() {
  const { port1, port2 } = new MessageChannel();
  const tools = new Map();
  top.postMessage('relay', '*', [port2]);
  const registerTool = async ({ execute, ...tool }, options) => {
    tools.set(tool.name, execute);
    port1.postMessage(['add', tool.name, JSON.stringify(tool)]);
    options?.signal?.addEventListener('abort', () => port1.postMessage(['remove', tool.name]));
  };
  Object.defineProperty(document, 'modelContext', { value: { registerTool } });
  port1.onmessage = async ({ data: [id, name, input] }) => {
    const value = await tools.get(name)(JSON.parse(input));
    port1.postMessage(typeof value === 'string' ? ['text', id, value] : ['json', id, JSON.stringify(value)]);
  };
  addEventListener('pagehide', () => port1.postMessage(['leave']));
}

function relayHost() {
  const [controllers, calls] = [new Map(), new Map()];
  let lastId = 0;
  addEventListener('message', ({ ports: [port] }) => {
    port.onmessage = ({ data: [kind, key, text] }) => {
      if (kind === 'add') {
        const execute = (input) =>
          new Promise((resolve) => {
            calls.set(++lastId, resolve);
            port.postMessage([lastId, key, JSON.stringify(input)]);
          });
        controllers.set(key, new AbortController());
        document.modelContext.registerTool({ ...JSON.parse(text), execute }, { signal: controllers.get(key).signal });
      } else if (kind === 'remove') controllers.get(key).abort();
      else if (kind === 'leave') for (const controller of controllers.values()) controller.abort();
      else {
        calls.get(key)(kind === 'text' ? text : JSON.parse(text));
        calls.delete(key);
      }
    };
  });
}

/** Each opens its page, and gives the frame where the tools live. */
export const CONTENDERS = {
  async limit(stage) {
    await stage.openTop(script(stopwatch));
    await stage.page.evaluate(plugin);
    return stage.page.mainFrame();
  },
  async relay(stage, on) {
    const url = stage.web.sitePage(plugin, { on, hosts: false, head: script(relayGuest) });
    await stage.openTop(script(stopwatch) + script(relayHost));
    await stage.page.evaluate(
      (middle) => new Promise((resolve) => (addFrame(middle).onload = resolve)),
      stage.web.middlePage([url], on),
    );
    return stage.frame(url);
  },
  playground: (stage, on) => throughComlink(stage, on, 'startWebMCPSiteToolProxy(client)'),
  async toolhoist(stage, on, options) {
    const url = stage.web.sitePage(plugin, { on });
    await stage.openTop(script(stopwatch));
    await stage.open(stage.web.middlePage([url], on), options);
    return stage.frame(url);
  },
};

export async function throughComlink(stage, on, start: string) {
  const playground = await servePlayground(stage.web, on);
  const url = playground.sitePage(plugin);
  await stage.openTop(script(stopwatch) + playground.head);
  await stage.page.evaluate(`(async () => {
    await connectPlayground(addFrame('${playground.remotePage(url)}'));
    window.proxy = await ${start};
    await client.isReady();
  })()`);
  return stage.frame(url);
}

/** A contender in a browser context of its own, so that it shares no process with another. */
export async function enter(browser, web, open, on, options?) {
  const page = await browser.newPage();
  const frame = await open(new Stage(page, web), on, options);
  /** Milliseconds from the plugin's first `registerTool` until the browser has accepted the last. */
  const register = async (prefix: string, count: number) => {
    await page.evaluate((name) => void (window.listed = when('listed', name)), `${prefix}${count - 1}`);
    // Started from a timer, so that Playwright's own traffic is over before the clock runs.
    const start = ([prefix, count]) =>
      void (window.began = sleep(8).then(() =>
        addTools(prefix, count, (window.latest = new AbortController()).signal),
      ));
    await frame.evaluate(start, [prefix, count]);
    const listed = await page.evaluate(() => window.listed);
    return listed - (await frame.evaluate(() => began));
  };
  /** Takes back what was registered last. */
  const unregister = async (remaining: number) => {
    await frame.evaluate(() => latest.abort());
    await page.evaluate(async (remaining) => {
      do await sleep(10);
      while ((await topTools()).length !== remaining);
    }, remaining);
  };
  const addCallTools = async () => {
    await frame.evaluate(() => addCallTools());
    await page.evaluate(async () => {
      while (!(await topTools()).some((tool) => tool.name === 'text')) await sleep(10);
    });
  };
  return { page, frame, register, unregister, addCallTools };
}
