/** `toolhoist build`, embedded by a Vite and React page, from plain file servers and under a subpath. */

import { execFile } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { expect, type Page, test } from '@playwright/test';
import { unzipSync } from 'fflate';
import { build } from 'vite';
import { agentCall, boot, Scratch, scriptPlugin, site, siteTools, steer } from '../host-page/sandbox.js';
import { launchFirefox } from '../support/firefox.js';
import { snippet } from '../support/snippets.js';
import { type FileServer, serveFiles } from './file-server.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SECRET = 'hunter2-do-not-publish';
const KEY = `-----BEGIN PRIVATE KEY-----\n${'A'.repeat(64)}\n${SECRET}`;
const SECRETS = {
  '.env': SECRET,
  '.git/config': SECRET,
  '.npmrc': SECRET,
  '.vite/.env.local': SECRET,
  'auth.json': SECRET,
  'debug.log': SECRET,
  'config/production.env': SECRET,
  'config/server.pem': KEY,
  'config/account.json': JSON.stringify({ private_key: KEY }),
  'node_modules/unused/index.js': SECRET,
};
const BLUEPRINT = {
  login: true,
  landingPage: '/seeded/',
  steps: [{ step: 'wp-cli', command: 'wp post create --post_title=Seeded --post_status=publish' }],
};

let scratch: Scratch;
/** `host` has the page and a same-origin build. `apart` has a build for that host, on another site altogether. */
let host: FileServer;
let apart: FileServer;

const cli = (...args: string[]) =>
  promisify(execFile)(process.execPath, [join(ROOT, 'dist/cli.js'), 'build', ...args], { cwd: scratch.root }).catch(
    (failure) => failure,
  );
const at = (path: string) => join(scratch.root, path);
/** The host under a name that makes it the same site as `apart`, as a subdomain is. */
const neighbour = () => host.origin.replace('localhost', '127.0.0.1');
const SITE = ['--plugin', 'demo', '--blueprint', 'blueprint.json'];

/** The manual's component, in an app that has the package in its `node_modules`. */
async function buildApp(): Promise<void> {
  scratch.write('app', {
    'index.html': '<div id="root"></div><script type="module" src="./main.jsx"></script>',
    'Demo.tsx': snippet('docs/sandbox.md', 'useEffect').replace(
      /'https:.*?'/,
      "new URLSearchParams(location.search).get('url')",
    ),
    'main.jsx': `import { StrictMode } from 'react';
      import { createRoot } from 'react-dom/client';
      import { Demo } from './Demo.tsx';
      window.root = createRoot(document.getElementById('root'));
      root.render(<StrictMode><Demo /></StrictMode>);`,
  });
  mkdirSync(at('app/node_modules'));
  symlinkSync(ROOT, at('app/node_modules/toolhoist'));
  for (const name of ['react', 'react-dom'])
    symlinkSync(join(ROOT, 'node_modules', name), at(`app/node_modules/${name}`));
  await build({
    root: at('app'),
    base: './',
    configFile: false,
    logLevel: 'error',
    // StrictMode runs each effect twice only in React's development build.
    define: { 'process.env.NODE_ENV': '"development"' },
    oxc: { jsx: { runtime: 'automatic', development: false } },
    build: { outDir: at('host/app'), emptyOutDir: true },
  });
}

test.describe.configure({ timeout: 180_000 });

test.beforeAll(async () => {
  test.setTimeout(180_000);
  scratch = new Scratch();
  [host, apart] = [await serveFiles(at('host')), await serveFiles(at('apart'), '127.0.0.1')];
  scratch.write('demo', {
    ...scriptPlugin('demo', "register('first');", "// Reads '/.git/HEAD' and '/.env'."),
    ...SECRETS,
  });
  scratch.write('host/blank.html', '<!doctype html><body>');
  symlinkSync('.env', at('demo/settings.txt'));
  scratch.write('blueprint.json', JSON.stringify(BLUEPRINT));
  const outcomes = await Promise.all([
    cli(...SITE, '--out', 'host/try/wp', '--same-origin'),
    cli(
      ...SITE,
      '--out',
      'apart/demos/wp',
      '--site-url',
      `${apart.origin}/demos/wp`,
      '--host',
      `${host.origin}/`,
      '--host',
      neighbour(),
    ),
    buildApp(),
  ]);
  for (const outcome of outcomes.slice(0, 2)) expect(outcome.stdout, outcome.stderr).toContain('Wrote');
});

test.afterAll(() => {
  host.close();
  apart.close();
  scratch.remove();
});

const appUrl = (url: string, origin = host.origin) => `${origin}/app/?url=${encodeURIComponent(url)}`;
const ready = (page: Page) => expect(page.getByRole('status')).toHaveText('Ready', { timeout: 60_000 });

for (const [arrangement, url] of [
  ['one origin', () => appUrl('/try/wp')],
  ['two origins', () => appUrl(`${apart.origin}/demos/wp/`, neighbour())],
] as const) {
  test(`on ${arrangement}, an agent creates a post through the React page's tools, and it lasts`, async ({ page }) => {
    await page.goto(url());
    await expect(page.getByRole('progressbar')).toBeVisible();
    await ready(page);
    await expect(site(page).getByRole('heading', { name: 'Seeded', level: 1 })).toBeVisible();
    expect(await siteTools(page)).toEqual(['first']);
    const post = { url: '/wp-json/wp/v2/posts', method: 'POST', body: { title: 'By an agent', status: 'publish' } };
    expect(await agentCall(page, 'playground_request', post)).toMatchObject({ httpStatusCode: 201 });
    const reach = site(page)
      .evaluate('top.document.body.tagName')
      .catch(() => 'nothing');
    expect(await reach).toBe(arrangement === 'one origin' ? 'BODY' : 'nothing');

    await page.reload();
    await ready(page);
    await agentCall(page, 'playground_navigate', { path: '/by-an-agent/' });
    await expect(site(page).getByRole('heading', { name: 'By an agent', level: 1 })).toBeVisible();

    await page.evaluate('root.unmount()');
    await expect.poll(() => page.evaluate('document.modelContext.getTools().then((tools) => tools.length)')).toBe(0);
    await expect.poll(() => page.workers().length).toBe(0);
  });
}

test('a first visit to wp-admin downloads at most 16 MB, and a second next to nothing', async ({
  playwright,
  launchOptions,
}) => {
  const visit = async () => {
    const context = await playwright.chromium.launchPersistentContext(at('profile'), launchOptions);
    host.takeBytes();
    const page = await boot(await context.newPage(), `${host.origin}/try/wp/`);
    await steer(page, 'goto', '/wp-admin/');
    await expect(site(page).getByRole('heading', { name: 'Dashboard', level: 1 })).toBeVisible();
    await site(page).waitForLoadState('networkidle');
    await context.close();
    return host.takeBytes();
  };
  const [first, second] = [await visit(), await visit()];
  test.info().annotations.push({ type: 'bytes', description: `${first}, then ${second}` });
  expect(first).toBeGreaterThan(5_000_000);
  expect(first).toBeLessThanOrEqual(16_000_000);
  expect(second).toBeLessThan(100_000);
});

test('the same sites boot and answer a call in Firefox', async () => {
  const firefox = await launchFirefox();
  try {
    cpSync(at('apart/demos/wp'), at('host/copy'), { recursive: true });
    for (const path of ['/try/wp/', '/copy/']) {
      const page = await firefox.newPage();
      await page.goto(host.origin + path);
      const answers = await page.evaluate(`toolhoist.then(async ({ proxy }) => [
        await proxy.call('first', { from: 'Firefox' }),
        JSON.parse((await proxy.call('playground_request', { url: '/wp-json/wp/v2/users/me' })).text).slug,
      ])`);
      expect(answers).toEqual([{ from: 'Firefox' }, 'admin']);
      await page.close();
    }
  } finally {
    await firefox.close();
  }
});

test('a host that is not listed can command nothing, and WordPress runs on its own origin only', async ({ page }) => {
  const stranger = await serveFiles(at('host'));
  try {
    for (const url of [`${apart.origin}/demos/wp/`, `${host.origin}/try/wp/`]) {
      await page.goto(appUrl(url, stranger.origin));
      await expect(page.getByRole('status')).toContainText(`${stranger.origin} may not embed the sandbox`);
    }
    // A page that skips the library, and sends its commands anyway. The listed host shows that they are sound.
    for (const [origin, expected] of [
      [stranger.origin, 'no answer'],
      [neighbour(), 'answered'],
    ]) {
      await page.goto(`${origin}/blank.html`);
      const outcome = await page.evaluate(async (url) => {
        const iframe = document.body.appendChild(
          Object.assign(document.createElement('iframe'), { src: `${url}frame.html` }),
        );
        await new Promise((resolve) => addEventListener('message', resolve));
        const [frame, site] = [new MessageChannel(), new MessageChannel()];
        iframe.contentWindow.postMessage({ toolhoistSandbox: 1 }, '*', [frame.port2, site.port2]);
        const send = (port: MessagePort, method: string) =>
          port.postMessage({ id: method, type: 'APPLY', path: [method], argumentList: [] });
        send(frame.port1, 'start');
        send(site.port1, 'currentUser');
        return new Promise((resolve) => {
          site.port1.onmessage = () => resolve('answered');
          setTimeout(resolve, 5000, 'no answer');
        });
      }, `${apart.origin}/demos/wp/`);
      expect([outcome, page.workers().length > 0]).toEqual([expected, expected === 'answered']);
    }
  } finally {
    stranger.close();
  }
  cpSync(at('apart/demos/wp'), at('host/misplaced'), { recursive: true, filter: (path) => !path.endsWith('.bin') });
  await page.goto(appUrl('/misplaced/'));
  await expect(page.getByRole('status')).toContainText(`was built to run at ${apart.origin}/demos/wp/`);
});

test('the output has the GPL notices, and no secret', () => {
  const out = at('host/try/wp');
  expect(readFileSync(join(out, 'NOTICES.txt'), 'utf8')).toMatch(
    /WordPress 7\.1\.1.*php-wasm.*PHP 8\.3.*GNU GENERAL PUBLIC LICENSE/s,
  );
  const { plugins } = JSON.parse(readFileSync(join(out, 'sandbox.json'), 'utf8'));
  expect(Object.keys(unzipSync(gunzipSync(readFileSync(join(out, plugins[1].zip)))))).toEqual([
    'demo/demo.php',
    'demo/tools.js',
  ]);
  const files = readdirSync(out, { recursive: true, encoding: 'utf8' }).filter((path) => /\.\w+$/.test(path));
  const contents = (path: string) => (path.endsWith('.bin') ? gunzipSync : Buffer.from)(readFileSync(join(out, path)));
  const own = files.filter((path) => !/^(wordpress|php)-/.test(path));
  expect(own.filter((path) => [SECRET, scratch.root].some((text) => contents(path).includes(text)))).toEqual([]);
  expect(
    files.filter((path) => /\.php$|(^|\/)[._]|[^\w./-]/.test(path)),
    'which some servers run or hide',
  ).toEqual([]);
});

test('mistakes are named, and no folder but an earlier build is written to', async () => {
  scratch.write('mine', { 'index.html': 'Mine', 'sandbox.json': '{}' });
  scratch.write('broken.php', '<?php /* Plugin Name: Broken */ nothing();');
  const two = (siteUrl: string, origin: string) => ['--out', 'new', '--site-url', siteUrl, '--host', origin];
  const mistakes: [string[], string][] = [
    [['--out', 'mine', '--same-origin'], 'mine is not empty, and is not an earlier build'],
    [['--out', 'blueprint.json', '--same-origin'], 'is a file'],
    [['--same-origin'], 'Give --out DIR'],
    [['--out', 'new'], 'Give --site-url URL'],
    [['--out', 'new', '--same-origin', '--host', 'https://a.example'], '--same-origin goes without'],
    [two('https://a.example/wp/', 'https://a.example'), "is the site's own origin"],
    [two('http://a.example', 'https://b.example'), '--site-url needs https://'],
    [two('https://a.example', 'https://*.example'), '--host takes one plain address'],
    [two('https://a.example', 'https://b.example/page'), 'with no path'],
    [['--out', 'new', '--same-origin', '--plugin', 'broken.php'], 'Broken could not be activated'],
  ];
  for (const [args, message] of mistakes)
    expect(await cli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect([readFileSync(at('mine/index.html'), 'utf8'), existsSync(at('new'))]).toEqual(['Mine', false]);
});

test('a new build over an old one reaches a returning visitor, service worker and all', async ({ page }) => {
  const out = at('host/again');
  cpSync(at('host/try/wp'), out, { recursive: true });
  writeFileSync(join(out, 'CNAME'), 'demo.example');
  // An earlier release's scripts, which a browser may cache for months on account of their age.
  const manifest = JSON.parse(readFileSync(join(out, 'sandbox.json'), 'utf8'));
  const earlier = { ...manifest, scripts: 'scripts-000000000000' };
  renameSync(join(out, manifest.scripts), join(out, earlier.scripts));
  writeFileSync(join(out, 'sandbox.json'), JSON.stringify(earlier));
  const worker = join(out, 'service-worker.js');
  writeFileSync(
    worker,
    `addEventListener('fetch', (event) => event.request.url.endsWith('?age') && event.respondWith(new Response('stale')));`,
  );
  appendFileSync(worker, readFileSync(at('host/try/wp/service-worker.js')));
  for (const name of ['index.html', 'frame.html', 'sandbox.json', 'service-worker.js'])
    utimesSync(join(out, name), 1e9, 1e9);

  const isStale = () => site(page).evaluate(async () => (await (await fetch('?age')).text()) === 'stale');
  await boot(page, `${host.origin}/again/`);
  await steer(page, 'runPhp', 'update_option("blogname", "Kept");');
  expect([await isStale(), await siteTools(page)]).toEqual([true, ['first']]);

  scratch.write('next/demo', scriptPlugin('demo', "register('second');"));
  expect(
    (await cli('--plugin', 'next/demo', '--blueprint', 'blueprint.json', '--out', out, '--same-origin')).stdout,
  ).toContain('Wrote');
  await page.goto(`${host.origin}/blank.html`);
  await boot(page, `${host.origin}/again/`);
  expect([await isStale(), await siteTools(page), await steer(page, 'runPhp', 'bloginfo("name");')]).toEqual([
    false,
    ['second'],
    'Kept',
  ]);
  expect(readdirSync(out).map((name) => name.replace(/-\w{12}$/, ''))).toEqual([
    'CNAME',
    'NOTICES.txt',
    'frame.html',
    'index.html',
    'php',
    'sandbox.json',
    'scripts',
    'service-worker.js',
    'site',
    'wordpress',
  ]);
  const cached = () =>
    page.evaluate(
      'caches.keys().then(([name]) => caches.open(name)).then((cache) => cache.keys()).then((keys) => keys.map(({ url }) => url).join())',
    );
  await expect.poll(cached).not.toContain(manifest.site);

  page.once('dialog', (dialog) => dialog.accept());
  await page.getByRole('button', { name: 'Start afresh' }).click();
  await expect.poll(() => steer(page, 'runPhp', 'bloginfo("name");')).toBe('Toolhoist Sandbox');
});

test('a file that was only half uploaded is not kept', async ({ page }) => {
  const { site: layer } = JSON.parse(readFileSync(at('host/try/wp/sandbox.json'), 'utf8'));
  const file = at(`host/try/wp/${layer}`);
  const whole = readFileSync(file);
  writeFileSync(file, whole.subarray(0, 1000));
  utimesSync(file, new Date(), new Date(Date.now() + 60_000));
  await page.goto(`${host.origin}/try/wp/`);
  await expect(page.getByText('WordPress could not start'))
    .toContainText(layer)
    .finally(() => writeFileSync(file, whole));
  await boot(page, `${host.origin}/try/wp/`);
  expect(await siteTools(page)).toEqual(['first']);
});

test('startSandbox reports its progress, takes the options of attach, and stops', async ({ page }) => {
  for (const name of ['sandbox.js', 'toolhoist.js', 'toolhoist.wasm'])
    cpSync(join(ROOT, 'dist', name), at(`host/lib/${name}`));
  await page.goto(`${host.origin}/blank.html`);
  const seen: any = await page.evaluate(`(async () => {
    const { startSandbox } = await import('/lib/sandbox.js');
    const iframe = document.body.appendChild(document.createElement('iframe'));
    const outcome = (promise) => promise.then(() => 'resolved', (error) => error.message);
    const progress = [];
    const absent = await outcome(startSandbox(iframe, { url: '/absent/' }));
    const replaced = outcome(startSandbox(iframe, { url: '/try/wp/' }));
    const sandbox = await startSandbox(iframe, {
      url: '/try/wp/', path: '/sample-page/', login: 'author', prefix: 'wp_', onProgress: (step) => progress.push(step),
    });
    const names = async () => (await document.modelContext.getTools()).map(({ name }) => name);
    const running = [sandbox.state.path, sandbox.state.user, (await names()).includes('wp_first')];
    const pending = outcome(sandbox.runPhp('while (true);'));
    sandbox.stop();
    await new Promise((resolve) => setTimeout(resolve, 100));
    return { absent, progress, running, stopped: [await replaced, await pending, await outcome(sandbox.goto('/')), await names()] };
  })()`);
  expect(seen.absent).toContain('/absent/ did not load');
  expect(seen.running).toEqual(['/sample-page/', 'author', true]);
  expect(seen.stopped).toEqual([...Array(3).fill('The sandbox has been stopped.'), []]);
  const fractions = seen.progress.map(({ fraction }) => fraction);
  expect([...new Set(seen.progress.map(({ stage }) => stage))]).toEqual(['download', 'start', 'page', 'ready']);
  expect(fractions).toEqual(fractions.toSorted());
  expect(fractions.filter((fraction) => fraction > 0 && fraction < 0.8).length).toBeGreaterThan(2);
});
