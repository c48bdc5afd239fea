import { expect, test } from 'toolhoist/playwright';

type Books = { books: { id: number; available: boolean }[] };

test('a reader borrows a book, and the librarian sees the loan', async ({ site }) => {
  await expect(site).toHaveTools(['library__find-books']);
  const { books } = await site.call<Books>('library__find-books', { words: 'Austen' });
  expect(books).toMatchObject([{ title: 'Persuasion', available: true }]);

  await site.login('subscriber');
  const loan = { id: books[0]?.id };
  await site.call('library__borrow-book', loan);
  await expect(site.call('library__borrow-book', loan)).rejects.toMatchObject({ details: { code: 'library_on_loan' } });

  await site.login('librarian', '/wp-admin/edit.php?post_type=book&page=library-loans');
  await expect(site.frame.getByText('Persuasion, lent to subscriber')).toBeVisible();
});

test("only a book's editor can set its author", async ({ site }) => {
  await site.login('librarian', '/wp-admin/');
  await expect(site).not.toHaveTool('library_set_author');

  const [book] = (await site.request('/wp-json/wp/v2/book?slug=middlemarch')).json<Books['books']>();
  await site.goto(`/wp-admin/post.php?post=${book?.id}&action=edit`);
  await expect(site.frame.getByText('George Eliot')).toBeVisible({ timeout: 20_000 });
  expect(await site.call('library_set_author', { author: 'Mary Ann Evans' })).toEqual({ author: 'Mary Ann Evans' });
  await expect(site.frame.getByText('Mary Ann Evans')).toBeVisible();
});
