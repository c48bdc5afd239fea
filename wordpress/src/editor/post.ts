// The open post as agents see it: short ids for its blocks, and a revision that changes when anyone edits it.

import { toolError } from '../failure.js';
import { type Block, blockEditor, editor, wp } from './wordpress.js';

const EXCERPT_LENGTH = 80;

/** So that a revision of another page, or of this one before a reload, is never taken for a current one. */
const opening = Math.random().toString(36).slice(2, 6);
let changes = 0;
let lastSeen = '';
/** The editor's own ids are UUIDs, which would be most of an outline. */
const shortIds = new Map<string, string>();

/** The block that holds the post's content: none, unless the editor shows the template around it. */
export function contentRoot(): string | undefined {
  if (editor().getRenderingMode() === 'post-only') return '';
  const isInQuery = (id: string) => blockEditor().getBlockParentsByBlockName(id, 'core/query').length > 0;
  return blockEditor()
    .getBlocksByName('core/post-content')
    .find((id) => !isInQuery(id));
}

export function isReady(): boolean {
  return Boolean(
    editor().getCurrentPostId() && blockEditor().getSettings().__internalIsInitialized && editor().getRenderingMode(),
  );
}

export function topBlocks(): Block[] {
  const root = contentRoot();
  if (root !== undefined) return blockEditor().getBlocks(root);
  throw toolError(
    'The editor shows a template with no content block. Turn off “Show template”, or try again once it has loaded.',
    { code: 'no_content' },
  );
}

export function revision(): string {
  const seen = JSON.stringify([
    editor().getCurrentPostId(),
    editor().getEditedPostAttribute('title'),
    wp.blocks.serialize(topBlocks()),
  ]);
  if (seen !== lastSeen) changes++;
  lastSeen = seen;
  return `${opening}-${changes}`;
}

export function checkRevision(given: unknown): void {
  if (given === undefined ? !editor().isEditedPostDirty() : given === revision()) return;
  const cause =
    given === undefined
      ? 'The post has unsaved changes, so "revision" is needed.'
      : 'The post has changed since that revision.';
  throw toolError(`${cause} Nothing was done. Call editor_get_outline, and use its revision.`, {
    code: 'stale_revision',
  });
}

export function* flatten(blocks: Block[], parent?: Block): Generator<{ block: Block; parent?: Block }> {
  for (const block of blocks) {
    yield { block, parent };
    yield* flatten(block.innerBlocks, block);
  }
}

export function idOf({ clientId }: Block): string {
  if (!shortIds.has(clientId)) shortIds.set(clientId, `b${shortIds.size + 1}`);
  return shortIds.get(clientId) as string;
}

export function findBlocks(ids: unknown): Block[] {
  if (!Array.isArray(ids) || ids.length === 0)
    throw new TypeError('"ids" must be a list of block ids from editor_get_outline.');
  const known = new Map<unknown, Block>([...flatten(topBlocks())].map(({ block }) => [idOf(block), block]));
  return [...new Set(ids)].map((id) => {
    const block = known.get(id);
    if (block) return block;
    throw toolError(`The post has no block ${JSON.stringify(id)}. Call editor_get_outline for its ids.`, {
      code: 'unknown_block',
    });
  });
}

export function outlineOf({ block, parent }: { block: Block; parent?: Block }) {
  // A template's content is inert: it loads nothing and runs nothing.
  const template = document.createElement('template');
  template.innerHTML = wp.blocks.serialize([{ ...block, innerBlocks: [] }]);
  const text = template.content.textContent.trim().replace(/\s+/g, ' ');
  return {
    id: idOf(block),
    name: block.name,
    parent: parent && idOf(parent),
    text: text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH).toWellFormed()}…` : text || undefined,
  };
}
