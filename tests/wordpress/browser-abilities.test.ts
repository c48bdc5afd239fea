import { BOTH, expect, failure, on, test } from './fixtures.js';

on(BOTH, () => {
  test("the browser's Abilities become tools by the server's opt-in, and follow their store", async ({ wp }) => {
    await wp.start('editor', '/wp-admin/tools.php', { browser: '1' });
    expect(await wp.names(/^page/)).toEqual(['page__closed', 'page__zoom__in']);
    expect((await wp.tools()).find(({ name }) => name === 'page__zoom__in')).toMatchObject({
      inputSchema: { properties: { n: { type: 'number', exclusiveMinimum: 0 } } },
      annotations: { readOnlyHint: true, consequentialHint: false },
    });
    expect(await wp.call('page__zoom__in', { n: 2 })).toEqual({ input: { n: 2 } });
    expect(await wp.call('page__zoom__in', { n: 0 })).toMatchObject(
      failure({ details: { code: 'ability_invalid_input' } }),
    );
    expect(await wp.call('page__closed')).toMatchObject(failure({ details: { code: 'ability_permission_denied' } }));

    // By now core has copied the server's Abilities into the same store.
    await wp.frame.evaluate(async () => {
      const { add, unregisterAbility, ready } = window.browserAbilities;
      await ready;
      unregisterAbility('probe/write');
      add('probe/write', true);
      add('page/late', true);
      unregisterAbility('page/closed');
    });
    await expect.poll(() => wp.names(/^page|write/)).toEqual(['page__late', 'page__zoom__in', 'probe__write']);
    expect(await wp.call('probe__write')).toMatchObject({ user: 'editor' });
    expect((await wp.tools()).filter(({ status }) => status === 'dropped')).toEqual([]);
  });
});

test('they follow the user, and an administrator hears of a faulty opt-in', async ({ wp, page }) => {
  const warnings: string[] = [];
  page.on('console', (message) => message.text().includes('page/misspelt') && warnings.push(message.text()));
  await wp.start('admin', '/wp-admin/tools.php', { browser: '1', none: '1' });
  expect(await wp.names(/^page/)).toEqual(['page__closed', 'page__options', 'page__zoom__in']);
  expect(warnings).toEqual([expect.stringContaining('Rename it to capability')]);
  await wp.probe('set', { user: 'visitor' });
  await wp.frame.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await expect.poll(() => wp.names(/^page/)).toEqual([]);
});
