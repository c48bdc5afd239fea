import { withoutWebMcp } from '../support/browser.js';
import { BOTH, expect, failure, on, test } from './fixtures.js';
import type { Site } from './site.js';

const STALE = failure({ details: { code: 'stale_revision' } });
const FILTER = '.wp-block-search-blocks-content-filter';

on(BOTH, () => {
  test('two counters keep their own counts, by button and by tool', async ({ wp }) => {
    await wp.start('visitor', '/counters/');
    expect(await wp.names(/^counter/)).toEqual([
      'counter_1_add',
      'counter_1_state',
      'counter_2_add',
      'counter_2_state',
    ]);
    await wp.frame.getByRole('button', { name: 'Add one' }).first().click();
    expect(await wp.call('counter_1_add', { amount: 4 })).toEqual({ label: 'Apples', count: 5 });
    expect(await wp.call('counter_2_add', { amount: '4' })).toMatchObject(failure({ message: /must be an integer/ }));
    expect(await wp.call('counter_2_state')).toEqual({ label: 'Pears', count: 10 });
    await expect(wp.frame.locator('output')).toHaveText(['5', '10']);

    await wp.frame.locator('[data-counter="Apples"]').evaluate((counter) => counter.remove());
    await expect.poll(() => wp.names(/^counter/)).toEqual(['counter_2_add', 'counter_2_state']);
  });

  test('the search block submits only the revision that the agent has seen', async ({ wp }) => {
    await wp.start('visitor', '/find/');
    const box = wp.frame.getByRole('searchbox', { name: 'Search the site' });
    expect(await wp.call('search_1_submit', await wp.call('search_1_state'))).toMatchObject(
      failure({ message: /not ready/ }),
    );
    const prepared = await wp.call('search_1_prepare', { query: 'apple' });
    await expect(box).toHaveValue('apple');
    await box.fill('chutney');
    expect(await wp.call('search_1_submit', { revision: prepared.revision })).toMatchObject(STALE);

    const { revision } = await wp.call('search_1_state');
    expect(await wp.call('search_1_submit', { revision })).toEqual({ submitted: 'chutney' });
    await expect(wp.frame.locator('h1')).toContainText('chutney');
  });

  test('the content filter applies a prepared revision for a visitor, and shows the result', async ({ wp }) => {
    await wp.start('visitor', '/find/');
    expect(await wp.call('filter_1_prepare', { query: 'x', type: 'event' })).toMatchObject(
      failure({ message: /one of/ }),
    );
    expect(await wp.call('filter_1_state')).toMatchObject({ query: '', type: 'any' });
    const stale = await wp.call('filter_1_prepare', { query: 'orchard' });
    await wp.frame.getByLabel('Kind').selectOption('page');
    expect(await wp.call('filter_1_apply', { revision: stale.revision })).toMatchObject(STALE);

    const { revision } = await wp.call('filter_1_prepare', { type: 'post' });
    const found = await wp.call('filter_1_apply', { revision });
    const titles = found.items.map(({ title }) => title);
    expect(titles.toSorted()).toEqual(['Apple and pear chutney', 'Pruning apple trees']);
    await expect(wp.frame.locator(`${FILTER} li`)).toHaveText(titles);
    expect((await wp.call('filter_1_state')).items).toEqual(found.items);
  });
});

test('the content filter finds only published, unprotected content, even for an administrator', async ({ wp }) => {
  await wp.start('admin', '/find/');
  for (const body of [
    { status: 'publish', title: 'Quince & medlar' },
    { status: 'publish', title: 'Quince, protected', password: 'x' },
    { status: 'private', title: 'Quince, private' },
    { status: 'draft', title: 'Quince, draft' },
  ]) {
    expect((await wp.rest('wp/v2/posts', { method: 'POST', body })).status).toBe(201);
  }
  const { revision } = await wp.call('filter_1_prepare', { query: 'quince' });
  expect(await wp.call('filter_1_apply', { revision })).toMatchObject({
    total: 1,
    items: [{ title: 'Quince & medlar' }],
  });
});

for (const javaScriptEnabled of [true, false]) {
  test(`manual controls work with no WebMCP and JavaScript ${javaScriptEnabled ? 'on' : 'off'}`, async ({
    sites,
    playwright,
  }) => {
    const site = await sites.server({ path: '/blog/', permalinks: 'plain' });
    const browser = await playwright.chromium.launch(withoutWebMcp);
    try {
      const page = await browser.newPage({ javaScriptEnabled });
      const errors: Error[] = [];
      page.on('pageerror', (error) => errors.push(error));
      await page.goto(site.url);
      await page.getByRole('link', { name: 'Find' }).first().click();
      await page.waitForLoadState();
      let loads = 0;
      page.on('load', () => loads++);
      await page.getByLabel('Words').fill('dormant');
      await page.getByRole('button', { name: 'Filter' }).click();
      await expect(page.locator(`${FILTER} li`)).toHaveText(['Pruning apple trees']);
      await page.waitForLoadState();
      expect(loads).toBe(javaScriptEnabled ? 0 : 1);
      if (javaScriptEnabled) {
        expect(await page.evaluate(() => 'modelContext' in document)).toBe(false);
        await page.goto(await page.getByRole('link', { name: 'Counters' }).first().getAttribute('href'));
        await page.getByRole('button', { name: 'Add one' }).last().click();
        await expect(page.locator('output')).toHaveText(['0', '11']);
      }
      expect(errors).toEqual([]);
    } finally {
      await browser.close();
    }
  });
}

/** A page with two filters, and twelve posts about medlars, of which the oldest has no title. */
function addMedlars(site: Site): Promise<string> {
  return site.php(`$add = fn ($post) => wp_insert_post($post + ['post_status' => 'publish']);
    if (!get_page_by_path('two')) {
      foreach (range(1, 12) as $n) $add(['post_title' => $n > 1 ? "Tree $n" : '', 'post_content' => 'medlar', 'post_date' => "2020-01-$n"]);
      $add(['post_type' => 'page', 'post_title' => 'Two', 'post_content' => str_repeat('<!-- wp:search-blocks/content-filter /-->', 2)]);
    }
    return get_permalink(get_page_by_path('two'));`);
}

for (const javaScriptEnabled of [true, false]) {
  test(`two filters page, and keep their state on Back, with JavaScript ${javaScriptEnabled ? 'on' : 'off'}`, async ({
    sites,
    browser,
  }) => {
    const page = await browser.newPage({ javaScriptEnabled });
    await page.goto(await addMedlars(await sites.server({ path: '/blog/', permalinks: 'plain' })));
    const [first, second] = await page.locator(FILTER).all();
    const filter = async (block, words: string, status: string) => {
      await page.waitForLoadState();
      await block.getByLabel('Words').fill(words);
      await block.getByRole('button', { name: 'Filter' }).click();
      await expect(block.getByRole('status')).toHaveText(status);
    };
    const expectLastPage = async () => {
      await expect(first.locator('li')).toHaveText(['Tree 2', '(no title)']);
      await expect(first.getByLabel('Words')).toHaveValue('medlar');
      await expect(first.locator('.paging a:visible')).toHaveText(['Previous']);
    };
    await filter(first, 'medlar', 'Found: 12. Page 1 of 2.');
    await first.getByRole('link', { name: 'Next' }).click();
    await expectLastPage();
    await filter(second, 'dormant', 'Found: 1');
    await expectLastPage();

    await second.getByLabel('Words').fill('never sent');
    await second.getByRole('link', { name: 'Pruning apple trees' }).click();
    await expect(page.locator('h1')).toHaveText('Pruning apple trees');
    await page.goBack();
    await expectLastPage();
    await expect(second.getByLabel('Words')).toHaveValue('dormant');
    await expect(second.locator('li')).toHaveCount(1);
    await page.goBack();
    await expect(second.getByLabel('Words')).toHaveValue('');
    await expect(second.locator('li')).toHaveCount(10);
    await page.close();
  });
}

test('the content filter shows that it is busy, and a failure in words for a visitor', async ({ wp, page }) => {
  await wp.start('visitor', '/find/');
  const status = wp.frame.locator(FILTER).getByRole('status');
  const held = new Promise<any>((resolve) => page.route(/find-content/, resolve));
  await wp.frame.getByRole('button', { name: 'Filter' }).click();
  await expect(status).toHaveText('Searching…');
  await expect(wp.frame.locator(`${FILTER} ul`)).toHaveAttribute('aria-busy', 'true');
  await (await held).abort();
  await expect(status).toHaveText('The search did not finish. Please try again.');
  await expect(wp.frame.locator(`${FILTER} ul`)).toHaveAttribute('aria-busy', 'false');
  await expect(wp.frame.locator(`${FILTER} li`)).toHaveCount(0);
});

test('an event is found by its title as typed, and listed with its date', async ({ wp }) => {
  const title = "Tom & Jerry's &amp; <b>";
  await wp.start('editor', '/wp-admin/tools.php');
  await wp.call('events__create-draft', { title, date: '2027-09-18' });
  await wp.goto(`/wp-admin/edit.php?${new URLSearchParams({ post_type: 'event', s: `"Tom & Jerry's"` })}`);
  await expect(wp.frame.locator('#the-list .row-title')).toHaveText(/^Tom & Jerry.s &amp; <b>$/);
  await expect(wp.frame.locator('#the-list .column-event_date')).toHaveText('September 18, 2027');
});
