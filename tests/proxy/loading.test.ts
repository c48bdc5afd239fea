import { readFile } from 'node:fs/promises';
import { expect, test } from '../support/stage.js';

const APP = `
  import '/dist/element.js';
  import { attach } from '/dist/toolhoist.js';
  window.violations = [];
  addEventListener('securitypolicyviolation', (event) => violations.push(event.violatedDirective));
  window.attach = attach;`;

async function openUnderPolicy(page, web, scriptSource: string) {
  const policy = `default-src 'none'; script-src ${scriptSource}; connect-src 'self'; frame-src ${web.site.url}; require-trusted-types-for 'script'`;
  const html = `<script type="module" src="${web.host.serve(APP, { path: '/app.js' })}"></script><toolhoist-frame src="${web.sitePage(() => tool('allowed'))}">`;
  await page.goto(web.host.serve(html, { headers: { 'content-security-policy': policy } }));
}

const startElement = () =>
  document.querySelector('toolhoist-frame').proxy.then(async (proxy) => {
    await proxy.settled();
    return [await proxy.call('allowed'), violations];
  }, String);

test("it works under a strict policy that adds only 'wasm-unsafe-eval'", async ({ page, web }) => {
  await openUnderPolicy(page, web, "'self' 'wasm-unsafe-eval'");
  expect(await page.evaluate(startElement)).toEqual(['allowed ran', []]);
});

test('a policy that blocks wasm gets a message with the remedy', async ({ page, web }) => {
  await openUnderPolicy(page, web, "'self'");
  expect(await page.evaluate(startElement)).toContain("add 'wasm-unsafe-eval' to script-src");
});

test('a missing wasm file gets a message with its address, and a later attach tries again', async ({
  stage,
  page,
  web,
}) => {
  const wasm = await readFile(new URL('../../dist/toolhoist.wasm', import.meta.url));
  const answers = [
    { status: 404 },
    { contentType: 'text/html', body: '<!doctype html>' },
    { contentType: 'application/wasm', body: wasm },
  ];
  await page.route('**/toolhoist.wasm', (route) => route.fulfill(answers.shift()));
  const url = web.sitePage(() => tool('arrived'));
  for (const _ of ['not found', "a single-page app's fallback"]) {
    await expect(stage.attach(url)).rejects.toThrow(
      /could not load http.*\/dist\/toolhoist\.wasm .*Serve that file as application\/wasm/,
    );
  }
  await stage.open(url);
  expect(await stage.topNames()).toEqual(['arrived']);
});
