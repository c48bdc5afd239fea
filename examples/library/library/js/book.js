// @ts-check

document.modelContext?.registerTool({
  name: 'library_this_book',
  description: 'Gives the book that this page is about, with the id that borrowing it takes.',
  annotations: { readOnlyHint: true },
  execute: () => Reflect.get(window, 'libraryPage').book,
});
