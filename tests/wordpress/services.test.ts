// The frame's half of the built-ins, called as the guest calls it.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BOTH, expect, on, test } from './fixtures.js';
import { Embedded } from './host.js';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)).toString('base64');

on(BOTH, () => {
  test('an image goes up and comes back as the same bytes', async ({ wp }) => {
    await wp.start('editor', '/');
    const headers = { 'Content-Disposition': 'attachment; filename="dot.png"' };
    const upload = { url: `${wp.url}wp-json/wp/v2/media`, method: 'POST', headers, body: PNG, bodyEncoding: 'base64' };
    const created = await wp.service('request', upload);
    expect(created.httpStatusCode).toBe(201);
    const { source_url: url, mime_type } = JSON.parse(created.text);
    expect(mime_type).toBe('image/png');
    expect(await wp.service('request', { url })).toEqual({
      url,
      base64: PNG,
      httpStatusCode: 200,
      headers: expect.anything(),
    });
  });

  test('a page is read with its fields and the whole menu, and no nonce or password', async ({ wp }) => {
    await wp.start('admin', '/wp-admin/options-general.php');
    const read = await wp.service('readPage');
    expect(read).toMatchObject({ url: `${wp.url}wp-admin/options-general.php`, status: 200, truncated: false });
    expect(read.title).toMatch(/^General Settings/);
    expect(read.text).toMatch(/^Site Title\s\[(Test site|Toolhoist Sandbox)]$/m);
    expect(read.text).not.toMatch(/Skip to main content|Abidjan/);
    expect(read.links).toEqual(
      expect.arrayContaining([
        { text: 'Plugins', url: `${wp.url}wp-admin/plugins.php` },
        { text: 'Users › Profile', url: `${wp.url}wp-admin/profile.php` },
      ]),
    );
    const menu = await wp.frame.locator('#adminmenu a').evaluateAll((all: any[]) => all.map(({ href }) => href));
    expect(read.links.map(({ url }) => url)).toEqual(expect.arrayContaining(menu));

    await wp.goto('/wp-admin/edit.php');
    const { links } = await wp.service('readPage');
    expect(links.filter(({ url }) => !url.startsWith(wp.url) || /nonce|action=(trash|logout)/.test(url))).toEqual([]);
    expect(links).toContainEqual({ text: 'Hello world!', url: `${wp.url}wp-admin/post.php?post=1&action=edit` });

    await wp.goto('/wp-admin/user-new.php');
    await expect(wp.frame.locator('#pass1')).toHaveValue(/.{12}/);
    expect((await wp.service('readPage')).text).not.toContain(await wp.frame.locator('#pass1').inputValue());
  });

  for (const [path, status, words] of [
    ['/wp-admin/admin.php?page=missing', 403, 'not allowed to access this page'],
    ['/?probe=die', 418, 'The probe has given up.'],
  ] as const) {
    test(`the built-ins work on the error page at ${path}`, async ({ wp }) => {
      await wp.start('admin', path);
      expect(await wp.call('playground_get_current_url')).toMatchObject({ url: path });
      expect(await wp.service('readPage')).toMatchObject({ status, text: expect.stringContaining(words) });
      expect((await wp.rest('wp/v2/users/me')).json.slug).toBe('admin');
      expect((await wp.service('elsewhere')).map(({ name }) => name)).toContain('probe__write');
      expect(await wp.frame.evaluate(() => document.compatMode)).toBe('CSS1Compat');
    });
  }
});

test('the page of a fatal error can be read, even if a plugin crashes as it loads', async ({ sites, host, page }) => {
  const site = await sites.fresh({ allowedHosts: host.origin, examples: false });
  const wp = await Embedded.open(page, host.origin, site.url);
  const crashed = { status: 500, text: expect.stringContaining('critical error') };
  await wp.start('admin', '/?probe=fatal');
  expect(await wp.service('readPage')).toMatchObject(crashed);
  expect((await wp.rest('wp/v2/users/me')).json.slug).toBe('admin');

  // By its name, WordPress would load this plugin first.
  const file = join(site.root, 'wp-content/plugins/aaa/aaa.php');
  mkdirSync(join(file, '..'));
  writeFileSync(file, '<?php /* Plugin Name: Aaa */');
  await site.php("activate_plugin('aaa/aaa.php');");
  writeFileSync(file, '<?php /* Plugin Name: Aaa */ function {');
  for (const path of ['/', '/wp-admin/']) {
    await wp.goto(path);
    expect(await wp.service('readPage')).toMatchObject(crashed);
    expect(await wp.service('elsewhere')).toEqual([]);
    expect(await wp.call('playground_request', { url: '/' })).toMatchObject({ httpStatusCode: 500 });
  }
  expect(await site.log()).not.toContain('plugins/toolhoist');
});

test('a response is text or base64 by its type, and bad base64 is refused', async ({ wp }) => {
  await wp.start('editor', '/');
  const echo = (type: string, body: string, bodyEncoding: unknown = 'base64') =>
    wp.service('request', {
      url: `${wp.url}?${new URLSearchParams({ probe: 'bytes', type })}`,
      method: 'POST',
      body,
      bodyEncoding,
    });
  for (const type of ['application/zip', 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet']) {
    expect(await echo(type, EVERY_BYTE), type).toMatchObject({ base64: EVERY_BYTE });
  }
  for (const type of ['text/csv', 'application/ld+json; charset=utf-8', 'image/svg+xml', 'application/javascript']) {
    expect(await echo(type, 'w6k=\n'), type).toMatchObject({ text: 'é' });
  }
  await expect(echo('text/plain', `data:image/png;base64,${PNG}`)).rejects.toThrow('with no "data:"');
  await expect(echo('text/plain', 'ff', 'hex')).rejects.toThrow('"bodyEncoding" must be "base64"');
});

test('only what a person can see is read, within bounds', async ({ wp }) => {
  await wp.start('visitor', '/');
  const read = async (html: string) => {
    await wp.frame.evaluate((html) => document.body.setHTMLUnsafe(html), html);
    return wp.service('readPage');
  };
  const { text, links } = await read(`<h1>A <em>b</em>c</h1><p hidden>no</p><p style="visibility: hidden">no</p>
    <details><summary>Shut</summary>no<p>no</p></details><pre>x\n  y</pre>
    <table><tr><td>1<td>2<tr><td>3<td>4</table>
    <div><template shadowrootmode="open">in <slot></slot></template>shadow</div>
    <p><input type="password" value="no"><input name="stripe_api_key" value="no"><input type="hidden" value="no">
    <input type="checkbox" checked><select><option>no<option selected>Yes</select></p>
    <a href="?p=1">One</a> <a href="?p=1">Again</a> <a href="#top">Top</a> <a href="https://other.example/">Out</a>
    <a href="?security=0a1b2c3d4e">Act</a> <a href="?to=%2F%3F_wpnonce%3Dx">Nested</a> <a href="?s=nonce">Word</a>
    <a hidden href="?p=2">no</a>`);
  expect(text).toBe(
    'A bc\nShut\nx\n  y\n1\t2\n3\t4\nin shadow\n[hidden] [hidden] [x] [Yes]\nOne Again Top Out Act Nested Word',
  );
  expect(links).toEqual([
    { text: 'One', url: `${wp.url}?p=1` },
    { text: 'Word', url: `${wp.url}?s=nonce` },
  ]);

  const long = await read(Array.from({ length: 5000 }, (_, n) => `<p><a href="?p=${n}">Post number ${n}</a>`).join(''));
  expect([long.text.length, long.links.length, long.truncated]).toEqual([20_000, 150, true]);
});

test("elsewhere has this user's tools of other kinds of page", async ({ wp }) => {
  const elsewhere = async () =>
    Object.fromEntries((await wp.service('elsewhere')).map(({ name, pages }) => [name, pages]));
  const admin = [`${wp.url}wp-admin/`];
  await wp.start('editor', '/');
  expect(await elsewhere()).toEqual({ 'events__create-draft': admin, 'probe__admin-only': admin });
  expect((await wp.service('elsewhere')).find(({ name }) => name.startsWith('events'))).toMatchObject({
    title: 'Create an event draft',
    inputSchema: { required: ['title', 'date'] },
    annotations: { readOnlyHint: false },
  });
  await wp.start('editor', '/wp-admin/tools.php', { editor: '1' });
  expect(await elsewhere()).toMatchObject({
    'probe__front-only': [wp.url],
    editor_set_title: [`${admin}post-new.php`],
  });
  await wp.start('visitor', '/wp-login.php', { editor: '1' });
  expect(await elsewhere()).toEqual({ 'probe__for-visitors': [wp.url] });
});

test('a request cannot run another route or method than it shows', async ({ wp }) => {
  await wp.start('editor', '/');
  const route = '/wp-abilities/v1/abilities/probe/null/run';
  const posts = `${wp.url}wp-json/wp/v2/posts`;
  const typed = (type: string, body: string) => ({ url: posts, body, headers: { 'Content-Type': type } });
  const form = typed('application/x-www-form-urlencoded', `rest.route=${route}`);
  const spellings = [
    'rest_route',
    'rest.route',
    'rest+route',
    '+rest_route',
    'rest[route',
    'rest%5Froute',
    'rest_route%00x',
  ];
  const routes = [
    ...spellings.map((name) => ({ url: `${posts}?${name}=${route}` })),
    ...spellings.map((name) => ({ url: `${wp.url}?rest_route=/wp/v2/posts&${name}=${route}` })),
    { url: `${wp.url}index.php/wp-json/wp/v2/posts?rest_route=${route}` },
    form,
    { ...form, body: btoa(form.body), bodyEncoding: 'base64' },
    typed(
      'multipart/form-data; boundary=b',
      `--b\r\nContent-Disposition: form-data; name=rest_route\r\n\r\n${route}\r\n--b--`,
    ),
  ];
  const methods = [
    ...['_method', '.method', '+_method'].map((name) => ({ url: `${posts}/1?${name}=DELETE` })),
    ...['X-HTTP-Method-Override', 'x_http_method_override'].map((name) => ({
      url: `${posts}/1`,
      headers: { [name]: 'DELETE' },
    })),
  ];
  for (const [part, requests] of Object.entries({ route: routes, method: methods })) {
    for (const request of requests) {
      await expect(wp.service('request', { method: 'POST', ...request }), request.url).rejects.toThrow(
        `hides its real ${part}`,
      );
    }
  }
  expect(await wp.probe('runs')).toBe(0);
  const plain = { method: 'POST', url: `${wp.url}?rest_route=${route}&payment_method=card`, body: { rest_route: '/' } };
  expect(await wp.service('request', plain)).toMatchObject({ httpStatusCode: 200 });
  expect(await wp.probe('runs')).toBe(1);
});
