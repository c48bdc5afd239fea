import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@playwright/test';
import { Origin } from '../support/web.js';
import { check, file, fromRoot, report, scenario } from './command.js';

let site: Origin;
let elsewhere: Origin;
test.beforeEach(async () => {
  [site, elsewhere] = await Promise.all([Origin.start('localhost'), Origin.start('127.0.0.1')]);
});
test.afterEach(() => {
  site.close();
  elsewhere.close();
});

const register = (name: string, execute = '() => 1') =>
  `document.modelContext.registerTool({ name: '${name}', description: 'A tool.', execute: ${execute} });`;
const offering = (name: string) => `<script>${register(name)}</script>`;

test('a page behind a redirect, a password, framing headers and a policy is checked as a visitor has it', async () => {
  const policy = "default-src 'none'; frame-ancestors 'none'; script-src 'nonce-a'; frame-src *";
  const video = elsewhere.serve(offering('of_another_site'));
  const body = `<script nonce=a>${register('allowed')} try { if (top !== self) top.location = '/busted'; } catch {}</script>
    <script nonce=a src="${elsewhere.serve(register('of_a_dev_server'), { path: '/dev.js' })}"></script>
    ${offering('blocked')}<iframe src="${video}"></iframe>`;
  const asked: unknown[] = [];
  const page = site.route((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa('me:open sesame')}`) {
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    }
    asked.push(request.headers['sec-fetch-dest']);
    const headers = { 'content-type': 'text/html', 'x-frame-options': 'DENY', 'content-security-policy': policy };
    response.writeHead(200, { ...headers, 'content-encoding': 'gzip' }).end(gzipSync(body));
  });
  const moved = site.route((_, response) => response.writeHead(301, { location: page }).end());
  const result = await report(['--url', moved.replace('//', '//me:open%20sesame@')]);
  expect(result, result.text).toMatchObject({ code: 0, found: ['not_registered blocked'], nativeWebmcp: true });
  expect(result.pages.map(({ tools }) => tools)).toEqual([{ allowed: 'mirrored', of_a_dev_server: 'mirrored' }]);
  expect(asked).toEqual(['document', 'iframe']);
  expect(result.everything).not.toContain('sesame');
});

test('a redirect to plain HTTP on another host is followed, and a page with no tools fails', async () => {
  const page = site
    .serve('<p>Nothing here.', { headers: { 'x-frame-options': 'DENY' } })
    .replace('localhost', 'shop.test');
  const moved = elsewhere.route((_, response) => response.writeHead(302, { location: page }).end());
  const result = await report(['--url', moved]);
  expect(result, result.text).toMatchObject({ code: 1, found: ['no_tools', 'insecure_context'], nativeWebmcp: false });
});

test('steps follow links, slow answers and history, and absence waits for pending work', async () => {
  const slowly = (type: string, body: string) =>
    site.route((_, response) => setTimeout(() => response.writeHead(200, { 'content-type': type }).end(body), 700));
  const second = slowly(
    'text/html',
    `<script>${register('second', "() => { location = '/data'; return new Promise(() => {}); }")}</script>`,
  );
  site.serve('{}', { path: '/data', headers: { 'content-type': 'application/json' } });
  const late = `fetch('${slowly('text/plain', '')}').then(() => setTimeout(() => { ${register('sneaks_in')} }, 400));`;
  const first = site.serve(`<a hidden></a><a href="${second}">On</a><script>${register('first')}${late}</script>`);
  const steps = scenario(
    { expect: { absent: ['sneaks_in'] } },
    { click: 'a' },
    { expect: { present: ['second'], absent: ['first'] } },
    { back: true },
    { call: 'first', result: 1 },
    { goto: new URL(second).pathname },
    { call: 'second', error: 'navigated' },
    { expect: { absent: ['*'] } },
    { click: '#gone' },
    { reload: true },
  );
  const result = await report([steps, '--url', first, '--timeout', '3']);
  const statuses = result.steps.map(({ status }) => status[0]).join('');
  expect(statuses, result.text).toBe('pfpppppppfs');
  expect(result.failures).toEqual([
    'sneaks_in should be absent, but an agent can call it.',
    'No element matches the selector.',
  ]);
  expect(result.code).toBe(1);
});

test('a step that leaves the site or reaches no page stops the scenario', async () => {
  const away = elsewhere.serve('Away', { headers: { 'x-frame-options': 'DENY' } });
  const start = site.serve(`<a href="${away}?key=secret">Away</a>${offering('here')}`);
  site.route((request) => request.socket.destroy(), '/broken');
  for (const [step, message] of [
    [{ click: 'a' }, `It left the site, for ${away}?key=.`],
    [{ goto: '/broken' }, 'The page could not be loaded (net::ERR_EMPTY_RESPONSE).'],
    [{ back: true }, 'There is no earlier page to go back to.'],
  ] as const) {
    const result = await report([scenario({ call: 'here' }, step, { expect: { absent: ['*'] } }), '--url', start]);
    expect(result, result.text).toMatchObject({ code: 1, failures: [message] });
  }
});

test("a site's text stays text, and its cookie stays out", async ({ page }) => {
  const text = String.raw`\x1b[2J\x9b\0\ud800<img src=x><\/failure>]]>`;
  const script = `document.cookie = 'a=TheValueOfACookie'; ${register(text)} throw new Error('${text}' + document.cookie);`;
  const url = site.serve(`<script>${script}</script>`);
  const { code, stdout } = await check(['--url', url, '--html', 'report.html', '--junit', 'report.xml']);
  const [html, xml] = ['report.html', 'report.xml'].map((name) => readFileSync(test.info().outputPath(name), 'utf8'));
  expect(stdout).toContain(String.raw`Uncaught Error: \u{1b}[2J\u{9b}`);
  for (const output of [stdout, html, xml]) expect(output).not.toMatch(/[^\P{Cc}\n]|TheValueOfACookie/u);
  expect(code).toBe(1);
  await page.setContent(html);
  await expect(page.locator('img')).toHaveCount(0);
  await expect(page.getByRole('article').first()).toContainText('<img src=x></failure>]]>');
  const parsed = (xml: string) => new DOMParser().parseFromString(xml, 'text/xml').querySelector('parsererror');
  expect(await page.evaluate(parsed, xml)).toBeNull();
});

test('an address that nothing answers cannot be checked', async () => {
  site.close();
  const result = await report(['--url', `${site.url}/?key=secret`]);
  expect(result).toMatchObject({ code: 2, error: `${site.url}/ could not be opened (net::ERR_CONNECTION_REFUSED).` });
  expect(result.everything).not.toContain('secret');
});

test('a page whose own guest is deferred, or whose tool shuns frames or is replaced, is told why', async () => {
  const guest = site.serve(readFileSync(fromRoot('dist/guest.js'), 'utf8'), { path: '/guest.js' });
  const providing = (name: string) =>
    `<script>document.modelContext.provideContext({ tools: [{ name: '${name}', description: 'A tool.', execute() {} }] })</script>`;
  const pages = {
    '/deferred': `<script defer data-hosts="https://a.example" src="${guest}"></script>${offering('early')}`,
    '/in-time': `<script data-hosts="https://a.example" src="${guest}"></script>${offering('in_time')}`,
    '/top': `<script>if (top === self) ${register('shy')}</script>`,
    '/rivals': providing('first') + providing('second'),
    '/outer': `${offering('twice')}<iframe src="/inner"></iframe>`,
    '/inner': offering('twice'),
    '/worker': "<script>navigator.serviceWorker.register('/sw.js').then((registration) => registration.scope)</script>",
  };
  for (const [path, body] of Object.entries(pages)) site.serve(body, { path });
  const steps = Object.keys(pages).flatMap((goto) => [{ goto }, { expect: { absent: ['none'] } }]);
  const result = await report([scenario(...steps), '--url', `${site.url}/inner`]);
  const found = ['late_guest early', 'top_level_only shy', 'tool_removed first', 'legacy_api', 'shadowed twice'];
  expect(result.found, result.text).toEqual(found);
  expect(result.findings.at(-1).pages).toEqual(['/outer', '/inner']);
});

test('a tool that navigates after it has answered does not take the next step elsewhere', async () => {
  site.serve(offering('wrong'), { path: '/wrong' });
  const answer = (response) => response.writeHead(200, { 'content-type': 'text/html' }).end(offering('asked'));
  site.route((_, response) => setTimeout(answer, 900, response), '/asked');
  const start = site.serve(
    `<script>${register('go', "() => { setTimeout(() => { location = '/wrong'; }, 300); }")}</script>`,
  );
  const result = await report([
    scenario({ call: 'go' }, { goto: '/asked' }, { expect: { exactly: ['asked'] } }),
    '--url',
    start,
  ]);
  expect(result, result.text).toMatchObject({ code: 0, failures: [] });
});

test('each kind of field is filled, and each of several scenarios starts with a fresh browser', async () => {
  const form = `<input id=a><select><option>One<option value=2>Two</select><input type=checkbox><output></output>
    <p>Seen: <script>document.write(localStorage.length + sessionStorage.length + document.cookie.length)</script></p>
    <script>localStorage.a = sessionStorage.a = 1; document.cookie = 'a=1';
      oninput = () => { const [a, b, c, out] = document.body.children; out.value = [a.value, b.value, c.checked]; };</script>`;
  const steps = [
    { expect: { text: 'Seen: 0' } },
    { fill: '#a', value: 'Hello' },
    { fill: 'select', value: 'Two' },
    { fill: '[type=checkbox]', value: true },
    { expect: { text: 'Hello,2,true' } },
  ];
  const files = [file('a.json', { steps: [...steps, { fill: '#gone', value: '' }] }), file('b.json', { steps })];
  const result = await report([...files, '--url', site.serve(form), '--timeout', '2']);
  expect(result.failures, result.text).toEqual(['No element matches the selector.']);
  expect(result.steps.filter(({ scenario, status }) => scenario === files[1] && status === 'passed')).toHaveLength(6);
});

test('Ctrl+C replaces an old report', async () => {
  const junit = file('report.xml', 'An old report.');
  const args = [scenario({ expect: { present: ['never'] } }), '--url', site.serve(offering('a')), '--timeout', '50'];
  const { code } = await check([...args, '--junit', junit], {}, (child) =>
    child.stdout?.once('data', () => child.kill('SIGINT')),
  );
  expect(readFileSync(junit, 'utf8')).toContain('The check was interrupted.');
  expect(code).toBe(130);
});

test('a page that is blocked for a while is waited for, and is still one page', async () => {
  const block = `setTimeout(() => { for (const end = Date.now() + 3000; Date.now() < end; ); ${register('after')} }, 200);`;
  const url = site.serve(`<script>${register('before')} onload = () => { ${block} };</script>`);
  const result = await report(['--url', url]);
  expect(
    result.pages.map(({ tools }) => tools),
    result.text,
  ).toEqual([{ before: 'mirrored', after: 'mirrored' }]);
  expect(result.code).toBe(0);
});
