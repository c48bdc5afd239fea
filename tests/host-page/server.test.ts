/** The command and its servers, with no browser but for the last test. */

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { unzipSync } from 'fflate';
import { listen } from '../../cli/loopback.js';
import { type SandboxOptions, startSandbox } from '../../cli/serve.js';
import { folderTable } from '../../cli/site/source.js';
import type { ListedPlugin, Manifest } from '../../sandbox/manifest.js';
import { unpackLayer } from '../../sandbox/site/image.js';
import { snippet } from '../support/snippets.js';
import { pluginPhp, Scratch, zipOf } from './sandbox.js';

const DIST = fileURLToPath(new URL('../../dist', import.meta.url));
const CLI = join(DIST, 'cli.js');
const MAIN = pluginPhp('Demo');

let scratch: Scratch;
let running: { close(): Promise<void> }[];

test.beforeEach(() => {
  scratch = new Scratch();
  running = [];
});

test.afterEach(async () => {
  await Promise.all(running.map((server) => server.close()));
  scratch.remove();
});

async function start(options: SandboxOptions) {
  const sandbox = await startSandbox(options);
  running.push(sandbox);
  const config = await (await fetch(`${sandbox.url}config.json`)).json();
  const manifest: Manifest = await (await fetch(`${config.url}sandbox.json`)).json();
  const site = new URL(config.url).origin;
  const filesIn = async (path: string) => Object.keys(unzipSync((await get(site, `/${path}`)).body)).sort();
  const { zip } = manifest.plugins[1] as ListedPlugin;
  return { host: new URL(sandbox.url).origin, site, manifest, zip, filesIn, slugs: sandbox.plugins };
}

/** Unlike `fetch`, sends the path and headers exactly as given. */
async function get(origin: string, path: string, headers = {}, method = 'GET') {
  const sent = request({ host: '127.0.0.1', port: new URL(origin).port, path, headers, method }).end();
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

test.describe('plugins as people make them', () => {
  const clutter = { '.git/config': '', '.env': '', 'node_modules/x/x.php': MAIN, 'demo.php~': '', '.DS_Store': '' };
  const shapes: [string, string, string | Buffer | Record<string, string>, string[]][] = [
    ['a checkout', 'demo', { 'demo.php': MAIN, 'js/a b.js': '', ...clutter }, ['demo/demo.php', 'demo/js/a b.js']],
    ['a repository with the plugin in a folder', 'repo', { 'README.md': '', 'demo/main.php': MAIN }, ['demo/main.php']],
    [
      'a checkout that loads npm packages and hidden folders',
      'demo',
      {
        'a.php': `${MAIN} load('node_modules/@a/b/c.js', 'node_modules/' . $name, '/.build/d.js', '/.git/HEAD');`,
        'package.json': '{ "dependencies": { "e": "1" }, "devDependencies": { "f": "1" } }',
        ...Object.fromEntries(
          [
            'node_modules/@a/b/c.js',
            'node_modules/@a/z/c.js',
            'node_modules/e/e.js',
            'node_modules/f/f.js',
            '.build/d.js',
            '.build/.env',
            '.cache/g.js',
            '.git/HEAD',
          ].map((path) => [path, '']),
        ),
      },
      ['.build/d.js', 'a.php', 'node_modules/@a/b/c.js', 'node_modules/e/e.js', 'package.json'].map(
        (path) => `demo/${path}`,
      ),
    ],
    [
      'a checkout with an earlier build in it',
      'demo',
      { 'a.php': MAIN, 'public/sandbox.json': '{"format":"toolhoist-sandbox"}', 'public/frame.html': '' },
      ['demo/a.php'],
    ],
    ['one PHP file', 'demo.php', MAIN, ['demo/demo.php']],
    ['a header with a BOM and CRLF', 'demo.php', '\uFEFF<?php\r\n/*\r\nplugin name: Demo\r\n*/', ['demo/demo.php']],
    ['a zip with no folder', 'My Demo (1).zip', zipOf({ 'a.php': MAIN }), ['My-Demo/a.php']],
    [
      'a zip from macOS',
      'Archive.ZIP',
      zipOf({ 'demo/': '', 'demo/a.php': MAIN, '__MACOSX/demo/._a.php': MAIN }),
      ['demo/a.php'],
    ],
    [
      'a zip from Windows',
      'x.zip',
      zipOf({ 'demo\\a.php': MAIN, 'demo\\js\\a.js': '' }),
      ['demo/a.php', 'demo/js/a.js'],
    ],
    ['a zip of a checkout', 'demo.zip', zipOf({ './demo.php': MAIN, ...clutter }), ['demo/demo.php']],
    ['a zip that climbs out', 'demo.zip', zipOf({ 'a.php': MAIN, '../../wp-config.php': '' }), ['demo/a.php']],
    ['a plugin inside a plugin', 'demo', { 'a.php': MAIN, 'lib/b.php': MAIN }, ['demo/a.php', 'demo/lib/b.php']],
  ];
  for (const [shape, name, content, expected] of shapes) {
    test(shape, async () => {
      const { zip, filesIn } = await start({ plugins: [scratch.write(name, content)] });
      expect(await filesIn(zip)).toEqual(expected);
    });
  }

  test('a zip from `zip -r` keeps its names, which do not say that they are UTF-8', async () => {
    const zip = zipOf({ 'a.php': MAIN, 'caf__.js': '', 'cre__me.js': '' }).toString('latin1');
    const asBytes = (name: string) => Buffer.from(name).toString('latin1');
    // macOS also splits a letter from its accent.
    const renamed = zip.replaceAll('caf__', asBytes('café')).replaceAll('cre__me', asBytes('cre\u0300me'));
    const { zip: served, filesIn } = await start({
      plugins: [scratch.write('demo.zip', Buffer.from(renamed, 'latin1'))],
    });
    expect(await filesIn(served)).toEqual(['demo/a.php', 'demo/café.js', 'demo/crème.js']);
  });

  test('folders with names in other scripts are two plugins, and a second download replaces the first', async () => {
    const plugins = [
      scratch.write('插件', { 'a.php': pluginPhp('A') }),
      scratch.write('工具', { 'b.php': pluginPhp('B') }),
      scratch.write('flat.zip', zipOf({ 'c.php': MAIN, 'old.js': '' })),
      scratch.write('flat (1).zip', zipOf({ 'c.php': MAIN })),
    ];
    const { slugs, manifest, filesIn } = await start({ plugins });
    expect(slugs).toEqual(['插件', '工具', 'flat']);
    expect(await filesIn((manifest.plugins[3] as ListedPlugin).zip)).toEqual(['flat/c.php']);
  });

  const mistakes: [string, string | Buffer | Record<string, string>, string][] = [
    ['empty', { 'index.php': '<?php' }, 'empty is not a plugin: no PHP file at its top has a "Plugin Name:" header.'],
    ['theme', { 'style.css': '' }, 'It may be a theme.'],
    ['plugins', { 'a/a.php': MAIN, 'b/b.php': MAIN }, 'plugins holds several plugins (a/a.php, b/b.php).'],
    ['page.zip', '<html>Please log in</html>', 'page.zip is not a readable zip file'],
    ['cut.zip', zipOf({ 'a.php': MAIN }).subarray(0, 50), 'cut.zip is not a readable zip file'],
    ['demo.tar.gz', '', 'neither a .zip nor a .php file'],
    ['toolhoist', { 'a.php': MAIN }, 'would both be installed as "toolhoist"'],
  ];
  for (const [name, content, message] of mistakes) {
    test(`${name} is refused by name`, async () => {
      await expect(start({ plugins: [scratch.write(name, content)] })).rejects.toThrow(message);
    });
  }

  test('a folder past the limit is refused before it is read', async () => {
    const folder = scratch.write('huge', { 'a.php': MAIN, 'video.mp4': '' });
    truncateSync(join(folder, 'video.mp4'), 3 * 1024 ** 3);
    await expect(start({ plugins: [folder] })).rejects.toThrow('huge holds more than 256 MiB.');
  });

  test('links are followed inside the folder, and not out of it or round in circles', async () => {
    const folder = scratch.write('demo', { 'a.php': MAIN, 'src/b.js': '' });
    symlinkSync('src', join(folder, 'assets'));
    symlinkSync('..', join(folder, 'src/up'));
    symlinkSync('nowhere', join(folder, 'broken'));
    symlinkSync('itself', join(folder, 'itself'));
    symlinkSync(scratch.write('demo-private/key', 'secret'), join(folder, 'key'));
    const messages: string[] = [];
    const { zip, filesIn } = await start({ plugins: [folder], onProgress: (message) => messages.push(message) });
    expect(await filesIn(zip)).toEqual(['demo/a.php', 'demo/assets/b.js', 'demo/src/b.js']);
    expect(messages).toContain(`Left out key: it links to a place outside ${folder}`);
  });
});

test("--wordpress takes a folder or a zip, without a real site's own files", async () => {
  const software = { 'wp-includes/version.php': '', 'wp-load.php': '', 'wp-content/themes/t/style.css': '' };
  const own = {
    'wp-config.php': '',
    'wp-config-old.php': '',
    'backup.sql': '',
    'wp-content/db.php': '',
    'wp-content/uploads/a.json': '',
  };
  const files = Object.entries({ ...software, ...own });
  const zip = zipOf(Object.fromEntries(files.map(([path, text]) => [`wordpress/${path}`, text])));
  for (const wordpress of [scratch.write('site', Object.fromEntries(files)), scratch.write('latest.zip', zip)]) {
    const { site, manifest } = await start({ wordpress });
    const served = [...unpackLayer((await get(site, `/${manifest.wordpress}`)).body, 0).layer.keys()];
    expect(served.filter((path) => !path.startsWith('wp-content/sqlite/')).sort()).toEqual(
      Object.keys(software).sort(),
    );
    expect((await get(site, '/scope:a/backup.sql')).status).toBe(404);
  }
  await expect(start({ wordpress: scratch.write('other', { a: '' }) })).rejects.toThrow('is not WordPress');
  await expect(start({ wordpress: scratch.write('bare', { 'wp-includes/version.php': '' }) })).rejects.toThrow(
    'no theme',
  );
});

test('the servers answer only their own pages, on loopback, from known files', async () => {
  const { host, site, zip, manifest } = await start({ plugins: [scratch.write('demo.php', MAIN)] });
  for (const [origin, path] of [
    [host, '/config.json'],
    [site, `/${zip}`],
    [site, `/${manifest.php}/loader/jspi.js`],
  ]) {
    const status = async (headers: object, method?: string) => (await get(origin, path, headers, method)).status;
    expect(await status({ 'Sec-Fetch-Site': 'same-origin' })).toBe(200);
    expect(await status({ Host: 'rebound.example' })).toBe(403);
    expect(await status({ Host: 'localhost.rebound.example' })).toBe(403);
    expect(await status({ 'Sec-Fetch-Site': 'cross-site', 'Sec-Fetch-Mode': 'no-cors' })).toBe(403);
    expect(await status({ 'Sec-Fetch-Site': 'same-site', 'Sec-Fetch-Mode': 'cors' })).toBe(403);
    expect(await status({}, 'POST')).toBe(405);
    for (const climb of [
      '/../cli.js',
      '/..%2f..%2fcli.js',
      '/%2e%2e/LICENSES.txt',
      '/scope:a/..%2fwordpress/license.txt',
      '/scope:a/wp-load.php',
      '/scope:a/%',
    ]) {
      expect((await get(origin, climb)).status, climb).toBe(404);
    }
  }
  const server = await listen([0], async () => {});
  running.push(server);
  expect(server.address).toBe('127.0.0.1');
});

test("the diagnostics are the inspector's alone, and move no line of a page", () => {
  const shipped = [
    readFileSync(join(DIST, 'sandbox.js')),
    ...[...folderTable(join(DIST, 'sandbox')).values()].map((read) => read()),
  ];
  expect(shipped.filter((bytes) => String(bytes).includes('toolhoistClues'))).toEqual([]);
  expect(readFileSync(join(DIST, 'host-page/diagnostics.js'), 'utf8')).toMatch(/^[^\n]*toolhoistClues[^\n]*$/);
});

test('dist holds no GPL code', () => {
  const scripts = readdirSync(DIST, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /^(cli|host-page.*|sandbox.*)\.js$/.test(name),
  );
  expect(scripts).toContain(join('sandbox', 'scripts', 'worker.js'));
  for (const name of scripts)
    expect(readFileSync(join(DIST, name), 'utf8'), name).not.toContain('wasm_sapi_handle_request');
});

test.describe('the command', () => {
  const run = (...args: string[]) =>
    promisify(execFile)(process.execPath, [CLI, ...args], { timeout: 30_000 }).catch((failure) => failure);

  test('has help and a version', async () => {
    const { version } = JSON.parse(readFileSync(join(DIST, '../package.json'), 'utf8'));
    expect((await run('--version')).stdout).toBe(`${version}\n`);
    expect((await run('--help')).stdout).toMatch(/serve.*\n.*build.*\n.*check/);
    expect((await run('serve', '-h')).stdout).toContain('--wordpress DIR|ZIP');
  });

  test('names each mistake, with no stack, and exits with 2', async () => {
    const taken = await listen([0], async () => {});
    running.push(taken);
    const mistakes: [string[], string][] = [
      [[], 'Name a command'],
      [['sevre'], 'There is no command "sevre"'],
      [['serve', '--plugins', 'x'], "Unknown option '--plugins'"],
      [['serve', '--port', '70000'], '--port takes a number from 0 to 65535, not "70000"'],
      [['serve', '--port', `${taken.port}`], `Port ${taken.port} is in use`],
      [['serve', '--plugin', 'no\x1b[2Jwhere'], 'no\uFFFD[2Jwhere does not exist'],
    ];
    for (const [args, message] of mistakes) {
      const { code, stderr } = await run(...args);
      expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
      expect(stderr).not.toMatch(/^\s+at /m);
    }
  });

  test("serves the manual's example, which another website can neither read nor frame", async ({ page }) => {
    scratch.write('my-plugin/my-plugin.php', MAIN);
    const args = snippet('docs/inspector.md', 'npx toolhoist serve --plugin').trim().split(' ').slice(2);
    const child = spawn(process.execPath, [CLI, ...args, '--port', '0'], { cwd: scratch.root });
    running.push({ close: async () => void child.kill() });
    const [url = ''] = /http\S+/.exec(String(await once(child.stdout, 'data'))) ?? [];
    const { url: siteUrl } = await (await fetch(`${url}config.json`)).json();
    const { plugins } = await (await fetch(`${siteUrl}sandbox.json`)).json();
    expect(plugins[1].slug).toBe('my-plugin');
    const zip = siteUrl + plugins[1].zip;
    expect((await fetch(zip)).status).toBe(200);

    const stranger = await listen(
      [0],
      async (_, response) => void response.setHeader('Content-Type', 'text/html').end(),
    );
    running.push(stranger);
    await page.goto(`http://localhost:${stranger.port}/`);
    for (const mode of ['cors', 'no-cors'] as const) {
      await expect(page.evaluate(({ zip, mode }) => fetch(zip, { mode }), { zip, mode })).rejects.toThrow(
        'Failed to fetch',
      );
    }
    await page.setContent(`<iframe src="${url}"></iframe><iframe src="${siteUrl}frame.html"></iframe>`);
    expect(
      page
        .mainFrame()
        .childFrames()
        .map((frame) => new URL(frame.url()).protocol),
    ).toEqual(['chrome-error:', 'chrome-error:']);
  });
});
