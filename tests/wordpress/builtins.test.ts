import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BOTH, expect, failure, on, test } from './fixtures.js';
import { Embedded } from './host.js';

const redirect = (to: string, status = 302) =>
  `/?${new URLSearchParams({ probe: 'redirect', to, status: `${status}` })}`;

// The site in the browser lives under /scope:x/.
on([...BOTH, 'in a subfolder with plain permalinks'], () => {
  test('playground_navigate gives the settled page and its tools, even from a page with no guest', async ({ wp }) => {
    await wp.start('editor', '/');
    const arrived = await wp.call('playground_navigate', { path: '/wp-admin/tools.php?x=1' });
    expect(arrived.url).toBe('/wp-admin/tools.php?x=1');
    expect(arrived.tools).toEqual(expect.arrayContaining(['events__create-draft', 'save_draft']));
    expect(arrived.tools).not.toContain('show_banner');
    expect(await wp.call('playground_get_current_url')).toEqual({ url: '/wp-admin/tools.php?x=1' });

    await wp.goto('/?rest_route=/wp/v2/types');
    const unavailable = failure({ code: 'unavailable', outcome: 'not_run' });
    expect(await wp.call('playground_get_current_url')).toMatchObject(unavailable);
    expect(await wp.call('playground_request', { url: '/' })).toMatchObject(unavailable);
    const back = await wp.call('playground_navigate', { path: redirect(`${wp.url}?s=pears`) });
    expect(back).toMatchObject({ url: '/?s=pears', tools: expect.arrayContaining(['show_banner']) });
    expect(wp.frame.url()).toBe(`${wp.url}?s=pears`);
  });

  test('playground_request creates, updates and deletes through REST as the user', async ({ wp }) => {
    await wp.start('editor', '/');
    const created = await wp.rest('wp/v2/posts', { method: 'post', body: { title: 'One' } });
    expect(created).toMatchObject({ status: 201, json: { status: 'draft' } });
    const post = `wp/v2/posts/${created.json.id}`;
    expect((await wp.rest(post, { method: 'PUT', body: '{"title":"Two"}' })).json.title.raw).toBe('Two');
    expect(await wp.call('playground_request', { url: `/?rest_route=/${post}&_fields=title` })).toEqual({
      text: '{"title":{"rendered":"Two"}}',
      httpStatusCode: 200,
      headers: expect.objectContaining({ 'content-type': ['application/json; charset=UTF-8'] }),
    });
    expect((await wp.rest(`${post}?force=true`, { method: 'DELETE' })).json.deleted).toBe(true);
    expect((await wp.rest(post)).status).toBe(404);
  });

  test('redirects within the site are followed, as a browser would', async ({ wp }) => {
    await wp.start('editor', '/');
    const post = async (status: number) => {
      const url = redirect(`${wp.url}?probe=echo`, status);
      return JSON.parse((await wp.call('playground_request', { url, method: 'POST', body: 'a=1' })).text);
    };
    expect(await post(307)).toEqual({ method: 'POST', nonce: false, form: { a: '1' }, body: 'a=1' });
    expect(await post(302)).toEqual({ method: 'GET', nonce: false, form: {}, body: '' });
    const intoRest = await wp.call('playground_request', { url: redirect(`${wp.url}?rest_route=/wp/v2/users/me`) });
    expect(JSON.parse(intoRest.text).slug).toBe('editor');
  });

  test('no built-in leaves the site', async ({ wp, host }) => {
    await wp.start('editor', '/');
    const outside = [`${host.origin}/`, `//${new URL(host.origin).host}/`];
    if (new URL(wp.url).pathname !== '/') outside.push(`${wp.url}../`, `${wp.url}%2e%2e/`, `${wp.url.slice(0, -1)}x/`);
    for (const url of outside) {
      expect(await wp.call('playground_request', { url }), url).toMatchObject(failure({ outcome: 'not_run' }));
      expect(await wp.call('playground_navigate', { path: url }), url).toMatchObject(failure({ outcome: 'not_run' }));
      expect(await wp.call('playground_request', { url: redirect(url) }), url).toMatchObject({ isError: true });
    }
    expect(wp.frame.url()).toBe(wp.url);
  });
});

test('a redirect carries neither the nonce nor a write to a neighbour of the site', async ({ sites, host, page }) => {
  const site = await sites.server({ path: '/blog/', permalinks: 'plain' });
  const neighbour = new URL('/neighbour/', site.url).href;
  await mkdir(join(site.root, 'neighbour'), { recursive: true });
  const arrivals = join(site.root, 'neighbour/arrivals');
  await writeFile(arrivals, '');
  const record = "<?php file_put_contents('arrivals', $_SERVER['REQUEST_METHOD'], FILE_APPEND) ?>Not for agents";
  await writeFile(join(site.root, 'neighbour/index.php'), record);
  // Stands for a rule in the web server: WordPress never sees the request.
  await writeFile(join(site.root, 'blog/moved.php'), `<?php header('Location: ${neighbour}', true, 307);`);
  const wp = await Embedded.open(page, host.origin, site.url);
  await wp.start('editor', '/');

  for (const request of [
    { url: redirect(neighbour) },
    { url: redirect(neighbour, 307), method: 'POST', body: 'a=1' },
    { url: `${redirect(neighbour, 308)}&rest_route=/` },
    { url: '/moved.php', method: 'POST', body: 'a=1' },
    { url: '/moved.php?rest_route=/' },
    { url: '/moved.php', headers: { Authorization: 'Basic eDp5' } },
  ]) {
    expect(await wp.call('playground_request', request), request.url).toMatchObject({ isError: true });
  }
  expect(await readFile(arrivals, 'utf8')).toBe('');

  const bareRead = await wp.call('playground_request', { url: '/moved.php' });
  expect(await readFile(arrivals, 'utf8')).toBe('GET');
  expect(bareRead.isError).toBe(true);
  expect(JSON.stringify(bareRead)).not.toContain('Not for agents');

  // As another WordPress on this origin would, the neighbour answers.
  const guest = await readFile(new URL('../../dist/guest.js', import.meta.url), 'utf8');
  await writeFile(join(site.root, 'neighbour/guest.html'), `<script data-hosts="${host.origin}">${guest}</script>`);
  const path = redirect(`${neighbour}guest.html`);
  expect(await wp.call('playground_navigate', { path })).toMatchObject({ isError: true });
  expect(await wp.call('playground_get_current_url')).toMatchObject({ isError: true });
});

test('playground_request names what is wrong with its input', async ({ wp }) => {
  await wp.start('editor', '/');
  for (const [request, message] of [
    [{ method: 'FETCH' }, /"method" must be one of/],
    [{ method: 7 }, /"method" must be one of/],
    [{ headers: 'Accept: */*' }, /"headers" must be an object/],
    [{ headers: { 'bad name': 'x' } }, /"headers" .* "bad name"/],
    [{ body: 'a=1' }, /GET request has no body/],
    [{ method: 'POST', body: 7 }, /"body" must be a string or an object/],
    [{ method: 'POST', body: { a: 1 }, headers: { 'content-type': 'text/csv' } }, /as a string/],
    [{ url: '/?probe=redirect' }, /redirected more than 10 times/],
  ] as const) {
    expect(await wp.call('playground_request', { url: '/', ...request })).toMatchObject(failure({ message }));
  }
});

test('playground_request refreshes its own nonce, keeps it from the agent, and leaves a given one alone', async ({
  wp,
}) => {
  await wp.start('editor', '/');
  await wp.probe('set', { epoch: '2' });
  const me = await wp.call('playground_request', { url: '/wp-json/wp/v2/users/me' });
  expect(me.httpStatusCode).toBe(200);
  expect(me.headers).not.toHaveProperty('x-wp-nonce');
  const withOwn = await wp.rest('wp/v2/users/me', { headers: { 'x-wp-nonce': 'mine' } });
  expect(withOwn.json.code).toBe('rest_cookie_invalid_nonce');
});

test('logging in through playground_request changes the tools and the user of later requests', async ({ wp }) => {
  await wp.start('visitor', '/');
  await wp.call('playground_request', { url: '/wp-login.php', method: 'POST', body: 'log=editor&pwd=password' });
  expect((await wp.rest('wp/v2/users/me')).json.slug).toBe('editor');
  await expect.poll(() => wp.names(/for-/)).toEqual(['probe__for-editors', 'probe__for-visitors']);
});

test('all three ask authorize', async ({ sites, host, page }) => {
  const { url } = await sites.server();
  await page.goto(host.origin);
  const asked = await page.evaluate(async (siteUrl) => {
    const iframe = document.body.appendChild(Object.assign(document.createElement('iframe'), { src: siteUrl }));
    const asked = [];
    const authorize = ({ tool }) => asked.push(tool.name) && false;
    const proxy = await (await import('/dist/toolhoist.js')).attach(iframe, {
      builtins: { siteUrl },
      authorize,
    });
    await proxy.settled();
    for (const name of ['navigate', 'get_current_url', 'request']) {
      asked.push((await proxy.call(`playground_${name}`, { path: '/', url: '/' })).error?.code);
    }
    return asked.join(' ');
  }, url);
  expect(asked).toBe('playground_navigate denied playground_get_current_url denied playground_request denied');
});

test('an agent recovers from a wrong address, finds a tool of wp-admin, runs it, and sends bytes', async ({ wp }) => {
  await wp.start('editor', '/');
  expect(await wp.call('playground_navigate', { path: '/wp-admin/admin.php?page=missing' })).toMatchObject({
    status: 403,
  });
  expect((await wp.call('playground_read_page')).text).toContain('not allowed to access this page');

  const { elsewhere } = await wp.call('playground_list_site_tools', { query: 'event' });
  expect(elsewhere).toMatchObject([{ name: 'events__create-draft', pages: ['/wp-admin/'] }]);
  const call = {
    tool: elsewhere[0].name,
    page: elsewhere[0].pages[0],
    arguments: { title: 'Found', date: '2027-09-18' },
  };
  expect(await wp.call('playground_call_site_tool', call)).toMatchObject({ status: 'draft' });

  const bytes = { url: '/?probe=bytes&type=application/zip', method: 'POST', body: 'AP+A', bodyEncoding: 'base64' };
  expect(await wp.call('playground_request', bytes)).toMatchObject({ base64: 'AP+A' });
});
