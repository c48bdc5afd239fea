// Turns an agent's markup into blocks, or says why the editor would not keep it as written.

import { toolError } from '../failure.js';
import { flatten } from './post.js';
import { type Block, blockEditor, wp } from './wordpress.js';

const MAX_MARKUP = 1_000_000;
const QUOTED_LENGTH = 400;
/** It stops at the next comment, so that many unclosed ones are not each read to the end. */
const DELIMITER = /<!--\s+(\/?)wp:([\w/-]+)\s((?:(?!<!--).)*?)(\/?)-->/gs;
const BLOCK_LEVEL = /<(p|h[1-6]|ul|ol|div|table|blockquote|figure|pre|hr)[\s/>]/i;

const invalid = (reason: string) => toolError(`${reason} Nothing was changed.`, { code: 'invalid_block' });
const quote = (html = '') => html.trim().slice(0, QUOTED_LENGTH);

/** `parent` is the editor's id of the block that they are to go in. */
export function parseBlocks(markup: unknown, parent: string): Block[] {
  if (typeof markup !== 'string' || !markup.trim()) throw new TypeError('"markup" must be a string of blocks.');
  if (markup.length > MAX_MARKUP)
    throw new TypeError(`"markup" may have ${MAX_MARKUP} characters. Insert it in parts.`);
  checkDelimiters(markup);
  const blocks = wp.blocks.parse(markup, { __unstableSkipMigrationLogs: true });
  for (const { block, parent: outer } of flatten(blocks)) {
    if (block.name === 'core/missing') throw invalid(`This site has no block named ${block.attributes.originalName}.`);
    if (!block.isValid) {
      const expected = wp.blocks.getSaveContent(block.name, block.attributes);
      throw invalid(
        `With those attributes, the HTML of ${block.name} must be ${quote(expected) || 'empty'} and not ${quote(block.originalContent)}.`,
      );
    }
    // The paragraph's oldest format takes any HTML, so these would pass, and be saved inside a <p>.
    if (block.name === 'core/paragraph' && BLOCK_LEVEL.test(String(block.attributes.content))) {
      throw invalid(`A core/paragraph is one <p> of inline content, not ${quote(block.originalContent)}.`);
    }
    if (!(outer ? mayNest(block, outer) : blockEditor().canInsertBlockType(block.name, parent))) {
      const needed = wp.blocks.getBlockType(block.name)?.parent;
      throw invalid(
        needed ? `${block.name} belongs in ${needed.join(' or ')}.` : `The editor does not allow ${block.name} there.`,
      );
    }
  }
  return blocks;
}

/** WordPress's parser never fails: it drops attributes that are no JSON, and guesses where a block ends. */
function checkDelimiters(markup: string): void {
  const open: string[] = [];
  let end = 0;
  const checkText = (text: string) => {
    if (open.length > 0 || !text.trim()) return;
    throw invalid(
      `This is outside any block: ${quote(text)}. Wrap it like <!-- wp:paragraph --><p>Text</p><!-- /wp:paragraph -->.`,
    );
  };
  for (const { 0: whole, 1: closes, 2: name = '', 3: attributes = '', 4: isVoid, index } of markup.matchAll(
    DELIMITER,
  )) {
    checkText(markup.slice(end, index));
    end = index + whole.length;
    if (attributes.trim() && !isJsonObject(attributes))
      throw invalid(`The attributes in ${quote(whole)} must be a JSON object, followed by a space.`);
    if (closes && open.pop() !== name) throw invalid(`${quote(whole)} does not close the block that is open there.`);
    if (!closes && !isVoid) open.push(name);
  }
  if (open.length > 0) throw invalid(`<!-- /wp:${open.at(-1)} --> is missing.`);
  checkText(markup.slice(end));
}

function isJsonObject(text: string): boolean {
  try {
    return /^\s*{.*\s$/s.test(text) && Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}

/** The editor can judge only a place that exists already, so blocks within new ones are judged by their types. */
function mayNest(block: Block, outer: Block): boolean {
  const { allowedBlockTypes } = blockEditor().getSettings();
  if (Array.isArray(allowedBlockTypes) && !allowedBlockTypes.includes(block.name)) return false;
  const { parent } = wp.blocks.getBlockType(block.name) ?? {};
  const { allowedBlocks } = wp.blocks.getBlockType(outer.name) ?? {};
  if (parent?.includes(outer.name) || allowedBlocks?.includes(block.name)) return true;
  return !allowedBlocks && (!parent || parent.includes('core/post-content'));
}
