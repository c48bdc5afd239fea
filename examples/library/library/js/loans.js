// @ts-check

(() => {
  const field = /** @type {HTMLInputElement} */ (document.getElementById('loan-filter'));
  const loans = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('#loans li'))];

  // The field and the tool both call this, so a person sees what the agent sees.
  function filter() {
    for (const loan of loans) loan.hidden = !loan.textContent.toLowerCase().includes(field.value.toLowerCase());
    return { loans: loans.filter(({ hidden }) => !hidden).map(({ textContent }) => textContent) };
  }
  field.addEventListener('input', filter);

  document.modelContext?.registerTool({
    name: 'library_filter_loans',
    description: 'Shows only the loans whose book or reader has this text, and lists them.',
    inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
    execute({ text = '' }) {
      field.value = String(text);
      return filter();
    },
  });
})();
