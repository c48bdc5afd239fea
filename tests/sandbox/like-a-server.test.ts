/** The same plugin, asked the same things in the sandbox and under `php -S`. */

import { expect, type Frame, type Page, test } from '@playwright/test';
import { type ServedSandbox, startSandbox } from '../../cli/serve.js';
import { boot, pluginPhp, Scratch, site, steer } from '../host-page/sandbox.js';
import { type Site, startWordPress } from '../wordpress/site.js';

const PLUGIN = {
  'mirror.php': pluginPhp(
    'Mirror',
    `add_action('wp_enqueue_scripts', fn () => wp_register_script('lib', plugins_url('node_modules/lib/lib.js', __FILE__)));
    add_action('init', function () {
      if (isset($_GET['set'])) exit(header('Set-Cookie: ' . wp_unslash($_GET['set'])));
      if (isset($_GET['cookies'])) wp_send_json(array_filter($_COOKIE, fn ($name) => $name[0] === 't', ARRAY_FILTER_USE_KEY));
    });`,
  ),
  'direct.php': `<?php
    $keys = ['REQUEST_METHOD', 'REQUEST_URI', 'QUERY_STRING', 'SCRIPT_NAME', 'PHP_SELF', 'PATH_INFO', 'CONTENT_LENGTH', 'HTTP_X_TEST'];
    header('Content-Type: application/json');
    echo json_encode([
      array_filter(array_combine($keys, array_map(fn ($key) => $_SERVER[$key] ?? '', $keys))),
      $_GET, $_POST, array_column($_FILES, 'size'), basename(getcwd()), file_exists('./mirror.php'),
      isset($_SERVER['HTTP_ORIGIN']), str_ends_with($_SERVER['HTTP_HOST'], ":$_SERVER[SERVER_PORT]"),
    ], JSON_UNESCAPED_SLASHES);`,
  'status.php': '<?php http_response_code((int) $_GET["code"]); header("X-Twice: 1"); header("X-Twice: 2", false);',
  'café.js': '// é',
  'a b+c.css': 'a {}',
  'docs/index.html': '<p>Docs',
  '.vite/deps/chunk.js': '// chunk',
  'node_modules/lib/lib.js': '// lib',
};
const AT = 'wp-content/plugins/mirror';

/** Each with the status that both must give. */
const REQUESTS: [status: number, path: string, init?: { method: string; body?: string; form?: true }][] = [
  [200, ''],
  [200, 'hello-world/'],
  [200, 'hello-world'],
  [200, '?p=1'],
  [200, 'feed/'],
  [404, 'no-such-page/'],
  [404, `${AT}/missing.js`],
  [404, `${AT}/missing.js?ver=1`],
  [404, `${AT}/missing.php`],
  [404, 'wp-content/uploads/2020/01/missing.png'],
  [404, 'wp-includes/js/missing.js'],
  [200, 'wp-includes/js/jquery/jquery.min.js'],
  [200, 'wp-includes/js/jquery/jquery.min.js', { method: 'HEAD' }],
  [200, 'wp-includes/images/blank.gif'],
  [200, `${AT}/café.js`],
  [200, `${AT}/a b+c.css`],
  [200, `${AT}/docs/`],
  [200, `${AT}/.vite/deps/chunk.js`],
  [200, `${AT}/node_modules/lib/lib.js`],
  [200, `${AT}/café.js`, { method: 'POST', body: 'x' }],
  [405, `${AT}/café.js`, { method: 'DELETE' }],
  [200, `${AT}/direct.php`],
  [200, `${AT}/direct.php/more/path?a[]=1&a[]=%C3%A9&b=x+y%20z&flag&c=~*'`],
  [200, `${AT}/direct.php`, { method: 'POST', body: 'a=1&b=%C3%A9' }],
  [200, `${AT}/direct.php`, { method: 'POST', form: true }],
  [200, `${AT}/direct.php`, { method: 'PUT', body: 'a=1' }],
  [418, `${AT}/status.php?code=418`],
  [204, `${AT}/status.php?code=204`],
  [200, 'wp-json/wp/v2/types/post?_fields=slug,rest_base'],
  [404, 'wp-json/none/v1/route'],
  [401, 'wp-json/wp/v2/posts', { method: 'POST', body: 'title=x' }],
  [400, 'wp-admin/admin-ajax.php'],
  [200, 'wp-admin/'],
  [200, 'wp-login.php'],
];

let scratch: Scratch;
let sandbox: ServedSandbox;
let server: Site;
let inSandbox: Page;
let onServer: Page;

test.beforeAll(async ({ browser }) => {
  scratch = new Scratch();
  const plugins = [scratch.write('mirror', PLUGIN)];
  [sandbox, server] = await Promise.all([startSandbox({ plugins }), startWordPress({ plugins, examples: false })]);
  [inSandbox, onServer] = [await browser.newPage(), await browser.newPage()];
  await Promise.all([boot(inSandbox, `${sandbox.url}?bare`), onServer.goto(server.url)]);
});

test.afterAll(async () => {
  await Promise.all([inSandbox?.close(), onServer?.close()]);
  await Promise.all([sandbox?.close(), server?.close()]);
  scratch.remove();
});

/** Runs in the front page of each, requires the same result, and gives it. */
async function inBoth<Result, Input>(work: (input: Input) => Promise<Result>, input?: Input): Promise<Result> {
  const run = (frame: Frame) => frame.evaluate(work as any, input) as Promise<Result>;
  const [ours, theirs] = await Promise.all([run(site(inSandbox)), run(onServer.mainFrame())]);
  expect(ours).toEqual(theirs);
  return ours;
}

test('one table of requests gets the same answers', async () => {
  const answers = await inBoth(async (requests) => {
    const answers = [];
    const local = (text: string) => text.replaceAll(location.origin, '').replace(/\/scope:\w+/g, '');
    for (const [, path, { form, ...init } = {} as any] of requests) {
      const upload = new FormData();
      upload.set('file', new Blob(['12345']), 'a.txt');
      upload.set('note', 'é');
      const headers = { 'X-Test': 'yes', ...(init.body && { 'Content-Type': 'application/x-www-form-urlencoded' }) };
      const response = await fetch(path, { ...init, headers, ...(form && { body: upload }) });
      const type = response.headers
        .get('content-type')
        ?.replace(/;.*/, '')
        .replace('application/javascript', 'text/javascript');
      // Pages hold the site's name, and error pages the server's.
      const hasOwnBody = type === 'application/json' || (response.ok && path.includes('.') && !path.includes('login'));
      answers.push({
        request: `${init.method ?? 'GET'} ${path}`,
        status: response.status,
        endsAt: local(response.url).replace(/redirect_to=.*/, ''),
        type: response.ok && response.status !== 204 ? type : undefined,
        twice: response.headers.get('x-twice'),
        body: hasOwnBody ? local(await response.text()) : undefined,
      });
    }
    return answers;
  }, REQUESTS);
  expect(answers.map(({ status, request }) => [status, request])).toEqual(
    REQUESTS.map(([status, path, init]) => [status, `${init?.method ?? 'GET'} ${path}`]),
  );
});

test('scripts and PHP see each other’s cookies, by path and unless HttpOnly', async () => {
  const seen = await inBoth(async () => {
    const home = location.pathname;
    const fromPhp = (cookie: string) => fetch(`?set=${encodeURIComponent(cookie)}`);
    const fromScript = (cookie: string) => Reflect.set(document, 'cookie', cookie);
    const seen = [];
    const look = async (path = '') => {
      const inScript = document.cookie.split('; ').filter((cookie) => cookie.startsWith('t'));
      seen.push([inScript.sort().join(' '), await (await fetch(`${path}?cookies`)).json()]);
    };
    fromScript('t1=script; path=/');
    await look();
    await fromPhp(`t2=php; Path=${home}`);
    await fromPhp(`t3=hidden; Path=${home}; HttpOnly`);
    await look();
    fromScript(`t3=forged; path=${home}`);
    fromScript('t1=; path=/; max-age=0');
    await fromPhp(`t2=; Path=${home}; Expires=Thu, 01 Jan 1970 00:00:01 GMT`);
    await fromPhp(`t4=deep; Path=${home}hello-world`);
    await look();
    await look('hello-world/');
    await look('hello-worlds/');
    let late = 0;
    for (let n = 0; n < 20; n++) {
      fromScript(`t5=${n}`);
      if ((await (await fetch('?cookies')).json()).t5 !== `${n}`) late++;
      await fromPhp(`t6=${n}`);
      if (!document.cookie.includes(`t6=${n}`)) late++;
    }
    return [...seen, late];
  });
  expect(seen).toEqual([
    ['t1=script', { t1: 'script' }],
    ['t1=script t2=php', { t1: 'script', t2: 'php', t3: 'hidden' }],
    ['', { t3: 'hidden' }],
    ['', { t3: 'hidden', t4: 'deep' }],
    ['', { t3: 'hidden' }],
    0,
  ]);
  await Promise.all([steer(inSandbox, 'reload'), onServer.reload()]);
  expect(await inBoth(async () => document.cookie.match(/\bt\d=\w+/g)?.sort())).toEqual(['t5=19', 't6=19']);
});

test('the login page shows its form to an administrator too', async () => {
  const pages = await inBoth(async () => {
    const endOf = async (path: string, init?: RequestInit) => (await fetch(path, init)).url.replace(location.href, '');
    await fetch('wp-login.php');
    const body = new URLSearchParams({ log: 'admin', pwd: 'password' });
    return [
      await endOf('wp-login.php', { method: 'POST', body }),
      await endOf('wp-login.php'),
      await endOf('wp-admin/'),
    ];
  });
  expect(pages).toEqual(['wp-admin/', 'wp-login.php', 'wp-admin/']);
});

test('what the sandbox cannot do as a server would, it reports', async () => {
  const synchronous = () => {
    const request = new XMLHttpRequest();
    request.open('POST', 'wp-admin/admin-ajax.php', false);
    request.send();
  };
  await expect(site(inSandbox).evaluate(synchronous)).rejects.toThrow('Make it asynchronous');
  const statusOf = (path: string) => site(inSandbox).evaluate(async (path) => (await fetch(path)).status, path);
  expect(await statusOf(`${AT}/node_modules/unnamed/a.js`)).toBe(404);
  expect(await statusOf('wp-content/database/.ht.sqlite')).toBe(403);
  const log = await inSandbox.evaluate(async () => (await window.toolhoist).state.log);
  expect(log.filter(({ level }) => level === 'unsupported').map(({ message }) => message)).toEqual([
    expect.stringContaining('A synchronous XMLHttpRequest for /wp-admin/admin-ajax.php'),
    expect.stringContaining('node_modules/unnamed/a.js is not in the sandbox'),
  ]);
});
