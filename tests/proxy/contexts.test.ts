import { withoutWebMcp } from '../support/browser.js';
import { expect, script, test } from '../support/stage.js';

// Chromium without its flag has no context of its own, so each test brings one.
test.use({ launchOptions: withoutWebMcp });

const twoTools = () => {
  tool('first', (input) => input);
  tool('second');
};

/** A frozen context with only `registerTool`, which passes `execute` no second argument. */
const frozen = () => {
  window.held = new Map();
  window.installContext = (more) => {
    document.modelContext = Object.freeze({
      registerTool(tool, options) {
        held.set(tool.name, { ...tool, options });
        options.signal.addEventListener('abort', () => held.delete(tool.name));
      },
      ...more,
    });
  };
};

const heldNames = (page) => page.evaluate(() => [...held.keys()]);

test('with no WebMCP the statuses are the same and proxy.call works', async ({ stage, web, page }) => {
  await stage.open(web.sitePage(twoTools));
  expect(await page.evaluate(() => 'modelContext' in document)).toBe(false);
  expect(await stage.statuses()).toEqual({ first: 'mirrored', second: 'mirrored' });
  expect(await stage.call('first', { a: 1 })).toEqual({ a: 1 });
});

for (const trusted of [false, true]) {
  test(`a frozen context gets the whole descriptor as given, with trusted ${trusted}`, async ({ stage, web, page }) => {
    const members = {
      title: 'Title',
      inputSchema: { z: 0.1 + 0.2, type: 'object', a: '\ud800' },
      outputSchema: { type: 'string' },
      annotations: { vendorHint: [1], consequentialHint: true },
    };
    await stage.openTop(script(frozen) + script(() => installContext()));
    await stage.open(
      web.sitePage((members) => tool('full', (input) => input, members, { exposedTo: ['https://a.example'] }), {
        argument: members,
      }),
      { trusted },
    );
    const annotations = { ...members.annotations, ...(trusted ? {} : { untrustedContentHint: true }) };
    const { title, inputSchema, outputSchema } = members;
    expect(await page.evaluate(() => JSON.stringify(held.get('full')))).toBe(
      JSON.stringify({
        name: 'full',
        title,
        description: 'The tool full',
        inputSchema,
        outputSchema,
        annotations,
        options: { signal: {} },
      }),
    );
    expect(await page.evaluate(() => held.get('full').execute({ a: 1 }))).toEqual({ a: 1 });
    const afterDetach = await page.evaluate(() => {
      const { execute } = held.get('full');
      proxy.detach();
      return execute({});
    });
    expect(afterDetach.error).toMatchObject({ code: 'detached', outcome: 'not_run' });
    expect(await heldNames(page)).toEqual([]);
  });
}

test("an old context on navigator has tools unregistered by name, but never the host's", async ({
  stage,
  web,
  page,
}) => {
  const old = () => {
    window.held = new Map([['second', 'the host']]);
    navigator.modelContext = {
      registerTool(tool) {
        if (held.has(tool.name)) throw new DOMException('Duplicate', 'InvalidStateError');
        held.set(tool.name, tool);
      },
      unregisterTool: (name) => held.delete(name),
    };
  };
  await stage.openTop(script(old));
  await stage.open(web.sitePage(twoTools));
  await stage.goto(web.sitePage(twoTools));
  expect(await stage.statuses()).toEqual({ first: 'mirrored', second: 'name_taken' });
  await page.evaluate(() => proxy.detach());
  expect(await page.evaluate(() => [...held])).toEqual([['second', 'the host']]);
});

test('a context may throw or reject with anything', async ({ stage, web }) => {
  const moody = () => {
    const hostile = new Proxy({}, { get: () => proxy.tools.crash.crash });
    const answers = {
      throws_undefined() {
        throw undefined;
      },
      rejects_text: () => Promise.reject('full'),
      rejects_hostile: () => Promise.reject(hostile),
      resolves_late: () => sleep(100),
    };
    document.modelContext = { registerTool: (tool) => answers[tool.name]() };
  };
  await stage.openTop(script(moody));
  await stage.open(
    web.sitePage(() =>
      ['throws_undefined', 'rejects_text', 'rejects_hostile', 'resolves_late'].map((name) => tool(name)),
    ),
  );
  expect(Object.values(await stage.statuses())).toEqual(['host_refused', 'host_refused', 'host_refused', 'mirrored']);
  expect((await stage.records('dropped'))[1].message).toContain('(full)');
});

for (const trigger of ['settled()', 'the next change']) {
  test(`a context that appears late is noticed at ${trigger}`, async ({ stage, web, page }) => {
    const url = web.sitePage(twoTools);
    await stage.openTop(script(frozen));
    await stage.open(url);
    await page.evaluate(() => installContext());
    if (trigger === 'settled()') await stage.settled();
    else await stage.frame(url).evaluate(() => tool('playground_dropped'));
    await expect.poll(() => heldNames(page)).toEqual(['first', 'second']);
  });
}

test("waitForToolsUntil is held across a navigation and for the guest's own waits", async ({ stage, web, page }) => {
  const holding = () => {
    window.releasedWith = [];
    installContext({ waitForToolsUntil: (promise) => promise.then(() => releasedWith.push([...held.keys()].join())) });
  };
  await stage.openTop(script(frozen) + script(holding));
  await stage.open(web.sitePage(twoTools));
  const next = web.sitePage(() => document.modelContext.waitForToolsUntil(sleep(200).then(() => tool('fetched'))));
  await stage.goto(next);
  await stage.frame(next).evaluate(() => document.modelContext.waitForToolsUntil(sleep(200).then(() => tool('more'))));
  await stage.settled();
  expect(await page.evaluate(() => releasedWith)).toEqual(['first,second', 'fetched', 'fetched,more']);
});

test('an agent that allows ten changes of the list keeps its tools for a hundred navigations', async ({
  stage,
  web,
  page,
}) => {
  /** Looks after each task that touched the list, and switches everything off at the eleventh change. */
  const strict = () => {
    window.held = new Map();
    window.changes = 0;
    let seen = '';
    const look = () =>
      queueMicrotask(() => {
        if (seen !== (seen = [...held.keys()].join()) && ++changes > 10) held.clear();
      });
    const registerTool = (tool, { signal }) => {
      look(held.set(tool.name, tool));
      signal.addEventListener('abort', () => look(held.delete(tool.name)));
    };
    document.modelContext = Object.freeze({ registerTool });
  };
  const url = web.sitePage(() => {
    const step = Number(location.search.slice(1));
    tool(`step_${step}`, () => (location.search = step + 1));
  });
  await stage.openTop(script(strict));
  await stage.open(url);
  const ending = await page.evaluate(async () => {
    let step = 0;
    for (let turn = 0; turn < 100; turn++, await proxy.settled()) {
      const [tool, gateway] = [held.get(`step_${step}`), held.get('playground_call_site_tool')];
      step = await (tool ? tool.execute({}) : gateway.execute({ tool: `step_${step}` }));
    }
    return [step, changes];
  });
  expect(ending).toEqual([100, 9]);
});
