// @ts-check

document.modelContext?.registerTool({
  name: 'library_set_author',
  description: 'Sets the author of the book that is open in the editor. It does not save.',
  inputSchema: { type: 'object', properties: { author: { type: 'string' } }, required: ['author'] },
  async execute({ author }) {
    const { dispatch, select } = Reflect.get(window, 'wp').data;
    await dispatch('core/editor').editPost({ excerpt: String(author) });
    return { author: select('core/editor').getEditedPostAttribute('excerpt') };
  },
});
