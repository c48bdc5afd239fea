import { expect, failure, script, test } from '../support/stage.js';

const DEFINE = '<script type="module" src="/dist/element.js"></script>';

test('the element lifts tools while it is in the page, and follows its attributes', async ({ stage, web, page }) => {
  await stage.openTop(DEFINE);
  await page.evaluate(
    (url) => {
      document.body.innerHTML = `<toolhoist-frame src="${url}" prefix="a_" reserved="secret_*" title="Shop"></toolhoist-frame>`;
      window.element = document.body.firstChild;
      element.addEventListener('change', () => (window.changed = true));
    },
    web.sitePage(() => ['first', 'secret_x'].map((name) => tool(name))),
  );
  await stage.expectTop(['a_first']);
  expect(
    await page.evaluate(async () => [changed, element.iframe.title, await (await element.proxy).call('first')]),
  ).toEqual([true, 'Shop', 'first ran']);

  await page.evaluate(() => element.setAttribute('prefix', 'b_'));
  await stage.expectTop(['b_first']);
  await page.evaluate(
    (url) => element.setAttribute('src', url),
    web.sitePage(() => tool('moved'), { on: web.foreign }),
  );
  await stage.expectTop(['b_moved']);
  await page.evaluate(() => element.remove());
  await stage.expectTop([]);
  await page.evaluate(() => {
    for (let move = 0; move < 3; move++) document.body.append(element);
  });
  await stage.expectTop(['b_moved']);
  expect(await stage.agentCall('b_moved')).toBe('moved ran');
});

test('by default the frame can neither register natively nor navigate the top page', async ({ stage, web, page }) => {
  const url = web.sitePage(undefined, {
    on: web.host,
    hosts: false,
    body: '<form toolname="native" tooldescription="d"></form>',
  });
  await page.goto(web.topPage(`${DEFINE}</head><toolhoist-frame src="${url}"></toolhoist-frame>`));
  await page.evaluate(async () => (await document.querySelector('toolhoist-frame').proxy).settled());
  expect(await page.evaluate(() => document.modelContext.getTools())).toEqual([]);
  const breakOut = stage.frame(url).evaluate(() => (top.location.href = '/elsewhere'));
  await expect(breakOut).rejects.toThrow(/permission to navigate/);
});

test('options that were set before the element was defined still guard its calls', async ({ stage, web, page }) => {
  const guard = script(() => (document.querySelector('toolhoist-frame').options = { authorize: () => false }));
  await page.goto(
    web.topPage(
      `${DEFINE}</head><toolhoist-frame src="${web.sitePage(() => tool('write'))}"></toolhoist-frame>${guard}`,
    ),
  );
  await stage.expectTop(['write']);
  expect(await stage.agentJson('write')).toMatchObject(failure('denied', 'not_run'));
});

test('a wrong attribute fires an error that names it', async ({ stage, page }) => {
  await stage.openTop(DEFINE);
  const message = await page.evaluate(() => {
    document.body.innerHTML = '<toolhoist-frame timeout-ms="soon"></toolhoist-frame>';
    return new Promise((resolve) =>
      document.body.firstChild.addEventListener('error', (event) => {
        event.preventDefault();
        resolve(event.message);
      }),
    );
  });
  expect(message).toContain('"timeoutMs"');
});
