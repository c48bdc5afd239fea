// The editor tools. Each goes through the editor's own store, so a person sees the change and can undo it.

import { toolError } from '../failure.js';
import { registerTool } from '../kit/tools.js';
import { EDITOR_TOOLS } from './descriptors.js';
import { parseBlocks } from './markup.js';
import {
  checkRevision,
  contentRoot,
  findBlocks,
  flatten,
  idOf,
  isReady,
  outlineOf,
  revision,
  topBlocks,
} from './post.js';
import { saveDraft } from './save.js';
import { type Block, blockEditor, editor, until, wp } from './wordpress.js';

type Input = Record<string, unknown>;

const OUTLINE_BLOCKS = 300;
const RENDER_MS = 30;

const blockActions = () => wp.data.dispatch('core/block-editor');
const parentOf = ({ clientId }: Block) => blockEditor().getBlockRootClientId(clientId);
const indexOf = ({ clientId }: Block) => blockEditor().getBlockIndex(clientId);
const clientIds = (blocks: Block[]) => blocks.map(({ clientId }) => clientId);
const isInPost = ({ clientId }: Block) => blockEditor().getBlock(clientId) !== null;

const state = () => ({
  postId: editor().getCurrentPostId(),
  status: editor().getCurrentPostAttribute('status'),
  unsaved: editor().isEditedPostDirty(),
  revision: revision(),
});

function getOutline({ ids, offset = 0 }: Input) {
  if (ids !== undefined) {
    const blocks = findBlocks(ids).map((block) => ({ id: idOf(block), markup: wp.blocks.serialize([block]) }));
    return { ...state(), blocks };
  }
  if (typeof offset !== 'number' || !Number.isInteger(offset) || offset < 0)
    throw new TypeError('"offset" must be a whole number.');
  const all = [...flatten(topBlocks())];
  const end = offset + OUTLINE_BLOCKS;
  const title = editor().getEditedPostAttribute('title');
  const blocks = all.slice(offset, end).map(outlineOf);
  return {
    ...state(),
    type: editor().getCurrentPostType(),
    title,
    blocks,
    nextOffset: end < all.length ? end : undefined,
  };
}

function setTitle({ title }: Input): undefined {
  if (typeof title !== 'string') throw new TypeError('"title" must be a string.');
  // A title is HTML, and the editor would take the rest of "a < b" for a tag.
  wp.data.dispatch('core/editor').editPost({ title: title.replace(/\s*\n\s*/g, ' ').replaceAll('<', '&lt;') });
}

function insertBlocks({ markup, before, after, inside }: Input): Block[] {
  const places = [before, after, inside].filter((id) => id !== undefined);
  if (places.length > 1) throw new TypeError('Give only one of "before", "after" and "inside".');
  const [anchor] = places.length > 0 ? findBlocks(places) : [];
  if (anchor && inside !== undefined && !blockEditor().getBlockListSettings(anchor.clientId)) {
    throw toolError(`${anchor.name} holds no other blocks. Use "after".`, { code: 'invalid_block' });
  }
  const beside = inside === undefined ? anchor : undefined;
  const parent = beside ? parentOf(beside) : (anchor?.clientId ?? contentRoot() ?? '');
  const blocks = parseBlocks(markup, parent);
  blockActions().insertBlocks(blocks, beside && indexOf(beside) + Number(after !== undefined), parent, true, null);
  return blocks;
}

function replaceBlocks({ ids, markup }: Input): Block[] {
  const old = removable(ids).sort((one, other) => indexOf(one) - indexOf(other));
  const [first] = old as [Block];
  if (!old.every((block, at) => parentOf(block) === parentOf(first) && indexOf(block) === indexOf(first) + at)) {
    throw new TypeError('"ids" must be neighbours. Replace other blocks in calls of their own.');
  }
  const blocks = parseBlocks(markup, parentOf(first));
  blockActions().replaceBlocks(clientIds(old), blocks, 0, null);
  return blocks;
}

function removeBlocks({ ids }: Input): undefined {
  const blocks = removable(ids);
  blockActions().removeBlocks(clientIds(blocks), false);
  if (blocks.some(isInPost))
    throw toolError('The editor is asking the person to confirm that.', { code: 'locked', outcome: 'unknown' });
}

function removable(ids: unknown): Block[] {
  const blocks = findBlocks(ids);
  const locked = blocks.find((block) => !blockEditor().canRemoveBlock(block.clientId, parentOf(block)));
  if (locked)
    throw toolError(`The block ${idOf(locked)} is locked against removal. Nothing was changed.`, { code: 'locked' });
  return blocks;
}

function checkLock(): void {
  if (editor().isPostLocked())
    throw toolError('Someone else is editing this post. Nothing was changed.', { code: 'locked' });
}

/** `change` gives the blocks that it added, if any. */
const editing = (change: (input: Input) => Block[] | undefined) => async (input: Input) => {
  checkLock();
  checkRevision(input.revision);
  const added = change(input);
  if (added && !added.every(isInPost))
    throw toolError('The editor did not take the blocks.', { code: 'invalid_block' });
  // Blocks fill in attributes as they first render, and the revision must be the one after that. The wait is short,
  // so that it takes in as little as possible of what a person types.
  await new Promise((resolve) => setTimeout(resolve, RENDER_MS));
  return { revision: revision(), ids: added?.map(idOf) };
};

const ACTIONS: Record<keyof typeof EDITOR_TOOLS, (input: Input, signal: AbortSignal) => unknown> = {
  getOutline,
  setTitle: editing(setTitle),
  insertBlocks: editing(insertBlocks),
  replaceBlocks: editing(replaceBlocks),
  removeBlocks: editing(removeBlocks),
  async saveDraft(input, signal) {
    checkLock();
    await saveDraft(input.revision, signal);
    return state();
  },
};

for (const [key, descriptor] of Object.entries(EDITOR_TOOLS)) {
  const execute = async (input: Input, { signal }: { signal: AbortSignal }) => {
    // A misspelt "after" must not put blocks at the end.
    const stray = Object.keys(input).find((name) => !Object.hasOwn(descriptor.inputSchema.properties, name));
    if (stray !== undefined) throw new TypeError(`${descriptor.name} takes no ${JSON.stringify(stray)}.`);
    await until(isReady, signal);
    return ACTIONS[key as keyof typeof ACTIONS](input, signal);
  };
  registerTool({ ...descriptor, execute }).catch(reportError);
}
