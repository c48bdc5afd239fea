import { expect, test } from '@playwright/test';
import { type Site, startWordPress } from '../wordpress/site.js';
import { ADMIN, file, report, scenario } from './command.js';

test.describe.configure({ timeout: 180_000 });

test.describe('WordPress in a subfolder, with nothing of ours installed', () => {
  let site: Site;
  test.beforeAll(async () => {
    site = await startWordPress({ toolhoist: false, path: '/blog/', permalinks: 'plain' });
  });
  test.afterAll(() => site.close());

  test('is toured as a visitor and logged in', async () => {
    const result = await report(['--url', site.url], ADMIN);
    const pages = result.pages.map(({ name, tools }) => `${name}: ${tools.show_banner} ${tools.save_draft}`);
    const front = ['Front', 'Post', 'Search'].map((name) => `${name}: mirrored undefined`);
    const admin = ['Dashboard', 'Editor'].map((name) => `${name}: undefined mirrored`);
    const added = ['event editor', 'event list'].map((name) => `${name}: undefined mirrored`);
    expect(pages, result.text).toEqual([...front, 'Login: undefined undefined', ...front, ...admin, ...added]);
    expect(result.pages.at(-1)).toMatchObject({ user: 'admin', role: 'administrator' });
    expect(result.found).toEqual([
      'reserved_name playground_execute_php',
      'late_registration list_headings',
      'front_end_only claim_coupon,list_headings,show_banner',
    ]);
    expect(result).toMatchObject({ code: 1, siteUrl: site.url, nativeWebmcp: true });
  });

  test('cannot be checked with a wrong password, which is not repeated', async () => {
    const result = await report(['--url', site.url], { ...ADMIN, TOOLHOIST_PASSWORD: 'open sesame' });
    expect(result).toMatchObject({ code: 2, error: expect.stringContaining('WordPress refused the login') });
    expect(result.everything).not.toContain('sesame');
  });
});

test('WordPress with the plugin takes a saved login, keeps it valid, and its secrets out of the report', async ({
  context,
}) => {
  const site = await startWordPress({ allowedHosts: ['https://host.example'] });
  try {
    await context.request.post(`${site.url}wp-login.php`, { form: { log: 'admin', pwd: 'password' }, maxRedirects: 0 });
    const state = await context.storageState();
    const nonce = async () =>
      (await context.request.get(`${site.url}wp-admin/admin-ajax.php?action=rest-nonce`)).text();
    const steps = scenario(
      { login: true },
      { goto: '/wp-admin/edit.php?post_type=event' },
      { call: 'events__create-draft', input: { title: 'Fair', date: '2030-09-21' }, result: { status: 'draft' } },
      { login: false },
      { expect: { absent: ['*'] } },
      { login: true },
      {
        call: 'playground_request',
        input: { url: '/wp-admin/admin-ajax.php?action=rest-nonce' },
        result: { text: '' },
      },
    );
    const result = await report([steps, '--url', site.url, '--storage-state', file('login.json', state)]);
    expect(result.failures, result.text).toEqual(['result.text should be "", but is "[hidden]".']);
    expect(result.found).toEqual([]);
    expect(await site.php("return count(get_posts(['post_type' => 'event', 'post_status' => 'draft']));")).toBe(1);
    expect(await nonce()).toMatch(/^[0-9a-f]{10}$/);
    const secrets = state.cookies.filter(({ name }) => name.includes('logged_in')).map(({ value }) => value);
    for (const secret of [await nonce(), ...secrets]) expect(result.everything).not.toContain(secret);

    await site.php('WP_Session_Tokens::destroy_all_for_all_users();');
    const expired = await report([steps, '--url', site.url, '--storage-state', 'login.json']);
    expect(expired).toMatchObject({ code: 2, error: expect.stringContaining('it has expired') });
  } finally {
    await site.close();
  }
});
