/** Blueprints, through Playground's own library and real PHP. */

import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from '@playwright/test';
import { strFromU8, zipSync } from 'fflate';
import { wordpressFiles } from '../../cli/downloads.js';
import { type SandboxOptions, startSandbox } from '../../cli/serve.js';
import { unpackLayer } from '../../sandbox/site/image.js';
import { boot, pluginPhp, Scratch, site, steer, zipOf } from '../host-page/sandbox.js';
import { serveFiles } from './file-server.js';

let scratch: Scratch;
let messages: string[];

test.beforeEach(() => {
  scratch = new Scratch();
  messages = [];
});

test.afterEach(() => scratch.remove());

const runPHP = (code: string) => ({ step: 'runPHP', code: `<?php require '/wordpress/wp-load.php'; ${code}` });
const answer = (expression: string) =>
  runPHP(`file_put_contents(ABSPATH . 'answer.json', json_encode(${expression}));`);
const bundled = (path: string) => ({ resource: 'bundled', path });
const literal = (contents: string) => ({ resource: 'literal', name: 'file', contents });
const file = (blueprint: object) => scratch.write('demo/blueprint.json', JSON.stringify(blueprint));
const start = (options: SandboxOptions) =>
  startSandbox({ ...options, onProgress: (message) => messages.push(message) });

/** What the Blueprint's `answer` step wrote. */
async function answerOf(options: SandboxOptions) {
  const sandbox = await start(options);
  const { url } = await (await fetch(`${sandbox.url}config.json`)).json();
  const packed = await (await fetch(`${url}site/site.bin`)).arrayBuffer().finally(sandbox.close);
  const { bytes } = unpackLayer(new Uint8Array(packed), 0).layer.get('answer.json') as { bytes: Uint8Array };
  return JSON.parse(strFromU8(bytes));
}

const wxr = (...items: string[]) => `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><wp:wxr_version>1.2</wp:wxr_version><wp:base_site_url>https://old.example</wp:base_site_url>
<wp:base_blog_url>https://old.example</wp:base_blog_url>
${items.map((item, n) => `<item><wp:post_id>${100 + n}</wp:post_id><wp:post_date>2024-05-06 07:08:09</wp:post_date>${item}</item>`).join('\n')}
</channel></rss>`;

test('version 1: plugins, an import with its picture, WP-CLI, a login and a landing page, on PHP 8.0', async ({
  page,
}) => {
  test.slow();
  const picture = readFileSync(join((await wordpressFiles()).wordpress, 'wp-includes/images/w-logo-blue.png'));
  scratch.write('remote/logo.png', picture);
  const remote = await serveFiles(join(scratch.root, 'remote'));
  scratch.write('demo/base.zip', zipOf({ 'base/base.php': pluginPhp('Base', 'function from_base() { return 7; }') }));
  scratch.write(
    'demo/data/content.xml',
    wxr(
      `<title>Logo</title><guid>${remote.origin}/logo.png</guid><wp:post_type>attachment</wp:post_type><wp:attachment_url><![CDATA[${remote.origin}/logo.png]]></wp:attachment_url>`,
      `<title>Crème brûlée</title><wp:post_name>pudding</wp:post_name><wp:post_type>recipe</wp:post_type><wp:status>publish</wp:status>
       <content:encoded><![CDATA[<img id="logo" src="${remote.origin}/logo.png"><a id="home" href="https://old.example/sample-page/">Home</a>]]></content:encoded>`,
    ),
  );
  const blueprint = file({
    $schema: 'https://playground.wordpress.net/blueprint-schema.json',
    preferredVersions: { php: '8.0', wp: '6.2' },
    landingPage: '/recipe/pudding/',
    plugins: ['recipes'],
    siteOptions: { blogname: 'Kitchen' },
    constants: { WP_DEBUG_LOG: true, OVEN: 180 },
    steps: [
      'A comment',
      { step: 'login', username: 'editor' },
      { step: 'installPlugin', pluginData: bundled('base.zip') },
      runPHP('update_option("sum", from_add_on());'),
      { step: 'importWxr', file: bundled('./data/content.xml') },
      { step: 'wp-cli', command: 'wp user create editor cook@example.com --role=author' },
      { step: 'runSql', sql: literal("UPDATE wp_posts SET post_title = 'By SQL' WHERE ID = 1;") },
    ],
  });
  const plugins = [
    scratch.write(
      'add-on.php',
      pluginPhp('Add-on\n * Requires Plugins: base', 'function from_add_on() { return from_base() + 1; }'),
    ),
    scratch.write(
      'recipes.php',
      pluginPhp('Recipes', "add_action('init', fn () => register_post_type('recipe', ['public' => true]));"),
    ),
  ];
  const sandbox = await start({ blueprint, plugins }).finally(remote.close);
  try {
    await boot(page, sandbox.url);
    await expect(site(page).getByRole('heading', { name: 'Crème brûlée', level: 1 })).toBeVisible();
    await expect(site(page).locator('#logo')).toHaveJSProperty('naturalWidth', picture.readUInt32BE(16));
    expect(await site(page).locator('#home').getAttribute('href')).toBe(
      site(page).url().replace('recipe/pudding', 'sample-page'),
    );
    expect(await steer(page, 'currentUser')).toEqual({ name: 'editor', roles: ['author'] });
    const facts =
      'echo implode("|", [PHP_VERSION, OVEN, get_option("sum"), get_bloginfo("name"), get_the_title(1), file_exists(ABSPATH . "run-cli.php")]);';
    expect(await steer(page, 'runPhp', facts)).toBe('8.0.30|180|8|Kitchen|By SQL|');
    await expect(steer(page, 'runPhp', 'nothing();'), 'with the log diverted').rejects.toThrow('undefined function');
    expect(messages.join('\n')).toMatch(/prefers WordPress "6\.2".*entry 1 of "plugins" is left out/s);
  } finally {
    await sandbox.close();
  }
});

test('version 2, from a zipped bundle', async () => {
  const declaration = {
    version: 2,
    phpVersion: { min: '8.1', max: '8.4' },
    wordpressVersion: { min: '6.5' },
    siteOptions: { blogname: 'Second' },
    plugins: ['./extra.zip'],
    users: [{ username: 'ann', email: 'ann@example.com', role: 'editor', meta: {} }],
    content: [{ type: 'posts', source: [{ post_title: 'Inline', post_status: 'publish' }] }],
    applicationOptions: { 'wordpress-playground': { login: { username: 'ann', password: '' } } },
    additionalStepsAfterExecution: [{ step: 'runPHP', code: './last.php' }],
  };
  const { code } = answer(
    '[PHP_MINOR_VERSION, get_bloginfo("name"), EXTRA, get_user_by("login", "ann")->roles, count(get_posts(["title" => "Inline"]))]',
  );
  const extra = zipOf({ 'extra/extra.php': pluginPhp('Extra', 'const EXTRA = 1;') });
  scratch.write('bundle', { 'blueprint.json': `\uFEFF${JSON.stringify(declaration)}`, 'last.php': code });
  scratch.write('bundle/extra.zip', extra);
  const files = ['blueprint.json', 'last.php', 'extra.zip'].map((name) => [
    `bundle/${name}`,
    readFileSync(join(scratch.root, 'bundle', name)),
  ]);
  const blueprint = scratch.write('bundle.zip', Buffer.from(zipSync(Object.fromEntries(files))));
  expect(await answerOf({ blueprint })).toEqual([3, 'Second', 1, ['editor'], 1]);
});

test('a download is cached, fetched again once it has changed, and used when its server is gone', async () => {
  const publish = (text: string, date: number) => utimesSync(scratch.write('remote/note.txt', text), date, date);
  publish('first', 1000);
  const remote = await serveFiles(join(scratch.root, 'remote'));
  const data = { resource: 'url', url: `${remote.origin}/note.txt?${Math.random()}` };
  const blueprint = file({
    steps: [{ step: 'writeFile', path: '/tmp/note', data }, answer('file_get_contents("/tmp/note")')],
  });
  const notes = [await answerOf({ blueprint }), await answerOf({ blueprint })];
  publish('second', 2000);
  notes.push(await answerOf({ blueprint }));
  remote.close();
  notes.push(await answerOf({ blueprint }));
  expect(notes).toEqual(['first', 'first', 'second', 'second']);
  expect(remote.requests.map(({ status }) => status)).toEqual([200, 304, 200]);
  expect(messages.at(-1)).toContain('its cached copy is used');
});

test('a plugin comes from a git repository', async () => {
  const cwd = scratch.write('repository', { 'plugin/from-git.php': pluginPhp('From git', 'const FROM_GIT = "yes";') });
  const git = (...args: string[]) =>
    execFileSync(
      'git',
      ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...args],
      { cwd },
    );
  git('init', '--quiet', '--initial-branch=trunk');
  git('add', '.');
  git('commit', '--quiet', '--message=Test');
  for (const setting of ['allowFilter', 'allowAnySHA1InWant']) git('config', `uploadpack.${setting}`, 'true');
  const server = createServer(async (request, response) => {
    const env = { ...process.env, GIT_PROTOCOL: String(request.headers['git-protocol'] ?? '') };
    response.end(
      spawnSync('git', ['upload-pack', '--stateless-rpc', '.'], { cwd, env, input: await buffer(request) }).stdout,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/repository.git`;
  const pluginData = { resource: 'git:directory', url, ref: 'trunk', refType: 'branch', path: 'plugin' };
  const blueprint = file({ steps: [{ step: 'installPlugin', pluginData }, answer('FROM_GIT')] });
  expect(await answerOf({ blueprint }).finally(() => server.close())).toBe('yes');
});

test.describe('a step that fails or cannot work stops the run, with its number and cause', () => {
  const second = (step: object) => ({ login: true, steps: [{ step: 'mkdir', path: '/tmp/a' }, step] });
  const copyOf = (path: string) => second({ step: 'writeFile', path: '/wordpress/a', data: bundled(path) });
  const cases: [string, object, RegExp][] = [
    ['a fatal error', second(runPHP('nothing();')), /failed at step 2 \(runPHP\): .*undefined function nothing/],
    ['wp_die', second(runPHP('wp_die("Not today");')), /step 2 \(runPHP\): .*Not today/],
    ['code with no tag', second({ step: 'runPHP', code: 'echo 1;' }), /step 2 \(runPHP\): Its code has no <\?php tag/],
    ['bad SQL', second({ step: 'runSql', sql: literal('DELETE FROM absent;') }), /step 2 \(runSql\): .*absent/],
    [
      'WP-CLI',
      second({ step: 'wp-cli', command: 'wp post delete-all' }),
      /step 2 \(wp-cli\): .*not a registered subcommand/,
    ],
    ['a file that is no export', second({ step: 'importWxr', file: literal('<html>') }), /step 2 \(importWxr\): .*WXR/],
    [
      'a post of an unknown type',
      second({ step: 'importWxr', file: literal(wxr('<title>Odd</title><wp:post_type>odd</wp:post_type>')) }),
      /step 2 \(importWxr\): .*Invalid post type odd/,
    ],
    [
      'an unknown user',
      second({ step: 'login', username: 'nobody' }),
      /step 2 \(login\): There is no user or role "nobody"/,
    ],
    [
      'an absent plugin',
      second({ step: 'activatePlugin', pluginPath: 'a/a.php' }),
      /step 2 \(activatePlugin\): .*a\/a\.php/,
    ],
    [
      'a step that Playground skips',
      second({ step: 'request', request: { url: '/' } }),
      /step 2 \(request\): .*no longer runs/,
    ],
    ['multisite', second({ step: 'enableMultisite' }), /step 2 \(enableMultisite\): The sandbox has no multisite/],
    ['an unknown step', second({ step: 'instalPlugin' }), /step 2 \(instalPlugin\): /],
    [
      'an address of its own',
      { constants: { WP_HOME: 'https://a.example' } },
      /at "constants": The sandbox sets WP_HOME/,
    ],
    ['a missing file', copyOf('absent.txt'), /step 2 \(writeFile\): .*absent\.txt does not exist/],
    ['a file outside its folder', copyOf('../private.txt'), /step 2 \(writeFile\): .*outside the Blueprint's folder/],
    ['a link out of its folder', copyOf('link.txt'), /step 2 \(writeFile\): .*outside the Blueprint's folder/],
    ['an unknown member', { stepz: [] }, /cannot be run: .*unexpected property "stepz"/],
    [
      'an old PHP',
      { preferredVersions: { php: '7.4', wp: 'latest' } },
      /asks for PHP 7\.4, and the sandbox has 8\.0 to 8\.5/,
    ],
    [
      'version 2',
      {
        version: 2,
        additionalStepsAfterExecution: [
          { step: 'mkdir', path: 'a' },
          { step: 'activateTheme', themeDirectoryName: 'absent' },
        ],
      },
      /additional step 2 \(activateTheme\): .*absent/s,
    ],
  ];
  for (const [name, declaration, message] of cases) {
    test(name, async () => {
      const blueprint = file(declaration);
      symlinkSync(scratch.write('private.txt', 'private'), join(scratch.root, 'demo/link.txt'));
      await expect(start({ blueprint }).then((sandbox) => sandbox.close())).rejects.toThrow(message);
    });
  }

  test('a download that fails, and a file that is no JSON', async () => {
    const remote = await serveFiles(scratch.root);
    const pluginData = { resource: 'url', url: `${remote.origin}/absent.zip` };
    const failure = start({ blueprint: file(second({ step: 'installPlugin', pluginData })) }).finally(remote.close);
    await expect(failure).rejects.toThrow(/step 2 \(installPlugin\): Could not download \S+absent\.zip: status 404/);
    await expect(start({ blueprint: scratch.write('a.json', '{,}') })).rejects.toThrow('a.json is not a Blueprint');
    await expect(start({ php: '8' })).rejects.toThrow('--php takes a version from 8.0 to 8.5, not "8".');
  });
});
