import { BOTH, expect, on, test } from './fixtures.js';

const OF_THE_SITE = /^(?!playground_|probe__)/;

on(BOTH, () => {
  test("the front page's tools come and go, and wp-admin swaps them for one that saves a draft", async ({ wp }) => {
    await wp.start('admin', '/');
    await expect.poll(() => wp.names(OF_THE_SITE)).toEqual(['claim_coupon', 'list_headings', 'show_banner']);
    const impostor = (await wp.tools()).find(({ name }) => name === 'playground_execute_php');
    expect(impostor).toMatchObject({ status: 'dropped', reason: 'reserved_name' });

    await wp.call('show_banner', { text: '<b>Hello</b>' });
    await expect(wp.frame.locator('#demo-banner')).toHaveText('<b>Hello</b>');
    expect(await wp.call('claim_coupon')).toEqual({ banner: 'Your coupon is HOIST10.' });
    await expect.poll(() => wp.names(OF_THE_SITE)).toEqual(['list_headings', 'show_banner']);

    await wp.goto('/wp-admin/tools.php');
    expect(await wp.names(OF_THE_SITE)).toEqual(['events__create-draft', 'save_draft']);
    const { id } = await wp.call('save_draft', { title: 'From an agent' });
    expect((await wp.rest(`wp/v2/posts/${id}`)).json).toMatchObject({
      status: 'draft',
      title: { rendered: 'From an agent' },
    });

    await wp.goto('/wp-json/');
    expect(await wp.names(/^(?!playground_)/)).toEqual([]);
  });

  test('the block editor has each tool once, and they run', async ({ wp }) => {
    await wp.start('admin', '/wp-admin/post-new.php');
    await expect(wp.frame.frameLocator('[name="editor-canvas"]').getByLabel('Add title')).toBeAttached({
      timeout: 45_000,
    });
    expect((await wp.tools()).filter(({ status }) => status !== 'mirrored')).toEqual([]);
    expect(await wp.names(OF_THE_SITE)).toEqual(['events__create-draft', 'save_draft']);
    expect(await wp.call('probe__write')).toMatchObject({ user: 'admin' });
  });

  test("a tool in the Customizer's preview runs, and no tool is offered twice", async ({ wp }) => {
    await wp.start('admin', '/wp-admin/customize.php');
    const fromBoth = ['probe__admin-only', 'probe__front-only', 'probe__write', 'show_banner'];
    await expect.poll(() => wp.names(/admin-only|front-only|write|banner/), { timeout: 45_000 }).toEqual(fromBoth);
    const dropped = (await wp.tools()).filter(({ status }) => status !== 'mirrored');
    expect(dropped.map(({ name }) => name)).toEqual(['playground_execute_php']);

    await wp.call('show_banner', { text: 'In the preview' });
    await expect(wp.frame.frameLocator('#customize-preview iframe').locator('#demo-banner')).toHaveText(
      'In the preview',
    );
    expect(await wp.call('probe__front-only')).toMatchObject({ user: 'admin' });
  });

  test("logging in through the frame's form brings the user's tools, and logging out takes them", async ({ wp }) => {
    await wp.start('visitor', '/wp-login.php');
    await wp.logInByForm('editor');
    await expect.poll(() => wp.names(/^events/), { timeout: 30_000 }).toEqual(['events__create-draft']);

    const logOut = await wp.frame.locator('#wp-admin-bar-logout a').getAttribute('href');
    await wp.goto(`/${logOut.slice(wp.url.length)}`);
    expect(await wp.names(/__/)).toEqual([]);
    await wp.goto('/');
    expect(await wp.names(/__/)).toEqual(['probe__for-visitors']);
  });
});

for (const [path, tool] of [
  ['/', 'early'],
  ['/wp-login.php', 'earlywp-login.php'],
  ['/wp-admin/tools.php', 'earlytools.php'],
  ['/wp-admin/customize.php', 'earlycustomize.php'],
]) {
  test(`the guest comes before the earliest plugin script, and after the doctype, on ${path}`, async ({ wp }) => {
    await wp.start('admin', path, { early: '1' });
    expect(await wp.call(tool)).toBe('CSS1Compat');
    await expect(wp.frame.locator('head > script#toolhoist-guest')).toHaveCount(1);
  });
}
