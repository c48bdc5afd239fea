import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { build, createServer, preview } from 'vite';
import { connect, mcpCommand } from '../mcp/agent.js';
import { allScripts, snippet } from '../support/snippets.js';
import { expect, test } from '../support/stage.js';
import { type App, INSTALLS, ROOT, run } from './install.js';

const TYPED_USE = `
import { attach, attachPlayground, type Failure } from 'toolhoist';
import type { PlaygroundClient } from '@wp-playground/client';
import 'toolhoist/element';
import 'toolhoist/guest';
import { registerComponent } from 'toolhoist/site-kit';

const proxy = await attach(document.createElement('toolhoist-frame').iframe, { authorize: ({ tool }) => tool.status === 'mirrored' });
proxy.addEventListener('record', ({ detail }) => detail.type === 'call' && detail.durationMs.toFixed());
const result = await proxy.call<{ id: number }>('name', { id: 1 });
result.isError ? (result satisfies Failure) : result.id.toFixed();
declare const client: PlaygroundClient;
await attachPlayground(client, { prefix: 'site_' });
// @ts-expect-error
await attachPlayground(client, { origins: [] });
registerComponent('counter', '.counter', ({ root }) => void root.id);
`;

/** What the manual's snippets take from the text around them. WordPress supplies its module in the page. */
const AROUND_SNIPPETS = `
/// <reference types="toolhoist/webmcp" />
declare const page: import('playwright-core').Page;
declare const hostPageUrl: string;
declare const proxy: import('toolhoist').ToolProxy;
declare const iframe: HTMLIFrameElement;
declare const client: import('@wp-playground/client').PlaygroundClient;
declare const form: HTMLFormElement;
declare function save(data: FormData): Promise<object>;
declare module '@wordpress/abilities';
`;

const ENTRIES = ['', '/element', '/guest', '/site-kit', '/sandbox'];

for (const [from, install] of Object.entries(INSTALLS)) {
  // An install from git builds the whole package again, which takes minutes.
  test.describe(`installed from ${from}`, { tag: from.includes('git') ? '@long' : [] }, () => {
    test.describe.configure({ mode: 'serial' });
    let [folder, source, app, siteUrl] = ['', '', '', ''];
    let toolhoist: App['toolhoist'];

    test.beforeAll(async ({ web }) => {
      test.setTimeout(500_000);
      folder = await realpath(await mkdtemp(join(tmpdir(), 'toolhoist-package-')));
      ({ folder: app, source, toolhoist } = await install(folder));
      const guest = await readFile(join(app, 'node_modules/toolhoist/dist/guest.js'));
      const plugin =
        "document.modelContext.registerTool({ name: 'greet', description: 'd', execute: ({ name }) => 'Hello, ' + name })";
      // The app's port is not known yet, so the site takes its host from whoever frames it.
      siteUrl = web.site.route((request, response) => {
        const host = new URL(request.headers.referer ?? siteUrl).origin;
        response
          .writeHead(200, { 'content-type': 'text/html' })
          .end(`<script data-hosts="${host}">${guest}</script><script>${plugin}</script>`);
      });
    });
    test.afterAll(() => rm(folder, { recursive: true, force: true }));

    const forSite = (html: string) => html.replaceAll('https://site.example', siteUrl);

    async function expectMainJob(page, url: string) {
      await page.goto(url);
      await expect.poll(async () => (await page.webmcp.tools()).map((tool) => tool.name)).toEqual(['greet']);
      expect(await page.webmcp.callTool('greet', { name: 'agent' })).toContain('Hello, agent');
    }

    test('a plain page with no bundler runs the main job', async ({ page, web }) => {
      for (const file of ['toolhoist.js', 'toolhoist.wasm', 'element.js']) {
        const path = `/node_modules/toolhoist/dist/${file}`;
        web.host.serve(await readFile(join(app, path)), { path });
      }
      await expectMainJob(page, web.host.serve(forSite(snippet('docs/embedding.md', 'dist/element.js'))));
    });

    test("a Vite app runs the README's snippet in dev and after a build", async ({ page }) => {
      await writeFile(join(app, 'index.html'), forSite(snippet('README.md', "from 'toolhoist'")));
      const loopback = { host: '127.0.0.1', port: 0 };
      const config = { root: app, configFile: false, logLevel: 'error', server: loopback, preview: loopback } as const;
      await build(config);
      for (const start of [async () => (await createServer(config)).listen(), () => preview(config)]) {
        const server = await start();
        await expectMainJob(page, server.resolvedUrls.local[0]).finally(() => server.close());
      }
    });

    test('toolhoist check fetches what it lacks, and runs a plugin in WordPress', async () => {
      test.setTimeout(180_000);
      const steps = [
        { goto: '/' },
        { call: 'counter_1_add', input: { amount: 2 }, error: 'unknown_tool' },
        { goto: '/counters/' },
        { call: 'counter_1_add', input: { amount: 2 } },
      ];
      await writeFile(join(app, 'scenario.json'), JSON.stringify({ steps }));
      const plugin = join(app, 'node_modules/toolhoist/dist/wordpress/examples/counter');
      expect(await toolhoist('check', 'scenario.json', '--plugin', plugin)).toContain('counter_1_add');
    });

    test('it brings no PHP or WordPress, and a server can import every entry', async () => {
      const files = await readdir(join(app, 'node_modules'), { recursive: true });
      expect(files.filter((file) => /php-wasm|wp-includes|wp-studio/.test(file))).toEqual([]);
      expect(files.filter((file) => file.includes('toolhoist') && extname(file) === '.wasm').length).toBeGreaterThan(0);
      const importAll = `const before = Object.keys(globalThis).join();
        for (const entry of ${JSON.stringify(ENTRIES)}) await import('toolhoist' + entry);
        process.stdout.write(String(before === Object.keys(globalThis).join()));`;
      expect(await run(app, 'node', '--input-type=module', '-e', importAll)).toBe('true');
    });

    test("the README's line starts an MCP server", async () => {
      const { command, args } = JSON.parse(snippet('README.md', 'mcpServers')).mcpServers.wordpress;
      const start = from.endsWith('pnpm')
        ? { command: join(app, 'node_modules/.bin', args[1]), args: args.slice(2) }
        : { command, args };
      const agent = await connect({ ...mcpCommand([]), ...start, cwd: app });
      expect(agent.names()).toContain('playground_execute_php');
      await agent.close();
    });

    if (from !== 'the tarball with npm') return;

    test("the README's links lead to files that it has", async () => {
      const root = join(app, 'node_modules/toolhoist');
      const links = (await readFile(join(root, 'README.md'), 'utf8')).matchAll(/]\((?![a-z]+:|#)([^)#\s]+)/g);
      const targets = [...links].map(([, target]) => target);
      expect(targets).toContain('docs/embedding.md');
      expect(targets.filter((target) => !existsSync(join(root, target)))).toEqual([]);
    });

    test('its types hold, also against @wp-playground/client', async () => {
      const paths = { '@wp-playground/client': [join(ROOT, 'node_modules/@wp-playground/client')] };
      const compilerOptions = {
        strict: true,
        noEmit: true,
        skipLibCheck: true,
        module: 'preserve',
        target: 'es2023',
        types: [],
        paths,
      };
      await writeFile(join(app, 'typed.ts'), TYPED_USE);
      await writeFile(join(app, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['typed.ts'] }));
      expect(await run(ROOT, 'npx', '--no', '--', 'tsc', '--project', app)).toBe('');
    });

    test('its declarations need nothing that it does not install', async () => {
      const entries = [...ENTRIES, '/webmcp'].map((entry) => `import 'toolhoist${entry}';`);
      await writeFile(join(app, 'entries.ts'), entries.join('\n'));
      const flags = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'preserve', '--types', ''];
      expect(await run(app, join(ROOT, 'node_modules/.bin/tsc'), ...flags, 'entries.ts')).toBe('');
    });

    test('every snippet of the manual compiles as strict TypeScript', async () => {
      const project = join(app, 'snippets');
      await mkdir(project);
      // The MCP server has brought zod.
      for (const name of ['@types/react', '@types/node', '@playwright/test', '@wp-playground/client']) {
        await mkdir(dirname(join(app, 'node_modules', name)), { recursive: true });
        await symlink(join(ROOT, 'node_modules', name), join(app, 'node_modules', name));
      }
      const compilerOptions = {
        strict: true,
        noEmit: true,
        skipLibCheck: true,
        module: 'preserve',
        moduleDetection: 'force',
        jsx: 'react-jsx',
      };
      const files = [
        ['around.d.ts', AROUND_SNIPPETS],
        ['tsconfig.json', JSON.stringify({ compilerOptions })],
        ...allScripts(),
      ];
      expect(files.length).toBeGreaterThan(15);
      for (const [name, code] of files) await writeFile(join(project, name), code);
      expect(await run(ROOT, 'npx', '--no', '--', 'tsc', '--project', project)).toBe('');
    });

    test('publint and attw pass', async () => {
      expect(await run(ROOT, 'npx', '--no', '--', 'publint', '--strict', source)).toContain('All good');
      const entries = ['--entrypoints', '.', 'element', 'guest', 'site-kit', 'sandbox', 'playwright'];
      expect(await run(ROOT, 'npx', '--no', '--', 'attw', source, '--profile', 'esm-only', ...entries)).toContain(
        'toolhoist/site-kit',
      );
    });
  });
}
