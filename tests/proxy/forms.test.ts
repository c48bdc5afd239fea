// What forms do beyond Chromium's own behaviour, which forms-differential.test.ts covers.

import { bundle } from '../support/bundle.js';
import { launchFirefox } from '../support/firefox.js';
import { expect, failure, test } from '../support/stage.js';

const RESPOND = `onsubmit="event.preventDefault(); event.agentInvoked && event.respondWith(Object.fromEntries(new FormData(this)))"`;
const form = (attributes: string, fields = '') =>
  `<form toolname=note tooldescription="Leaves a note" ${attributes}><label>Text <input name=text required></label>${fields} <button>Send</button></form>`;

test('a form is marked under a strict CSP, and waits for the person past its deadline', async ({
  stage,
  web,
  page,
}, info) => {
  const headers = { 'content-security-policy': "style-src 'none'" };
  const url = web.sitePage(undefined, { body: form(RESPOND), headers });
  await stage.open(url, { timeoutMs: 1000 });
  const site = stage.frame(url);
  const result = stage.call('note', { text: 'Hello' });
  await expect(site.locator('form')).toHaveCSS('outline-style', 'dashed');
  await expect(site.getByRole('button')).toBeFocused();
  await page.locator('iframe').screenshot({ path: info.outputPath('waiting.png') });
  await page.waitForTimeout(1200);
  await site.getByLabel('Text').fill('Edited');
  await site.getByLabel('Text').press('Enter');
  expect(await result).toEqual({ text: 'Edited' });
  await expect(site.locator('form')).toHaveCSS('outline-style', 'none');
  expect(await stage.records('legacy')).toEqual([]);
});

test('a hidden field is never offered or overwritten, even with a description', async ({ stage, web, page }) => {
  const hidden = '<input type=hidden name=nonce value=kept toolparamdescription="The nonce">';
  await stage.open(web.sitePage(undefined, { body: form(`toolautosubmit ${RESPOND}`, hidden) }));
  expect(await page.evaluate(async () => Object.keys((await topTools())[0].inputSchema.properties))).toEqual(['text']);
  expect(await stage.call('note', { text: 'a', nonce: 'forged' })).toMatchObject(failure('tool_error', 'failed'));
  expect(await stage.call('note', { text: 'a' })).toEqual({ text: 'a', nonce: 'kept' });
});

test('a failure says why, and whether the form was sent', async ({ stage, web }) => {
  const url = web.sitePage(undefined, { body: form('toolautosubmit onsubmit="return false"') });
  await stage.open(url, () => ({ authorize: ({ input }) => input.text !== 'forbidden' }));
  const errors = [];
  for (const text of ['forbidden', '', {}, 'fine']) errors.push((await stage.call('note', { text })).error);
  expect(errors).toMatchObject([
    { code: 'denied' },
    { outcome: 'failed', message: expect.stringContaining('not valid. text: ') },
    { outcome: 'failed', message: expect.stringContaining('"text" cannot take') },
    { outcome: 'unknown', message: expect.stringContaining('respondWith()') },
  ]);
});

test('a second call replaces one that waits, and not one that was sent', async ({ stage, web }) => {
  const slow = 'onsubmit="event.preventDefault(); event.respondWith(Promise.all([this.text.value, sleep(200)]))"';
  const url = web.sitePage(undefined, { body: form(slow) });
  await stage.open(url);
  const site = stage.frame(url);
  const results = [];
  for (const text of ['replaced', 'first', 'second']) {
    results.push(stage.call('note', { text }));
    await expect(site.getByLabel('Text')).toHaveValue(text);
    if (text !== 'replaced') await site.getByRole('button').click();
  }
  expect(await Promise.all(results)).toMatchObject([
    failure('tool_error', 'failed'),
    ['first', null],
    ['second', null],
  ]);
});

test('a form that the person or a script sends gives the next page', async ({ stage, web }) => {
  for (const handler of ['', 'onsubmit="event.preventDefault(); HTMLFormElement.prototype.submit.call(this)"']) {
    const next = web.sitePage(() => tool('next'));
    const url = web.sitePage(undefined, {
      body: form(`action=${next} method=post ${handler}`, '<input name=submit><input name=target><input name=method>'),
    });
    await stage.openTop();
    await stage.open(url);
    const result = stage.call('note', { text: 'a' });
    await stage.frame(url).locator('[data-tool-submit-active]').click();
    expect(await result).toMatchObject({ url: next, status: 200, tools: ['next'] });
  }
});

test('a form that is no tool is recorded with its cause, whenever it appears', async ({ stage, web }) => {
  const url = web.sitePage(() => tool('taken'), {
    body: '<form toolname=bare></form><form toolname=taken tooldescription=d></form>',
  });
  await stage.open(url);
  await stage
    .frame(url)
    .evaluate(() => document.body.insertAdjacentHTML('beforeend', '<form toolname="a b" tooldescription=d></form>'));
  await expect
    .poll(() => stage.records('form'))
    .toMatchObject([
      { tool: 'bare', remedy: expect.stringContaining('tooldescription') },
      { tool: 'taken', remedy: expect.stringContaining('Another') },
      { tool: 'a b' },
    ]);
  expect(await stage.agentCall('taken')).toBe('taken ran');
});

test('a form follows its labels and options, and a name given later', async ({ stage, web, page }) => {
  const url = web.sitePage(undefined, {
    body: '<label for=s>Old</label><form tooldescription=d><select id=s name=s></select></form>',
  });
  await stage.open(url);
  await stage.frame(url).evaluate(() => document.forms[0].setAttribute('toolname', 'pick'));
  await stage.expectTop(['pick']);
  await stage.frame(url).evaluate(() => {
    document.querySelector('label').firstChild.data = 'New';
    s.add(new Option('x'));
  });
  await expect
    .poll(() => page.evaluate(async () => (await topTools())[0]?.inputSchema.properties.s))
    .toMatchObject({ description: 'New', enum: ['x'] });
});

test('a form is listed once where the frame may register natively, with a host and without', async ({
  stage,
  web,
  page,
}) => {
  const url = web.sitePage(undefined, { on: web.host, body: form(`toolautosubmit ${RESPOND}`) });
  const everywhere = () =>
    page.evaluate(async () =>
      (await document.modelContext.getTools()).map(
        (tool) => `${tool.window === window ? 'top' : 'frame'}: ${tool.description}`,
      ),
    );
  await stage.openTop();
  await page.evaluate((url) => void (window.iframe = addFrame(url, {})), url);
  await expect.poll(everywhere).toEqual(['frame: Leaves a note']);
  const callInFrame = async () =>
    document.modelContext.executeTool((await document.modelContext.getTools())[0], { text: 'a' });
  expect(await page.evaluate(callInFrame)).toBe('{"text":"a"}');
  await page.evaluate(async () => void (window.proxy = await attach(iframe)));
  await expect.poll(everywhere).toEqual(['top: Leaves a note']);
  await stage.frame(url).evaluate(() => document.forms[0].setAttribute('tooldescription', 'Changed'));
  await expect.poll(everywhere).toEqual(['top: Changed']);
  await page.evaluate(() => proxy.detach());
  await expect.poll(everywhere).toEqual(['frame: Changed']);
  await stage.frame(url).evaluate(() => document.forms[0].removeAttribute('tooldescription'));
  await expect.poll(everywhere).toEqual([]);
});

test('a form in a declarative shadow root is a tool, and is marked there', async ({ stage, web }) => {
  const url = web.sitePage(undefined, { body: `<div><template shadowrootmode=open>${form(RESPOND)}</template></div>` });
  await stage.open(url);
  const result = stage.call('note', { text: 'a' });
  await expect(stage.frame(url).locator('form')).toHaveCSS('outline-style', 'dashed');
  await stage.frame(url).getByRole('button').click();
  expect(await result).toEqual({ text: 'a' });
});

test("React's state takes what an agent fills in", async ({ stage, web }) => {
  const app = web.site.serve(await bundle('proxy/forms-react.ts'), { path: '/forms-react.js' });
  await stage.open(web.sitePage(undefined, { body: `<main></main><script src="${app}"></script>` }));
  await stage.expectTop(['order']);
  expect(await stage.call('order', { text: 'tea', size: 'large' })).toEqual({ text: 'tea', size: 'large' });
});

test('forms work in Firefox', async ({ web }) => {
  const next = web.sitePage(() => tool('next'));
  const fields =
    '<input name=day type=date><select name=tags multiple><option>a<option>b</select><input name=elements>';
  const body = `${form(`toolautosubmit ${RESPOND}`, fields)}
    <form toolname=leave tooldescription=d action=${next} method=post><input name=go oninput="setTimeout(() => send.click(), 50)"><button id=send></button></form>`;
  const browser = await launchFirefox();
  try {
    const page = await browser.newPage();
    await page.goto(web.topPage());
    const results = await page.evaluate(
      async (url) => {
        const proxy = await attach(addFrame(url));
        await proxy.settled();
        const input = { text: 'a', day: '2024-02-29', tags: ['b'], elements: 'e' };
        return [
          await proxy.call('note', input),
          await proxy.call('note', { day: 'never' }),
          await proxy.call('leave', { go: 'now' }),
        ];
      },
      web.sitePage(undefined, { body }),
    );
    expect(results).toMatchObject([
      { text: 'a', day: '2024-02-29', tags: 'b', elements: 'e' },
      failure('tool_error', 'failed'),
      { url: next, tools: ['next'] },
    ]);
  } finally {
    await browser.close();
  }
});
