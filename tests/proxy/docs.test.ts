import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { bundleReact } from '../support/bundle.js';
import { servePlayground } from '../support/playground/index.js';
import { snippet } from '../support/snippets.js';
import { expect, importMap, test } from '../support/stage.js';

const ROOT = new URL('../../', import.meta.url);
const read = (file: string | URL) => readFileSync(new URL(file, ROOT), 'utf8');

/** A site made of the manual's guest tag and its example tool. */
function documentedSite(web): string {
  web.site.serve(read('dist/guest.js'), { path: '/guest.js' });
  const tag = snippet('docs/embedding.md', 'data-hosts').replace('https://host.example', web.host.url);
  return web.site.serve(`${tag}<script type="module">${snippet('docs/guest.md', 'registerTool')}</script>`);
}

test('the guest tag, the example tool and the API example work together', async ({ page, web }) => {
  const logged = page.waitForEvent('console', (message) => message.type() === 'log');
  await page.goto(
    web.host.serve(
      `${importMap()}<iframe src="${documentedSite(web)}"></iframe><script type="module">${snippet('docs/api.md', 'import')}</script>`,
    ),
  );
  expect((await logged).text()).toBe('Hello, Ada');
});

test('the example failure is what a refused request gives', async ({ stage, web }) => {
  const failure = JSON.parse(snippet('docs/api.md', '"isError": true'));
  await stage.open(
    web.sitePage(
      (message) => tool('refused', () => Promise.reject({ message, code: 'rest_forbidden', data: { status: 403 } })),
      { argument: failure.error.message },
    ),
  );
  expect(await stage.call('refused')).toEqual(failure);
});

test("the agent's example navigates", async ({ page, web }) => {
  web.sitePage(() => tool('admin'), { path: '/wp-admin/' });
  const hostPageUrl = web.host.serve(
    `<script type="module" src="/dist/element.js"></script><toolhoist-frame src="${web.sitePage()}" site-url="${web.site.url}"></toolhoist-frame>
    <script type="module">window.toolhoist = document.querySelector('toolhoist-frame').proxy.then((proxy) => ({ proxy }))</script>`,
  );
  const example = new (async () => {}).constructor(
    'page',
    'hostPageUrl',
    `${snippet('docs/agents.md', 'page.webmcp')}; return result;`,
  );
  expect(JSON.stringify(await example(page, hostPageUrl))).toContain('admin');
});

for (const [component, marker, name] of [
  ['Site', 'useEffect', 'greet'],
  ['Shop', 'toolhoist/react', 'shop_greet'],
]) {
  test(`the React component ${component} has the site's tools while it is mounted`, async ({ stage, page, web }) => {
    const site = documentedSite(web);
    const content = await bundleReact(`${snippet('docs/embedding.md', marker).replace('https://site.example', site)}
      import { StrictMode } from 'react';
      import { createRoot } from 'react-dom/client';
      window.root = createRoot(document.body.appendChild(document.createElement('div')));
      root.render(<StrictMode><${component} src="${site}" /></StrictMode>);`);
    await stage.openTop(importMap());
    await page.addScriptTag({ type: 'module', content });
    await stage.expectTop([name]);
    expect(await stage.agentCall(name, { name: 'Ada' })).toBe('Hello, Ada');
    await page.evaluate(() => root.unmount());
    await stage.expectTop([]);
  });
}

test('the example form waits for the person, and its handler answers the agent', async ({ stage, web }) => {
  const url = web.sitePage(undefined, {
    body: `${snippet('docs/forms.md', 'toolname="subscribe"')}<script>
      const [form] = document.forms;
      const save = async (data) => ({ saved: data.get('email') });
      ${snippet('docs/forms.md', 'addEventListener')}</script>`,
  });
  await stage.open(url);
  const result = stage.agentJson('subscribe', { email: 'reader@site.example' });
  await expect(stage.frame(url).getByLabel('Email')).toHaveValue('reader@site.example');
  await stage.frame(url).getByRole('button').click();
  expect(await result).toEqual({ saved: 'reader@site.example' });
});

test('the Playground example lifts its tools', async ({ stage, page, web }) => {
  const playground = await servePlayground(web);
  await stage.openTop(importMap() + playground.head);
  await page.evaluate(
    (url) => connectPlayground(addFrame(url)),
    playground.remotePage(playground.sitePage(() => tool('lifted'))),
  );
  await page.addScriptTag({ type: 'module', content: snippet('docs/playground.md', 'attachPlayground(client') });
  await stage.expectTop(['lifted']);
});

test('the Rust example runs as an app of its own', async ({ stage, page, web }) => {
  expect(read('crates/host/examples/embed.rs')).toContain(snippet('docs/rust.md', 'Toolhoist::attach'));
  const glue = web.host.serve(read('crates/host/examples/generated/wasm.js'), { path: '/embed.js' });
  const wasm = web.host.serve(readFileSync(new URL('crates/host/examples/generated/embed.wasm', ROOT)), {
    path: '/embed.wasm',
  });
  await stage.openTop();
  const result = await page.evaluate(
    async ([glue, wasm, site]) => {
      const app = await import(glue);
      await app.default({ module_or_path: wasm });
      return app.embed(addFrame(site), 'from_rust');
    },
    [glue, wasm, web.sitePage(() => tool('from_rust'))],
  );
  expect([result, await stage.topNames()]).toEqual(['from_rust ran', ['from_rust']]);
});

test('every reason and code of the core is in troubleshooting', () => {
  const types = read('crates/core/js/generated/api.ts');
  const declared = (name: string) =>
    JSON.parse(`[${types.split(`type ${name} = `)[1].split(';')[0].replaceAll('|', ',')}]`);
  const all = ['Reason', 'FailureCode', 'RefusalReason'].flatMap(declared);
  expect(all).toHaveLength(24);
  expect(all.filter((name) => !read('docs/troubleshooting.md').includes(`| \`${name}\` |`))).toEqual([]);
});

test('every link in the manual leads somewhere, and the README links every page', () => {
  const pages = readdirSync(new URL('docs', ROOT))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`);
  const anchors = (text: string) =>
    [...text.matchAll(/^#+ (.*)$/gm)].map(
      ([, title]) =>
        `#${title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-')}`,
    );
  const broken = ['README.md', ...pages].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)]
      .map(([, link]) => new URL(link, new URL(page, ROOT)))
      .filter((target) => !existsSync(target) || (target.hash && !anchors(read(target)).includes(target.hash)))
      .map((target) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
  expect(pages.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});
