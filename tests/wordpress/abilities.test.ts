import { BOTH, EVERYWHERE, expect, failure, on, test } from './fixtures.js';
import { Agent } from './host.js';

const EVENT = { title: 'Harvest \\ <fair> & “dance”', date: '2027-09-18' };
const CREATE_DRAFT = 'wp-abilities/v1/abilities/events/create-draft/run';

on(BOTH, () => {
  test('an Ability with no opt-in is no tool, but runs through playground_request', async ({ wp }) => {
    await wp.start('admin', '/');
    expect(await wp.names(/core__|public-only/)).toEqual([]);
    expect((await wp.rest('wp-abilities/v1/abilities/core/get-user-info/run')).json.user_login).toBe('admin');
    expect((await wp.rest('wp-abilities/v1/abilities/probe/public-only/run', { method: 'POST' })).status).toBe(200);
  });

  test('an editor creates an event draft, and sees it announced', async ({ wp }) => {
    await wp.start('editor', '/wp-admin/edit.php?post_type=event');
    expect(await wp.names(/^events/)).toEqual(['events__create-draft']);
    const draft = await wp.call('events__create-draft', EVENT);
    expect(draft).toMatchObject({ ...EVENT, status: 'draft' });
    await expect(wp.frame.locator('.notice-success')).toHaveText(`Draft created for ${EVENT.date}: ${EVENT.title}`);
    expect((await wp.rest(`wp/v2/event/${draft.id}?context=edit`)).json).toMatchObject({
      status: 'draft',
      title: { raw: 'Harvest \\ &lt;fair&gt; & “dance”' },
    });
  });

  for (const [user, path, status] of [
    ['subscriber', '/wp-admin/profile.php', 403],
    ['visitor', '/', 401],
  ] as const) {
    test(`a ${user} has no such tool, and the server refuses the route`, async ({ wp }) => {
      await wp.start(user, path);
      expect(await wp.names(/^events/)).toEqual([]);
      const reply = await wp.rest(CREATE_DRAFT, { method: 'POST', body: { input: EVENT } });
      expect(reply).toMatchObject({ status, json: { code: 'rest_ability_cannot_execute' } });
    });
  }

  test('all of 120 opted-in Abilities are there once the page has settled', async ({ wp }) => {
    await wp.start('subscriber', '/', { many: '120' });
    const tools = (await wp.tools()).filter(({ name, status }) => name.startsWith('probe__') && status !== 'dropped');
    expect(tools).toHaveLength(120);
    const last = await wp.call('playground_call_site_tool', { tool: 'probe__many-120', arguments: { n: 1 } });
    expect(last.input).toEqual({ n: 1 });
  });

  test("failures keep WordPress's code, message and status, and none is tried again", async ({ wp }) => {
    await wp.start('editor', '/wp-admin/tools.php');
    expect(await wp.call('probe__forbidden')).toMatchObject(
      failure({ message: 'Closed on Sundays.', outcome: 'failed', details: { code: 'probe_closed', status: 403 } }),
    );
    expect(await wp.call('probe__read', { n: 'ten' })).toMatchObject(
      failure({
        message: /input\[n\] is not of type integer/,
        details: { code: 'ability_invalid_input', status: 400 },
      }),
    );
    expect(await wp.call('probe__no-schema', { n: 1 })).toMatchObject(
      failure({ details: { code: 'ability_missing_input_schema' } }),
    );
    expect(await wp.call('probe__text', { text: 'misnamed' })).toMatchObject(failure({ message: /only "input"/ }));
    expect(await wp.probe('runs')).toBe(0);

    expect(await wp.call('probe__inner-nonce')).toMatchObject(failure({ message: 'An inner request failed.' }));
    expect(await wp.call('probe__bad-output')).toMatchObject(
      failure({ outcome: 'unknown', details: { code: 'ability_invalid_output', status: 500 } }),
    );
    expect(await wp.call('probe__crash')).toMatchObject(
      failure({ outcome: 'unknown', details: { code: 'toolhoist_response_lost' } }),
    );
    expect(await wp.probe('runs')).toBe(3);
  });

  test('an expired nonce is refreshed for the same user, and the write runs once', async ({ wp }) => {
    await wp.start('editor', '/');
    await wp.probe('set', { epoch: '2' });
    expect(await wp.call('probe__write')).toMatchObject({ user: 'editor' });
    expect(await wp.probe('runs')).toBe(1);
  });

  for (const [user, tools] of [
    ['subscriber', ['probe__for-visitors', 'probe__write']],
    ['visitor', ['probe__for-visitors']],
  ] as const) {
    test(`no call is retried as the ${user} who has taken over, and the list is rebuilt`, async ({ wp }) => {
      await wp.start('editor', '/');
      await wp.probe('set', { user });
      expect(await wp.call('probe__write')).toMatchObject(
        failure({ outcome: 'failed', details: { code: 'toolhoist_user_changed' } }),
      );
      expect(await wp.probe('runs')).toBe(0);
      await expect.poll(() => wp.names(/for-|write/)).toEqual(tools);
      expect((await wp.call('probe__for-visitors')).user).toBe(user === 'visitor' ? false : user);
    });
  }
});

const AWKWARD = { 'a.b c': null, 'x[y]': [], deep: [[1.5, true], { '': '' }], long: 'é&=+%\n"\\'.repeat(20_000) };

/** The tool, its input, what the callback must get, and the method that the route must see. */
const INPUTS: [string, object, unknown, string][] = [
  ['no-schema', {}, null, 'GET'],
  ['read', {}, [], 'GET'],
  ['read', { n: 10, flag: false }, { n: 10, flag: false }, 'GET'],
  ['read', { note: null, extra: AWKWARD }, { note: null, extra: AWKWARD }, 'GET'],
  ['text', { input: '007' }, '007', 'GET'],
  ['text', { input: '' }, '', 'GET'],
  ['list', { input: [] }, [], 'POST'],
  ['list', { input: [3, 1] }, [3, 1], 'POST'],
  ['defaulted', {}, { n: 3 }, 'POST'],
  ['write', { n: null }, { n: null }, 'POST'],
  ['delete', { ids: [], force: false }, { ids: [], force: false }, 'DELETE'],
];

on(EVERYWHERE, () => {
  test('input reaches the callback exactly, by the right method', async ({ wp }) => {
    await wp.start('editor', '/');
    for (const [name, given, input, method] of INPUTS) {
      expect(await wp.call(`probe__${name}`, given), name).toEqual({ input, method, user: 'editor' });
    }
    expect(await wp.call('probe__null')).toBeNull();
    expect(await wp.call('probe__empty')).toEqual({ map: {}, list: [] });
  });
});

test('a read keeps its input where the REST root has a query and redirects, and a write does not run', async ({
  wp,
}) => {
  await wp.start('editor', '/', { language: '1' });
  expect(await wp.call('probe__read', { n: 10 })).toMatchObject({ input: { n: 10 }, user: 'editor' });
  expect(await wp.call('probe__write')).toMatchObject(failure({ details: { status: 405 } }));
  expect(await wp.probe('runs')).toBe(1);
});

test('a number and false keep their types where the route does not cast them', async ({ wp }) => {
  await wp.start('editor', '/', { uncast: '1' });
  const viaQuery = await wp.rest('wp-abilities/v1/abilities/probe/read/run?input[n]=10');
  expect(viaQuery.json.input).toEqual({ n: '10' });
  expect((await wp.call('probe__read', { n: 10, flag: false })).input).toEqual({ n: 10, flag: false });
});

for (const [user, path, expected] of [
  ['visitor', '/', ['for-visitors']],
  ['subscriber', '/', ['for-visitors', 'front-only']],
  ['editor', '/', ['for-editors', 'for-visitors', 'front-only']],
  ['editor', '/wp-admin/tools.php', ['admin-only', 'for-editors', 'for-visitors']],
  ['admin', '/wp-login.php', []],
] as const) {
  test(`the opt-in decides what the ${user} sees on ${path}`, async ({ wp }) => {
    await wp.start(user, path);
    expect(await wp.names(/-only|for-|scripted|no-rest|misspelt/)).toEqual(expected.map((name) => `probe__${name}`));
  });
}

test("a tool has its Ability's label, schemas and hints, with nothing for the proxy to repair", async ({ wp }) => {
  await wp.start('editor', '/');
  const tools = Object.fromEntries((await wp.tools()).map((tool) => [tool.name.replace('probe__', ''), tool]));
  expect(tools.read).toMatchObject({ title: 'Read', annotations: { readOnlyHint: true, consequentialHint: false } });
  expect(tools.write.annotations).toMatchObject({ readOnlyHint: false, consequentialHint: false });
  expect(tools.delete.annotations).toMatchObject({ readOnlyHint: false, consequentialHint: true });
  expect(tools['for-visitors'].annotations).toMatchObject({ consequentialHint: true, debugging: true });
  expect(tools.text.inputSchema).toMatchObject({ properties: { input: { type: 'string' } }, required: ['input'] });
  expect(tools.empty.outputSchema.properties.map).toEqual({ type: 'object' });
  expect(await wp.page.evaluate(() => toolhoist.proxy.timeline().filter(({ type }) => type === 'repaired'))).toEqual(
    [],
  );
});

test('only an administrator is told why an Ability was left out', async ({ wp, page }) => {
  const warnings: string[] = [];
  page.on('console', (message) => message.text().startsWith('Toolhoist: The Ability') && warnings.push(message.text()));
  await wp.start('editor', '/');
  expect(warnings).toEqual([]);
  await wp.start('admin', '/wp-admin/options-general.php?page=toolhoist');
  const remedies = [/probe\/no-rest .* Set meta.show_in_rest to true/, /probe\/misspelt .* but not: capabilty/];
  await expect(wp.frame.locator('.notice-error:visible')).toHaveText(remedies);
  expect(warnings).toEqual(remedies.map((remedy) => expect.stringMatching(remedy)));
});

test('the page holds nothing about the user, and the bootstrap is not for caches or other origins', async ({ wp }) => {
  const printed = () => wp.frame.locator('[id^="toolhoist-"]').evaluateAll((all) => all.map((one) => one.outerHTML));
  await wp.start('visitor', '/');
  const forVisitor = await printed();
  expect(forVisitor).toHaveLength(2);
  await wp.start('admin', '/');
  expect(await printed()).toEqual(forVisitor);

  const url = `${wp.url}wp-admin/admin-ajax.php?action=toolhoist_bootstrap`;
  const response = await wp.page.request.post(url, { headers: { Origin: 'https://other.example' } });
  expect(await response.json()).toMatchObject({ user: 1 });
  expect(response.headers()['cache-control']).toContain('no-store');
  expect(response.headers()).not.toHaveProperty('access-control-allow-origin');
});

test('a page where no Ability opts in loads no client and makes no bootstrap request', async ({ wp, page }) => {
  const requests: string[] = [];
  page.on('request', (request) => /client\.js|bootstrap/.test(request.url()) && requests.push(request.url()));
  await wp.start('editor', '/', { none: '1' });
  expect(requests).toEqual([]);
  await wp.start('editor', '/');
  expect(requests).toHaveLength(2);
});

test('the page has not settled until a slow list has come', async ({ wp, page }) => {
  await page.route(/toolhoist_bootstrap/, async (route) => {
    // The demo's late tool comes half a second after `load`.
    await expect.poll(() => wp.names(/headings/)).toHaveLength(1);
    await route.continue();
  });
  await wp.start('editor', '/');
  expect(await wp.names(/write/)).toEqual(['probe__write']);
});

test('calls that meet an expired nonce together share one refresh, and leave the tools alone', async ({ wp, page }) => {
  await wp.start('editor', '/');
  await wp.probe('set', { epoch: '2' });
  const requests: string[] = [];
  page.on('request', (request) => requests.push(/run|toolhoist_bootstrap|$/.exec(request.url())[0]));
  await Promise.all([wp.call('probe__write'), wp.call('probe__read')]);
  expect(requests.sort()).toEqual(['run', 'run', 'run', 'run', 'toolhoist_bootstrap']);
  expect(await page.evaluate(() => toolhoist.proxy.timeline().filter(({ type }) => type === 'removed'))).toEqual([]);
});

test('a nonce that is refused again is not refreshed again', async ({ wp, page }) => {
  await wp.start('editor', '/');
  let attempts = 0;
  await page.route('**/run', (route) => {
    attempts++;
    return route.continue({ headers: { ...route.request().headers(), 'x-wp-nonce': 'stale' } });
  });
  expect(await wp.call('probe__write')).toMatchObject(failure({ details: { code: 'rest_cookie_invalid_nonce' } }));
  expect(attempts).toBe(2);
});

test('a write whose response is lost has an unknown outcome, and is not sent again', async ({ wp, page }) => {
  await wp.start('editor', '/');
  await page.route('**/run', async (route) => {
    await route.fetch();
    await route.abort('connectionreset');
  });
  const lost = await wp.call('probe__write');
  expect(lost).toMatchObject(failure({ code: 'tool_error', outcome: 'unknown' }));
  expect(lost.content[0].text.match(/may have completed/g)).toHaveLength(1);
  expect(await wp.probe('runs')).toBe(1);
});

test('cancelling a call ends its request', async ({ wp, page }) => {
  await wp.start('editor', '/');
  await page.route('**/run', () => page.evaluate(() => window.controller.abort()));
  const ended = page.waitForEvent('requestfailed', (request) => request.url().includes('/run'));
  const result = await page.evaluate(() => {
    window.controller = new AbortController();
    return toolhoist.proxy.call('probe__write', {}, { signal: window.controller.signal });
  });
  expect(result).toMatchObject(failure({ code: 'cancelled' }));
  expect((await ended).failure().errorText).toBe('net::ERR_ABORTED');
});

test("a logout in another tab takes the user's tools when this one is shown again", async ({ wp }) => {
  await wp.start('editor', '/');
  await wp.probe('set', { user: 'visitor' });
  await wp.frame.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await expect.poll(() => wp.names(/__/)).toEqual(['probe__for-visitors']);
});

test('a failed bootstrap harms no other tool, and the next request mends the list', async ({ wp, page }) => {
  await page.route(/toolhoist_bootstrap/, (route) => route.fulfill({ status: 503, body: 'Down' }));
  await wp.start('editor', '/');
  expect(await wp.names(/banner|write/)).toEqual(['show_banner']);
  expect(await wp.call('playground_request', { url: '/wp-json/' })).toMatchObject(
    failure({ message: /admin-ajax.php.* answered 503/, details: { code: 'toolhoist_bootstrap_failed' } }),
  );
  await page.unrouteAll();
  expect((await wp.rest('wp/v2/users/me')).json.slug).toBe('editor');
  await expect.poll(() => wp.names(/write/)).toEqual(['probe__write']);
});

test('on a site that is not embedded, results and failures are the same', async ({ wp, context }) => {
  await wp.start('editor', '/');
  const direct = new Agent(await context.newPage());
  await direct.page.goto(wp.url);
  await expect.poll(() => direct.names(/__/)).toEqual(await wp.names(/__/));
  for (const name of ['probe__read', 'probe__empty', 'probe__forbidden', 'probe__crash']) {
    expect(await direct.call(name)).toEqual(await wp.call(name));
  }
});

test('a schema reaches the agent as draft 2020-12, with the meaning that WordPress gives it', async ({ wp }) => {
  await wp.start('editor', '/');
  expect((await wp.tools()).find(({ name }) => name === 'probe__old-style').inputSchema).toEqual({
    type: 'object',
    properties: { n: { type: 'number', exclusiveMinimum: 0 }, size: { type: 'string', enum: ['s', 'l'] } },
    required: ['n'],
  });
  expect((await wp.call('probe__old-style', { n: 1, size: 'l' })).input).toEqual({ n: 1, size: 'l' });
  for (const input of [{}, { n: 0 }, { n: 1, size: 'm' }]) {
    expect(await wp.call('probe__old-style', input)).toMatchObject(
      failure({ details: { code: 'ability_invalid_input' } }),
    );
  }
});

test("a cache plugin's comments after the JSON do no harm", async ({ wp }) => {
  await wp.start('editor', '/', { signed: '1' });
  expect((await wp.call('playground_request', { url: '/wp-json/wp/v2/users/me' })).text).toMatch(/}\n<!-- Cached/);
  expect((await wp.call('probe__text', { input: '<!-- mine -->' })).input).toBe('<!-- mine -->');
  expect(await wp.call('probe__null')).toBeNull();
  expect(await wp.call('probe__forbidden')).toMatchObject(failure({ details: { code: 'probe_closed' } }));
});

test('only a write "may have completed", said once, whether or not the site is embedded', async ({ wp, context }) => {
  await wp.start('editor', '/');
  const direct = new Agent(await context.newPage());
  await direct.page.goto(wp.url);
  await expect.poll(() => direct.names(/write/)).toHaveLength(1);
  await context.route(/\/run|probe=echo/, (route) => route.abort('connectionreset'));
  for (const [agent, tool, input, warnings] of [
    [wp, 'probe__read', {}, 0],
    [direct, 'probe__read', {}, 0],
    [wp, 'playground_request', { url: '/?probe=echo' }, 0],
    [wp, 'probe__delete', {}, 1],
    [direct, 'probe__write', {}, 1],
    [wp, 'playground_request', { url: '/?probe=echo', method: 'POST' }, 1],
  ] as const) {
    const { content, error } = await agent.call(tool, input);
    expect(error, tool).toMatchObject({
      outcome: warnings ? 'unknown' : 'failed',
      details: { code: 'toolhoist_response_lost' },
    });
    expect(content[0].text.split('may have completed')).toHaveLength(warnings + 1);
  }
});

test('the tools return after a login through the "session expired" dialog', async ({ wp }) => {
  await wp.start('editor', '/wp-admin/tools.php');
  await wp.probe('set', { user: 'visitor' });
  await wp.frame.evaluate(() => window.wp.heartbeat.connectNow());
  const form = wp.frame.frameLocator('#wp-auth-check-frame').locator('#loginform');
  await expect(form).toBeVisible({ timeout: 20_000 });
  await expect.poll(() => wp.names(/write/)).toEqual([]);
  await wp.logInByForm('editor', form);
  await expect.poll(() => wp.names(/write/)).toEqual(['probe__write']);
  expect(await wp.call('probe__write')).toMatchObject({ user: 'editor' });
});
