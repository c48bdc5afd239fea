import { snippet, withoutTypes } from '../support/snippets.js';
import { expect, failure, test } from './fixtures.js';
import type { Embedded } from './host.js';

const paragraph = (text: string) => `<!-- wp:paragraph --><p>${text}</p><!-- /wp:paragraph -->`;
const LIST =
  '<!-- wp:list --><ul class="wp-block-list"><!-- wp:list-item --><li>Pears</li><!-- /wp:list-item --></ul><!-- /wp:list -->';
const refused = (code: string, message = /./) => failure({ outcome: 'failed', message, details: { code } });

async function openEditor(wp: Embedded, path: string) {
  await wp.start('editor', `/wp-admin/${path}`, { editor: '1' });
  const outline = await wp.call('editor_get_outline');
  await wp.frame.evaluate(() => {
    const { set } = window.wp.data.dispatch('core/preferences');
    set('core/edit-post', 'welcomeGuide', false);
    set('core', 'enableChoosePatternModal', false);
  });
  return outline;
}
const canvasOf = (wp: Embedded) => wp.frame.frameLocator('[name="editor-canvas"]');
const texts = async (wp: Embedded) => (await wp.call('editor_get_outline')).blocks.map(({ text }) => text);

test('an agent writes a post that a person sees, edits and undoes, and saves it as a draft', async ({ wp }) => {
  expect(await openEditor(wp, 'post-new.php')).toMatchObject({
    status: 'auto-draft',
    title: '',
    blocks: [],
    unsaved: false,
  });
  expect(await wp.call('editor_save_draft')).toMatchObject(refused('empty_post'));
  let { revision } = await wp.call('editor_set_title', { title: 'Tom & Jerry <3 pears' });
  expect(await wp.call('editor_insert_blocks', { markup: LIST })).toMatchObject(refused('stale_revision', /is needed/));
  const edit = async (tool: string, input: object) => {
    const result = await wp.call(`editor_${tool}`, { ...input, revision });
    expect(result).not.toHaveProperty('error');
    revision = result.revision;
    return result.ids;
  };
  const heading = '<!-- wp:heading --><h2 class="wp-block-heading">Fruit</h2><!-- /wp:heading -->';
  const [one, list] = await edit('insert_blocks', { markup: `${paragraph('One')}\n\n${LIST}` });
  await edit('insert_blocks', { markup: heading, before: one });
  const [two] = await edit('insert_blocks', { markup: paragraph('Two'), after: one });
  await edit('insert_blocks', { markup: '<!-- wp:list-item --><li>Figs</li><!-- /wp:list-item -->', inside: list });
  const [both] = await edit('replace_blocks', { ids: [two, one], markup: paragraph('<em>Both</em>') });
  expect(await texts(wp)).toEqual(['Fruit', 'Both', undefined, 'Pears', 'Figs']);
  expect((await wp.call('editor_get_outline', { ids: [both] })).blocks[0].markup).toContain('<p><em>Both</em></p>');
  await expect(canvasOf(wp).getByLabel('Add title')).toHaveText('Tom & Jerry <3 pears');
  await expect(canvasOf(wp).locator('li')).toHaveText(['Pears', 'Figs']);

  await edit('remove_blocks', { ids: [list] });
  expect(await texts(wp)).toEqual(['Fruit', 'Both']);
  const undo = () => wp.frame.getByRole('button', { name: 'Undo' }).click();
  await undo();
  expect(await texts(wp)).toEqual(['Fruit', 'Both', undefined, 'Pears', 'Figs']);
  await undo();
  expect(await texts(wp)).toEqual(['Fruit', 'One', 'Two', undefined, 'Pears', 'Figs']);

  ({ revision } = await wp.call('editor_get_outline'));
  await canvasOf(wp).getByText('Two').click();
  await wp.page.keyboard.type(', by hand');
  for (const [tool, input] of [
    ['remove_blocks', { ids: [two] }],
    ['save_draft', {}],
  ] as const) {
    expect(await wp.call(`editor_${tool}`, { ...input, revision })).toMatchObject(refused('stale_revision'));
  }
  ({ revision } = await wp.call('editor_get_outline'));
  const saved = await wp.call('editor_save_draft', { revision });
  expect(saved).toMatchObject({ status: 'draft', unsaved: false });
  expect((await wp.rest(`wp/v2/posts/${saved.postId}?context=edit`)).json).toMatchObject({
    status: 'draft',
    content: { raw: expect.stringMatching(/Fruit.*One.*Two, by hand.*Figs/s) },
  });

  // The person picks a status that the next save would apply.
  await wp.frame.evaluate(() => window.wp.data.dispatch('core/editor').editPost({ status: 'publish' }));
  ({ revision } = await wp.call('editor_get_outline'));
  expect(await wp.call('editor_save_draft', { revision })).toMatchObject(refused('not_a_draft'));
  expect((await wp.rest(`wp/v2/posts/${saved.postId}`)).json.status).toBe('draft');
});

test('in a published page with its template shown, bad edits are refused, and good ones stay unsaved', async ({
  wp,
}) => {
  await wp.start('editor', '/');
  const locked = '<!-- wp:paragraph {"lock":{"remove":true}} --><p>Fixed</p><!-- /wp:paragraph -->';
  const body = { title: 'Live', status: 'publish', content: paragraph('First') + locked + paragraph('Last') };
  const { id } = (await wp.rest('wp/v2/pages', { method: 'POST', body })).json;
  const opened = await openEditor(wp, `post.php?post=${id}&action=edit`);
  expect(opened.blocks.map(({ text }) => text)).toEqual(['First', 'Fixed', 'Last']);
  await wp.frame.evaluate(() => window.wp.data.dispatch('core/editor').setRenderingMode('template-locked'));
  await expect(canvasOf(wp).locator('.wp-block-site-title').first()).toBeVisible();
  await expect(canvasOf(wp).getByText('Fixed')).toBeVisible();
  const { blocks, revision } = await wp.call('editor_get_outline');
  const [first, fixed, last] = blocks.map(({ id }) => id);
  expect(blocks).toHaveLength(3);

  for (const [markup, reason] of [
    ['<p>Bare</p>', /outside any block: <p>Bare/],
    ['<!-- wp:a '.repeat(90_000), /outside any block/],
    [paragraph('One</p><p>Two'), /is one <p> of inline content/],
    ['<!-- wp:shop/cart /-->', /no block named shop\/cart/],
    [
      '<!-- wp:heading {"level":3} --><h2>Two</h2><!-- /wp:heading -->',
      /must be <h3 class="wp-block-heading">Two<\/h3>/,
    ],
    ['<!-- wp:heading {level:3} --><h2>Two</h2><!-- /wp:heading -->', /must be a JSON object/],
    ['<!-- wp:paragraph --><p>Open</p>', /\/wp:paragraph --> is missing/],
    ['<!-- wp:list-item --><li>Alone</li><!-- /wp:list-item -->', /belongs in core\/list/],
    [`<!-- wp:list --><ul class="wp-block-list">${paragraph('In')}</ul><!-- /wp:list -->`, /not allow core\/paragraph/],
  ] as const) {
    const result = await wp.call('editor_insert_blocks', { markup: paragraph('Sound') + markup, revision });
    expect(result, markup.slice(0, 80)).toMatchObject(refused('invalid_block', reason));
  }
  const markup = paragraph('New');
  for (const [tool, input, message] of [
    ['remove_blocks', { ids: [first, fixed] }, /locked against removal/],
    ['remove_blocks', { ids: ['b999'] }, /no block "b999"/],
    ['replace_blocks', { ids: [first, last], markup }, /must be neighbours/],
    ['insert_blocks', { markup, inside: first }, /holds no other blocks/],
    ['insert_blocks', { markup, afer: first }, /takes no "afer"/],
    ['set_title', { title: 7 }, /must be a string/],
  ] as const) {
    expect(await wp.call(`editor_${tool}`, { ...input, revision })).toMatchObject(failure({ message }));
  }
  expect(await wp.call('editor_get_outline')).toMatchObject({ revision, unsaved: false });

  const inserted = await wp.call('editor_insert_blocks', { markup, revision });
  expect(await texts(wp)).toEqual(['First', 'Fixed', 'Last', 'New']);
  expect(await wp.call('editor_save_draft', { revision: inserted.revision })).toMatchObject(refused('not_a_draft'));
  expect((await wp.rest(`wp/v2/pages/${id}`)).json.content.rendered).not.toContain('New');
});

test("the manual's three calls write a draft, in the browser", async ({ sites }) => {
  const wp = await sites.sandbox();
  await wp.start('editor', '/wp-admin/post-new.php', { editor: '1' });
  await wp.page.evaluate(
    `toolhoist.then(async ({ proxy }) => { ${withoutTypes(snippet('docs/editor-tools.md', 'editor_set_title'))} })`,
  );
  const { json } = await wp.rest('wp/v2/posts?status=draft&search=Storing');
  expect(json).toMatchObject([{ title: { rendered: 'Storing pears' }, content: { rendered: /Pick them firm/ } }]);
});
