import { withWebMcp } from '../support/browser.js';
import { expect, failure, test } from '../support/stage.js';

const named = (label) => {
  tool('shared', () => label);
  tool(`only_${label}`);
};

test('late registrations and removals travel as deltas', async ({ stage, web, page }) => {
  const url = web.sitePage(() => Array.from({ length: 50 }, (_, index) => tool(`t${index}`)));
  await stage.open(url);
  await page.evaluate(() => {
    window.toolChanges = window.changes = 0;
    proxy.addEventListener('change', () => changes++);
  });
  await stage
    .frame(url)
    .evaluate(() => tool('late', undefined, {}, { signal: (window.controller = new AbortController()).signal }));
  await stage.settled();
  expect(await stage.topNames()).toContain('late');
  await stage.frame(url).evaluate(() => controller.abort());
  await stage.settled();
  expect(await stage.topNames()).toHaveLength(50);
  expect(await page.evaluate(() => [toolChanges, changes])).toEqual([2, 2]);
});

test('registrations that are awaited in turn are one change', async ({ stage, web, page }) => {
  const url = web.sitePage();
  await stage.open(url);
  await stage.frame(url).evaluate(async () => {
    for (let index = 0; index < 20; index++) await tool(`t${index}`);
  });
  await stage.settled();
  expect(await page.evaluate(() => [proxy.tools.length, proxy.usage.used.changes])).toEqual([20, 1]);
});

test('aborting and registering one name again leaves the new tool', async ({ stage, web }) => {
  await stage.open(
    web.sitePage(async () => {
      for (let version = 0; version < 20; version++) {
        window.controller?.abort();
        tool('flapping', () => version, {}, { signal: (window.controller = new AbortController()).signal });
        document.modelContext.waitForToolsUntil(sleep(30));
        await sleep(0);
      }
    }),
  );
  expect(await stage.agentCall('flapping')).toBe('19');
  expect(await stage.records('dropped')).toEqual([]);
});

for (const [kind, headers] of [
  ['plain', {}],
  ['isolated', { 'Document-Isolation-Policy': 'isolate-and-credentialless' }],
] as const) {
  test(`going to and from a ${kind} page swaps the list, and a tool that navigates and returns is heard`, async ({
    stage,
    web,
  }) => {
    const leaver = (label) => {
      tool('shared', () => label);
      tool('leave', ({ url }) => {
        location.href = url;
        return `left ${label}`;
      });
    };
    const urls = { a: web.sitePage(leaver, { argument: 'a' }), b: web.sitePage(leaver, { argument: 'b', headers }) };
    await stage.open(web.middlePage([urls.a]));
    for (const [from, to] of Array(6)
      .fill([
        ['a', 'b'],
        ['b', 'a'],
      ])
      .flat()) {
      expect(await stage.agentCall('leave', { url: urls[to] })).toBe(`left ${from}`);
      await stage.settled();
      expect(await stage.topNames()).toEqual(['leave', 'shared']);
      expect(await stage.agentCall('shared')).toBe(to);
    }
  });
}

test('after a reload with the same tools, calls reach the new document', async ({ stage, web }) => {
  const url = web.sitePage(() => tool('born', () => performance.timeOrigin));
  await stage.open(url);
  const before = await stage.call('born');
  await stage.frame(url).evaluate(() => location.reload());
  await stage.settled();
  expect(Number(await stage.agentCall('born'))).toBeGreaterThan(before);
});

const PAGES_WITH_NO_GUEST = {
  'a REST URL': ['{}', { 'content-type': 'application/json' }],
  'an image': ['<svg xmlns="http://www.w3.org/2000/svg"/>', { 'content-type': 'image/svg+xml' }],
  'a PDF': ['%PDF-1.1\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>', { 'content-type': 'application/pdf' }],
  'a blocked page': ['no', { 'x-frame-options': 'DENY' }],
} as const;

for (const [kind, [body, headers]] of Object.entries(PAGES_WITH_NO_GUEST)) {
  test(`the tools go with the page's own goodbye when a nested frame goes to ${kind}`, async ({ stage, web }) => {
    const url = web.sitePage(named, { argument: 'a' });
    await stage.open(web.middlePage([url]));
    await stage.expectTop(['only_a', 'shared']);
    await stage.frame(url).evaluate((next) => (location.href = next), web.site.serve(body, { headers }));
    await stage.expectTop([]);
    expect(await stage.records('left')).toMatchObject([{ reason: 'navigated' }]);
  });
}

test('pushState, a hash, a download, a 204 and a cancelled navigation change nothing', async ({ stage, web, page }) => {
  const url = web.sitePage(named, { argument: 'a' });
  await stage.open(url);
  await page.evaluate(() => (window.toolChanges = 0));
  const elsewhere = [
    web.site.serve('x', { headers: { 'content-disposition': 'attachment' } }),
    web.site.serve('', { status: 204 }),
  ];
  await stage.frame(url).evaluate(async (elsewhere) => {
    history.pushState(null, '', '/pushed');
    for (const next of elsewhere) {
      location.href = next;
      await sleep(200);
    }
    navigation.addEventListener('navigate', (event) => event.preventDefault(), { once: true });
    location.href = '/never';
    location.hash = 'moved';
  }, elsewhere);
  await stage.settled();
  expect(await stage.agentCall('shared')).toBe('a');
  expect(await page.evaluate(() => toolChanges)).toBe(0);
});

test('a moved iframe reconnects, and a removed one takes its tools and calls with it', async ({ stage, web, page }) => {
  await stage.open(web.sitePage(() => tool('hang', never)));
  await page.evaluate(() => void document.body.appendChild(document.createElement('div')).append(iframe));
  await expect.poll(() => stage.records('loaded')).toHaveLength(2);
  await stage.expectTop(['hang']);
  const result = await page.evaluate(() => {
    const pending = proxy.call('hang');
    iframe.remove();
    return pending;
  });
  expect(result).toMatchObject(failure('navigated', 'unknown'));
  await stage.expectTop([]);
});

test('a page that redirects at once leaves nothing behind', async ({ stage, web }) => {
  const redirect = (next) => {
    tool('gone');
    location.replace(next);
  };
  await stage.open(web.sitePage(redirect, { argument: web.sitePage(named, { argument: 'b' }) }));
  await stage.expectTop(['only_b', 'shared']);
});

test('the outer document wins a name, and the preview takes over when it is free', async ({ stage, web }) => {
  const preview = web.sitePage(named, { argument: 'preview' });
  const outer = web.sitePage(undefined, { body: `<iframe src="${preview}"></iframe>` });
  await stage.open(outer);
  expect(await stage.agentCall('shared')).toBe('preview');
  await stage
    .frame(outer)
    .evaluate(() => tool('shared', () => 'outer', {}, { signal: (window.controller = new AbortController()).signal }));
  await stage.settled();
  expect([await stage.agentCall('shared'), await stage.agentCall('only_preview')]).toEqual([
    'outer',
    'only_preview ran',
  ]);
  await stage.frame(outer).evaluate(() => controller.abort());
  await stage.settled();
  expect(await stage.agentCall('shared')).toBe('preview');
});

test('a document that called document.open() still says goodbye', async ({ stage, web }) => {
  const url = web.sitePage(named, { argument: 'a' });
  await stage.open(web.middlePage([url]));
  await stage.expectTop(['only_a', 'shared']);
  await stage.frame(url).evaluate((next) => {
    document.open();
    document.write('rewritten');
    document.close();
    setTimeout(() => (location.href = next), 50);
  }, web.site.serve('plain'));
  await stage.expectTop([]);
  expect(await stage.records('left')).toMatchObject([{ reason: 'navigated' }]);
});

test('settled waits for waitForToolsUntil, even one that rejects', async ({ stage, web }) => {
  await stage.open(
    web.sitePage(() => {
      document.modelContext.waitForToolsUntil(sleep(400).then(() => tool('awaited')));
      document.modelContext.waitForToolsUntil(Promise.reject(new Error('no tools')));
    }),
  );
  expect(await stage.topNames()).toEqual(['awaited']);
});

test('settled is bounded by timeoutMs, and later tools still arrive', async ({ stage, web }) => {
  const url = web.sitePage(() => document.modelContext.waitForToolsUntil(never()));
  await stage.open(url, { timeoutMs: 300 });
  await expect.poll(() => stage.records('document')).toHaveLength(1);
  await stage.frame(url).evaluate(() => tool('later'));
  await stage.expectTop(['later']);
  expect(await stage.records('loaded')).toEqual([]);
});

test('record events give what the timeline has', async ({ stage, web, page }) => {
  await stage.open(web.sitePage(named, { argument: 'a' }));
  const before = await page.evaluate(() => {
    window.heard = [];
    proxy.addEventListener('record', (event) => heard.push(event.detail));
    return proxy.timeline().length;
  });
  await stage.goto(`${web.sitePage(() => tool('b'))}?p=1&_wpnonce=secret`);
  await stage.agentCall('b');
  const [heard, timeline] = await page.evaluate(() => [window.heard, proxy.timeline()]);
  expect(heard).toEqual(timeline.slice(before));
  expect(heard.map((record) => record.type)).toEqual([
    'removed',
    'removed',
    'left',
    'document',
    'registered',
    'loaded',
    'call',
  ]);
  expect(heard[3].url).toMatch(/\?p=1$/);
});

test('a listener may call, read and detach from inside an event', async ({ stage, web, page }) => {
  await stage.open(web.sitePage());
  const outcome = page.evaluate(
    (url) =>
      new Promise((resolve) => {
        proxy.addEventListener('change', () => {
          if (!proxy.tools.length) return;
          const pending = proxy.call('shared');
          proxy.detach();
          resolve(Promise.all([pending, proxy.call('shared'), proxy.settled(), proxy.tools]));
        });
        iframe.src = url;
      }),
    web.sitePage(named, { argument: 'a' }),
  );
  expect(await outcome).toMatchObject([failure('detached', 'unknown'), failure('detached', 'not_run'), undefined, []]);
  await stage.expectTop([]);
});

test('restored from the back/forward cache, the tools come back', async ({ playwright, web }) => {
  const browser = await playwright.chromium.launch({
    ...withWebMcp,
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
  });
  try {
    const page = await browser.newPage();
    await page.goto(web.topPage());
    // Playwright loses a restored page, so the page does the check and reports it.
    const report = web.host.nextReport();
    await page.evaluate(
      async ([url, away]) => {
        const proxy = await attach(addFrame(url));
        await proxy.settled();
        await agentCall('count');
        addEventListener('pageshow', async (event) => {
          while (proxy.timeline().filter((record) => record.type === 'loaded').length < 2) await sleep(20);
          await proxy.settled();
          fetch(`/report?${[event.persisted, (await topTools()).length, await agentCall('count')]}`);
        });
        // Each of these reads the top page's tools, which must stop as it leaves.
        const restless = setInterval(() => proxy.settled(), 1);
        addEventListener('pagehide', () => clearInterval(restless));
        setTimeout(() => (location.href = away), 20);
      },
      [
        web.sitePage(() => tool('count', () => (window.count = (window.count ?? 0) + 1))),
        web.host.serve('<body onload="setTimeout(() => history.back(), 100)">'),
      ],
    );
    expect(await report).toBe('true,1,2');
  } finally {
    await browser.close();
  }
});
