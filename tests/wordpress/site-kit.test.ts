import { test as base, expect, failure } from './fixtures.js';
import { Agent } from './host.js';

/** A top-level page with the kit as `kit`, and its events in `events`. */
const test = base.extend<{ agent: Agent }>({
  agent: async ({ page, host }, use) => {
    const uncaught: Error[] = [];
    page.on('pageerror', (error) => uncaught.push(error));
    await page.goto(host.origin);
    await page.evaluate(async () => {
      window.kit = await import('/dist/site-kit.js');
      window.events = [];
      window.tool = (name, execute = () => name) => ({ name, description: name, execute });
      document.addEventListener('toolhoist:ready', ({ detail }) => events.push(`ready ${detail.id} ${detail.tools}`));
      document.addEventListener('toolhoist:error', ({ detail }) =>
        events.push(`error ${detail.id} ${detail.error.name}`),
      );
      document.body.innerHTML = '<p class="box" id="a"></p><p class="box" id="b"></p><div id="c"></div>';
    });
    await use(new Agent(page));
    expect(uncaught).toEqual([]);
  },
});

test('components follow insertions, moves, attribute changes and removals', async ({ agent, page }) => {
  await page.evaluate(() => {
    window.stop = kit.registerComponent('box', 'body:not(.off) .box', ({ id, root, signal, registerTool }) => {
      registerTool(tool('who', () => root.id));
      return () => events.push(`clean ${id} ${signal.aborted}`);
    });
  });
  const after = async (change: () => unknown, numbers: number[]) => {
    await page.evaluate(change);
    await expect.poll(() => agent.names()).toEqual(numbers.map((number) => `box_${number}_who`));
  };
  await after(() => {}, [1, 2]);
  await after(() => c.append(a, Object.assign(document.createElement('i'), { id: 'd', className: 'box' })), [1, 2, 3]);
  expect([await agent.call('box_1_who'), await agent.call('box_3_who')]).toEqual(['a', 'd']);
  await after(() => b.classList.remove('box'), [1, 3]);
  await after(() => c.remove(), []);
  await after(() => b.classList.add('box'), [4]);
  await after(() => document.body.classList.add('off'), []);
  await after(() => document.body.classList.remove('off'), [5]);
  expect(await page.evaluate(() => kit.components().map(({ root, ...rest }) => ({ ...rest, root: root.id })))).toEqual([
    { id: 'box_5', type: 'box', root: 'b', status: 'ready', tools: ['box_5_who'] },
  ]);
  await after(() => window.stop(), []);
  const cleanUps = await page.evaluate(() => events.filter((event) => event.startsWith('clean')));
  expect(cleanUps).toEqual([2, 1, 3, 4, 5].map((number) => `clean box_${number} true`));
});

test('a failed mount is reported once, loses its tools, and harms no other', async ({ agent, page }) => {
  const statuses = await page.evaluate(async () => {
    kit.registerComponent('box', '.box', async ({ root, registerTool }) => {
      await registerTool(tool('first'));
      if (root.id === 'a') await registerTool(tool('bad name'));
    });
    kit.registerComponent('throws', '#c', () => null.member);
    kit.registerComponent('partly', '#c', ({ registerTool }) => {
      registerTool({ name: 'idle', description: 'No execute.' });
      registerTool(tool('fine'));
    });
    await kit.reconcile();
    a.title = 'changed';
    return (await kit.reconcile()).map(({ status }) => status);
  });
  expect(statuses).toEqual(['failed', 'ready', 'failed', 'ready']);
  expect(await agent.names()).toEqual(['box_2_first', 'partly_1_fine']);
  expect(await page.evaluate(() => events.sort())).toEqual([
    'error box_1 InvalidStateError',
    'error partly_1 TypeError',
    'error throws_1 TypeError',
    'ready box_2 box_2_first',
    'ready partly_1 partly_1_fine',
  ]);
});

test('an element removed while it mounts gets no tools, and is still cleaned up', async ({ agent, page }) => {
  await page.evaluate(async () => {
    const { promise, resolve } = Promise.withResolvers();
    kit.registerComponent('slow', '#a', async ({ registerTool }) => {
      await promise;
      events.push(await registerTool(tool('late')));
      return () => null.member;
    });
    const reconciled = kit.reconcile();
    a.remove();
    events.push((await reconciled).length);
    resolve();
  });
  await expect.poll(() => page.evaluate(() => events)).toEqual([0, false, 'error slow_1 TypeError']);
  expect(await agent.names()).toEqual([]);
});

test('a page that never stops changing still has its components noticed', async ({ agent, page }) => {
  await page.evaluate(() => {
    kit.registerComponent('box', '.box', ({ registerTool }) => registerTool(tool('who')));
    setInterval(() => c.toggleAttribute('hidden'));
    setTimeout(() => a.replaceWith(a.cloneNode()), 20);
  });
  await expect.poll(() => agent.names()).toEqual(['box_2_who', 'box_3_who']);
});

test('a tool does not run for an element that has gone since the last scan', async ({ agent, page }) => {
  await page.evaluate(async () => {
    // Validation is the last step before `execute`.
    const validate = (value) => a.remove() ?? { value };
    const removing = { inputSchema: { '~standard': { validate } }, inputJsonSchema: { type: 'object' } };
    kit.registerComponent('box', '#a', ({ registerTool }) => registerTool({ ...tool('who'), ...removing }));
    await kit.reconcile();
    // With no timers, the kit never ends the rest that this change begins.
    window.setTimeout = () => 0;
    c.remove();
  });
  expect(await agent.call('box_1_who')).toMatchObject(failure({ details: { code: 'component_removed' } }));
});

for (const ending of ['the call', 'the registration']) {
  test(`a tool's signal aborts with ${ending}`, async ({ agent }) => {
    const reason = await agent.page.evaluate(async (ending) => {
      const controllers = { 'the call': new AbortController(), 'the registration': new AbortController() };
      const { promise, resolve } = Promise.withResolvers();
      const execute = (_, { signal }) => {
        signal.onabort = () => resolve(signal.aborted);
        controllers[ending].abort();
        return promise;
      };
      await kit.registerTool(tool('wait', execute), { signal: controllers['the registration'].signal });
      const [registered] = await document.modelContext.getTools();
      document.modelContext.executeTool(registered, {}, { signal: controllers['the call'].signal }).catch(() => {});
      return promise;
    }, ending);
    expect(reason).toBe(true);
  });
}

test('a Standard Schema may validate asynchronously, and transforms the input', async ({ agent, page }) => {
  await page.evaluate(() => {
    const validate = async ({ n }) =>
      n ? { value: n * 2 } : { issues: [{ message: 'none', path: [{ key: 'a' }, 0] }] };
    const inputSchema = Object.assign(() => {}, { '~standard': { vendor: 'own', validate } });
    return kit.registerTool({ ...tool('double', (input) => input), inputSchema, inputJsonSchema: { type: 'object' } });
  });
  expect(await agent.call('double', { n: 2 })).toBe(4);
  expect(await agent.call('double')).toMatchObject(failure({ message: 'Invalid input. a.0: none' }));
});

test('misuse gets an error that names its cause', async ({ agent }) => {
  const messages = await agent.page.evaluate(async () => {
    kit.registerComponent('box', '.box', () => {});
    const attempts = [
      () => kit.registerComponent('a box', '.box', () => {}),
      () => kit.registerComponent('box', '.box', () => {}),
      () => kit.registerComponent('other', '..box', () => {}),
      () => kit.registerComponent('other', '.box'),
      () => kit.registerTool({ ...tool('x'), inputSchema: { '~standard': { vendor: 'own' } } }),
      () => kit.runAbility('a/b'),
    ];
    return Promise.all(attempts.map((attempt) => Promise.try(attempt).catch((error) => error.message)));
  });
  const causes = [
    /only letters/,
    /already registered/,
    /not a valid selector/,
    /no mount/,
    /inputJsonSchema/,
    /plugin/,
  ];
  expect(messages).toEqual(causes.map((cause) => expect.stringMatching(cause)));
});

test('importing the kit on a server does no harm', async () => {
  const kit = await import(new URL('../../dist/site-kit.js', import.meta.url).href);
  expect([kit.supported(), kit.components(), await kit.registerAbility('a/b')]).toEqual([false, [], false]);
});

test.describe('with WordPress', () => {
  const loadKit = async () => {
    window.kit = await import('toolhoist/site-kit');
  };

  test('runAbility runs what the user may, opted in or not, and rejects with the cause', async ({ wp }) => {
    await wp.start('editor', '/counters/');
    await wp.frame.evaluate(loadKit);
    const run = (name: string, input?: unknown) =>
      wp.frame.evaluate(
        ([name, input]) => kit.runAbility(name, input).catch((error) => ({ ...error, message: error.message })),
        [name, input],
      );
    expect(await run('core/get-user-info')).toMatchObject({ user_login: 'editor' });
    expect(await run('probe/text', 'bare')).toMatchObject({ input: 'bare' });
    expect(await run('probe/read')).toMatchObject({ input: [] });
    expect(await run('probe/forbidden')).toMatchObject({
      code: 'probe_closed',
      status: 403,
      message: 'Closed on Sundays.',
    });
    expect(await run('probe/missing')).toMatchObject({ code: 'rest_ability_not_found', status: 404 });
    expect(await run('probe/read', { n: Number.NaN })).toMatchObject({ message: 'JSON cannot carry NaN in "n".' });
    expect(await run('../../wp/v2/users')).toMatchObject({ message: /not an Ability's name/ });
  });

  test('registerAbility offers a tool until its signal aborts, and never twice', async ({ wp }) => {
    await wp.start('subscriber', '/counters/');
    await wp.frame.evaluate(loadKit);
    const offered = await wp.frame.evaluate(() => {
      window.controller = new AbortController();
      window.seen = [];
      const onResult = ({ user }) => seen.push(user) && null.member;
      const names = ['scripted', 'write', 'for-editors', 'public-only'];
      return Promise.all(
        names.map((name) => kit.registerAbility(`probe/${name}`, { signal: controller.signal, onResult })),
      );
    });
    expect(offered).toEqual([true, true, false, false]);
    await expect.poll(() => wp.names(/scripted|write/)).toEqual(['probe__scripted', 'probe__write']);
    expect(await wp.call('probe__scripted')).toMatchObject({ user: 'subscriber' });

    await wp.frame.evaluate(() => controller.abort());
    await expect.poll(() => wp.names(/scripted|write/)).toEqual(['probe__write']);
    await wp.call('probe__write');
    expect(await wp.frame.evaluate(() => seen)).toEqual(['subscriber']);
  });
});
