// What agents are told of the editor tools, in the editor and on other pages.

const revision = { type: 'string', description: 'From the last editor result. Optional while nothing is unsaved.' };
const markup = {
  type: 'string',
  description: 'Blocks as WordPress stores them: <!-- wp:paragraph --><p>Text</p><!-- /wp:paragraph -->',
};
const ids = { type: 'array', items: { type: 'string' }, minItems: 1, description: 'Block ids from the outline.' };

function tool(name: string, title: string, description: string, properties: object, required: string[], hints = {}) {
  return {
    name: `editor_${name}`,
    title,
    description,
    inputSchema: { type: 'object', properties, required, additionalProperties: false },
    annotations: { readOnlyHint: false, consequentialHint: false, ...hints },
  };
}

export const EDITOR_TOOLS = {
  getOutline: tool(
    'get_outline',
    'Read the post',
    'Reads the post in the block editor: title, status, revision, and each block’s id, name and first words.',
    {
      ids: { ...ids, description: 'Gives these blocks’ whole markup instead.' },
      offset: { type: 'integer', minimum: 0, description: 'How many blocks to skip, in a long post.' },
    },
    [],
    { readOnlyHint: true, untrustedContentHint: true },
  ),
  setTitle: tool(
    'set_title',
    'Set the title',
    'Sets the title of the post in the block editor, without saving.',
    { title: { type: 'string' }, revision },
    ['title'],
  ),
  insertBlocks: tool(
    'insert_blocks',
    'Insert blocks',
    'Adds blocks to the post in the block editor, without saving. They go at the end, unless one block’s id places them.',
    { markup, before: { type: 'string' }, after: { type: 'string' }, inside: { type: 'string' }, revision },
    ['markup'],
  ),
  replaceBlocks: tool(
    'replace_blocks',
    'Replace blocks',
    'Replaces neighbouring blocks of the post in the block editor, without saving.',
    { ids, markup, revision },
    ['ids', 'markup'],
  ),
  removeBlocks: tool(
    'remove_blocks',
    'Remove blocks',
    'Removes blocks from the post in the block editor, without saving.',
    { ids, revision },
    ['ids'],
  ),
  saveDraft: tool(
    'save_draft',
    'Save the draft',
    'Saves the post in the block editor as a draft. It never publishes, and never changes a published post.',
    { revision },
    [],
  ),
};
