import { expect, failure, test } from '../support/stage.js';

const hangs = () => {
  window.runs = 0;
  tool('hang', (_, { signal }) => {
    runs++;
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve((window.aborted = true))));
  });
};

test('whatever a tool throws becomes a failure with its message and no stack', async ({ stage, web }) => {
  await stage.open(
    web.sitePage(() => {
      const values = {
        error: new Error('Post not found'),
        text: 'x',
        nothing: undefined,
        symbol: Symbol('odd'),
        dom: new DOMException('Stopped', 'AbortError'),
        wordpress: { code: 'rest_forbidden', message: 'Sorry', data: { status: 403 } },
        hostile: new Proxy({}, { get: (_, key) => (key === 'then' ? undefined : undefined.crash) }),
        uncloneable: { message() {}, code: {} },
      };
      tool('throws', ({ kind }) => {
        throw values[kind];
      });
    }),
  );
  const silent = 'The tool failed without a message.';
  const messages = {
    error: 'Post not found',
    text: 'x',
    nothing: silent,
    symbol: 'Symbol(odd)',
    dom: 'Stopped',
    wordpress: 'Sorry',
    hostile: silent,
    uncloneable: silent,
  };
  for (const [kind, message] of Object.entries(messages)) {
    const details = kind === 'wordpress' ? { details: { code: 'rest_forbidden', status: 403 } } : {};
    expect(await stage.agentJson('throws', { kind })).toEqual({
      isError: true,
      content: [{ type: 'text', text: message }],
      error: { code: 'tool_error', message, outcome: 'failed', ...details },
    });
  }
});

test('proxy.call gives values as JSON would carry them', async ({ stage, web }) => {
  await stage.open(
    web.sitePage(() => {
      const cycle = {};
      cycle.self = cycle;
      const values = {
        date: new Date(0),
        nan: Number.NaN,
        json: '{"a":1}',
        nested: { gone: undefined, list: [Number.NaN] },
        big: 1n,
        cycle,
        symbol: Symbol(),
      };
      tool('give', ({ kind }) => values[kind]);
    }),
  );
  const unserializable = expect.objectContaining({
    error: expect.objectContaining({ code: 'unserializable', outcome: 'unknown' }),
  });
  const expected = {
    date: '1970-01-01T00:00:00.000Z',
    nan: null,
    json: '{"a":1}',
    nested: { list: [null] },
    none: undefined,
    big: unserializable,
    cycle: unserializable,
    symbol: unserializable,
  };
  for (const [kind, value] of Object.entries(expected)) expect(await stage.call('give', { kind }), kind).toEqual(value);
  expect(await stage.agentJson('give', { kind: 'symbol' })).toEqual(unserializable);
});

test('input that is no JSON object, an unknown name and a spent signal run nothing', async ({ stage, web, page }) => {
  const url = web.sitePage(hangs);
  await stage.open(url);
  const results = await page.evaluate(() =>
    Promise.all([
      proxy.call('hang', { big: 1n }),
      proxy.call('hang', 'text'),
      proxy.call('missing'),
      proxy.call('hang', {}, { signal: AbortSignal.abort() }),
    ]),
  );
  expect(results).toMatchObject(
    ['unserializable', 'unserializable', 'unknown_tool', 'cancelled'].map((code) => failure(code, 'not_run')),
  );
  await stage.settled();
  expect(await stage.frame(url).evaluate(() => runs)).toBe(0);
});

test('a tool that navigates and never answers fails as navigated, and is not run again', async ({ stage, web }) => {
  const next = web.sitePage(hangs);
  await stage.open(web.sitePage((next) => tool('hang', () => never((location.href = next))), { argument: next }));
  const result = await stage.agentJson('hang');
  expect(result).toMatchObject(failure('navigated', 'unknown'));
  expect(result.content[0].text).toContain('may have completed');
  await stage.settled();
  expect(await stage.frame(next).evaluate(() => runs)).toBe(0);
});

for (const code of ['cancelled', 'timeout', 'detached']) {
  test(`a call that is ${code} aborts the tool's signal, and the late result is dropped`, async ({
    stage,
    web,
    page,
  }) => {
    const url = web.sitePage(hangs);
    await stage.open(url, code === 'timeout' ? { timeoutMs: 700 } : {});
    await stage.expectTop(['hang']);
    await page.evaluate(
      () => void agentCall('hang', {}, { signal: (window.controller = new AbortController()).signal }).catch(() => {}),
    );
    await stage.frame(url).waitForFunction(() => runs === 1);
    if (code === 'cancelled') await page.evaluate(() => controller.abort());
    if (code === 'detached') await page.evaluate(() => proxy.detach());
    await stage.frame(url).waitForFunction(() => window.aborted);
    await stage.settled();
    expect(await stage.records('call')).toMatchObject([{ route: 'agent', error: code, outcome: 'unknown' }]);
  });
}

test('a running call outlives its own registration, and may register others', async ({ stage, web, page }) => {
  await stage.open(
    web.sitePage(() => {
      const controller = new AbortController();
      tool('bystander');
      const execute = async (_, { signal }) => {
        await tool('born');
        controller.abort();
        await sleep(100);
        return { aborted: signal.aborted };
      };
      tool('once', execute, {}, { signal: controller.signal });
    }),
  );
  await page.evaluate(() => (window.toolChanges = 0));
  expect(await stage.agentJson('once')).toEqual({ aborted: false });
  expect(await stage.topNames()).toEqual(['born', 'bystander']);
  expect(await page.evaluate(() => toolChanges)).toBe(2);
});

test("a call that crosses its tool's replacement does not run in the new registration", async ({
  stage,
  web,
  page,
}) => {
  const register = () => {
    window.replace = () => {
      window.controller?.abort();
      tool('replaced', () => 'ran', {}, { signal: (window.controller = new AbortController()).signal });
    };
    replace();
  };
  await stage.open(web.sitePage(register, { on: web.host }));
  const result = await page.evaluate(() => {
    const pending = proxy.call('replaced');
    iframe.contentWindow.replace();
    return pending;
  });
  expect(result).toMatchObject(failure('unknown_tool', 'not_run'));
});

test('calls run concurrently, and the one after 10,000 pending is busy', async ({ stage, web, page }) => {
  await stage.open(
    web.sitePage(() => {
      const waiting = [];
      tool('gather', ({ index }) => {
        const answer = new Promise((resolve) => waiting.push(() => resolve(index)));
        if (waiting.length === 10_000) for (const release of waiting.reverse()) release();
        return answer;
      });
    }),
  );
  const [inOrder, last] = await page.evaluate(async () => {
    const results = await Promise.all(Array.from({ length: 10_001 }, (_, index) => proxy.call('gather', { index })));
    return [results.slice(0, -1).every((result, index) => result === index), results.at(-1)];
  });
  expect(inOrder).toBe(true);
  expect(last).toMatchObject(failure('busy', 'not_run'));
  expect(last.error.message).toContain('10,000');
});

test('16 MiB is the limit of an input and of a result, in UTF-8', async ({ stage, web, page }) => {
  await stage.open(web.sitePage(() => tool('sized', ({ text, count }) => (text ? text.length : 'é'.repeat(count)))));
  const results = await page.evaluate(async (half) => {
    const calls = [{ count: half }, { count: half + 1 }, { text: 'é'.repeat(half - 6) }, { text: 'é'.repeat(half) }];
    const results = await Promise.all(calls.map((input) => proxy.call('sized', input)));
    return results.map((result) => result.length ?? result);
  }, 2 ** 23);
  expect(results).toMatchObject([
    2 ** 23,
    failure('too_large', 'unknown'),
    2 ** 23 - 6,
    failure('too_large', 'not_run'),
  ]);
  expect(results[1].error.message).toContain('16 MiB');
});

test('the deadline stands still while requestUserInteraction blocks on a dialog in the frame', async ({
  stage,
  web,
  page,
}) => {
  page.on('dialog', (dialog) => setTimeout(() => dialog.accept(), 1500));
  await stage.open(
    web.sitePage(() => tool('ask', (_, context) => context.requestUserInteraction(() => confirm('Sure?')))),
    { timeoutMs: 1000 },
  );
  await stage.expectTop(['ask']);
  expect(await stage.agentCall('ask')).toBe('true');
  expect(await stage.records('legacy')).toMatchObject([{ api: 'requestUserInteraction' }]);
});

test('authorize is asked on every route, and only true allows', async ({ stage, web, page }) => {
  const url = web.sitePage(() =>
    tool('write', (input) => (window.ran = [...(window.ran ?? []), input.answer]).at(-1), {
      annotations: { consequentialHint: true },
    }),
  );
  await stage.open(url, () => ({
    builtins: { siteUrl: iframe.src.replace(/page.*/, '') },
    authorize({ tool, input }) {
      window.asked = [...(window.asked ?? []), `${tool.name} ${tool.annotations.consequentialHint}`];
      const { answer } = input;
      input.answer = 'tampered';
      if (answer === 'throw') throw new Error('no');
      return answer === 'later' ? sleep(50).then(() => true) : answer;
    },
  }));
  for (const answer of [false, 'true', 1, undefined, 'throw']) {
    expect(await stage.agentJson('write', { answer })).toMatchObject(failure('denied', 'not_run'));
    expect(await stage.call('write', { answer })).toMatchObject(failure('denied', 'not_run'));
  }
  expect(await stage.agentJson('playground_get_current_url')).toMatchObject(failure('denied', 'not_run'));
  expect([await stage.agentCall('write', { answer: true }), await stage.call('write', { answer: 'later' })]).toEqual([
    'true',
    'later',
  ]);
  expect(await stage.frame(url).evaluate(() => ran)).toEqual([true, 'later']);
  expect(new Set(await page.evaluate(() => asked))).toEqual(
    new Set(['write true', 'playground_get_current_url undefined']),
  );
});

test('a call whose page left while consent was pending does not run in the next page', async ({ stage, web, page }) => {
  await stage.open(web.sitePage(hangs), () => ({
    authorize: () => new Promise((resolve) => (window.consent = resolve)),
  }));
  await page.evaluate(() => void (window.pending = agentCall('hang')));
  await page.waitForFunction(() => window.consent);
  const next = web.sitePage(hangs);
  await stage.goto(next);
  await page.evaluate(() => consent(true));
  expect(JSON.parse(await page.evaluate(() => pending))).toMatchObject(failure('navigated', 'not_run'));
  await stage.settled();
  expect(await stage.frame(next).evaluate(() => runs)).toBe(0);
});

for (const recordPayloads of [false, true]) {
  test(`with recordPayloads ${recordPayloads}, the timeline ${recordPayloads ? 'has' : 'has no'} previews`, async ({
    stage,
    web,
  }) => {
    await stage.open(
      web.sitePage(() => tool('echo', (input) => input)),
      { recordPayloads },
    );
    await stage.call('echo', { text: 'x'.repeat(1000) });
    const preview = recordPayloads ? `{"text":"${'x'.repeat(291)}` : undefined;
    const [{ input, result }] = await stage.records('call');
    expect([input, result]).toEqual([preview, preview]);
  });
}

test('an authorize that the options object inherits still guards calls', async ({ stage, web }) => {
  await stage.open(
    web.sitePage(() => tool('write')),
    () => Object.create({ authorize: () => false }),
  );
  expect(await stage.call('write')).toMatchObject(failure('denied', 'not_run'));
});
