// Native Chromium is the oracle: each table runs on a top page and through the proxy, and the two must agree.

import { withoutWebMcp } from '../support/browser.js';
import { expect, Stage, test } from '../support/stage.js';
import * as cases from './differential-cases.js';

const TABLES = `<script>${Object.entries(cases)
  .map(([name, table]) => `window.${name} = ${table}`)
  .join(';')}</script>`;
// The hint and the budget are stated differences, tested elsewhere.
const AS_GIVEN = { trusted: true, budget: { tools: 1000 } };

const listed = async () =>
  (await topTools()).map(({ name, title, description, inputSchema, annotations }) =>
    JSON.stringify({ name, title, description, inputSchema, annotations }),
  );

/** Runs `plugin` where the tools live and then `agent` on the top page, first natively and then through the proxy. */
async function bothWays(stage, plugin, agent, head = '') {
  const { page, web } = stage;
  await stage.openTop(head + TABLES);
  const native = { plugin: await page.evaluate(plugin), agent: await page.evaluate(agent) };
  const url = web.sitePage(undefined, { body: TABLES });
  await stage.openTop(head + TABLES);
  await stage.open(url, AS_GIVEN);
  const seen = await stage.frame(url).evaluate(plugin);
  await stage.settled();
  return { native, proxied: { plugin: seen, agent: await page.evaluate(agent) } };
}

const registerResults = () => Promise.all(Object.entries(results()).map(([name, value]) => tool(name, () => value)));

const callResults = async () => {
  const texts = {};
  for (const name of Object.keys(results()))
    texts[name] = await agentCall(name).catch((error) => `throws ${error.name}`);
  return texts;
};

test('registrations are accepted, rejected and listed alike', async ({ stage }) => {
  const plugin = async () => {
    const outcomes = [];
    for (const [index, given] of registrations().entries()) {
      outcomes.push(
        `${index} ${await document.modelContext.registerTool(...given).then(String, (error) => error.name)}`,
      );
    }
    return outcomes;
  };
  const { native, proxied } = await bothWays(stage, plugin, listed);
  expect(new Set(native.plugin.map((outcome) => outcome.split(' ')[1]))).toEqual(
    new Set(['undefined', 'TypeError', 'InvalidStateError', 'RangeError', 'SecurityError']),
  );
  expect(proxied).toEqual(native);
});

test('every order of registering and aborting ends alike', async ({ stage }) => {
  const plugin = async () => {
    const seen = [];
    for (const order of abortOrders()) seen.push(await order(new AbortController()));
    return seen;
  };
  const { native, proxied } = await bothWays(stage, plugin, listed);
  expect(native.agent).toHaveLength(4);
  expect(proxied).toEqual(native);
});

test('results reach the agent alike, but for objects whose JSON is a string', async ({ stage }) => {
  const { native, proxied } = await bothWays(stage, registerResults, callResults);
  expect(native.agent).toMatchObject({
    empty: 'Operation succeeded',
    jsonText: '{"a":1}',
    date: '"1970-01-01T00:00:00.000Z"',
  });
  expect(proxied.agent).toEqual({ ...native.agent, date: '1970-01-01T00:00:00.000Z', boxedText: 'a' });
});

const registerEcho = () =>
  tool('echo', function (input, context) {
    return JSON.stringify([input, Object.keys(input), this === window, context.signal instanceof AbortSignal]);
  });

const callInputs = async () => {
  const echo = (await document.modelContext.getTools()).find((tool) => tool.name === 'echo');
  return Promise.all(
    inputs().map((input) => document.modelContext.executeTool(echo, input).catch((error) => error.name)),
  );
};

test('inputs reach the tool alike', async ({ stage }) => {
  const { native, proxied } = await bothWays(stage, registerEcho, callInputs);
  expect(native.agent[0]).toBe('[{},[],true,true]');
  expect(proxied).toEqual(native);
});

test('a page that uses its own getTools, executeTool and events sees them alike', async ({ stage }) => {
  const plugin = `(async () => {
    const context = document.modelContext;
    const story = [];
    for (const type of ['toolchange', 'toolactivated', 'toolcancel']) context['on' + type] = (event) => story.push(type + ' ' + event.toolName);
    const controller = new AbortController();
    const pending = tool('hang', (_, { signal }) => never(story.push('runs'), (signal.onabort = () => story.push('signal'))), { annotations: { debugging: true } }, { signal: controller.signal });
    story.push('returned');
    await pending;
    story.push('resolved');
    const [hang] = await context.getTools();
    story.push(JSON.stringify([hang.name, hang.title, hang.annotations, hang.origin === origin, hang.window === window]));
    const caller = new AbortController();
    const call = context.executeTool(hang, {}, { signal: caller.signal }).catch((reason) => reason);
    story.push('called');
    await sleep(100);
    caller.abort('stop');
    await sleep(100);
    controller.abort();
    await sleep(100);
    story.push(await call, await context.executeTool(hang).catch((error) => error.name));
    context.ontoolchange = context.ontoolactivated = null;

    await (${registerResults})();
    await (${registerEcho})();
    await tool('throws', () => undefined.crash);
    window.agentCall = async (name) => context.executeTool((await context.getTools()).find((tool) => tool.name === name));
    return [story, await (${callResults})(), await (${callInputs})(), await agentCall('throws').catch((error) => error.name)];
  })()`;
  const { native, proxied } = await bothWays(stage, plugin, () => {});
  expect(native.plugin[0]).toContain('toolcancel hang');
  expect(proxied).toEqual(native);
});

test('results reach the agent alike on a top page with the W3C polyfill', async ({ playwright, web }) => {
  const browser = await playwright.chromium.launch(withoutWebMcp);
  try {
    const { native, proxied } = await bothWays(
      new Stage(await browser.newPage(), web),
      registerResults,
      callResults,
      `<script src="${web.polyfill}"></script>`,
    );
    expect(native.agent.text).toBe('"plain"');
    expect(proxied.agent).toEqual(native.agent);
  } finally {
    await browser.close();
  }
});
