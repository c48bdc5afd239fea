// What an agent sees and does on a page that has no test helpers of its own, through the page's `modelContext`.

import type { Page } from '@playwright/test';

/** Sorted, with any duplicates. */
export function listedNames(page: Page): Promise<string[]> {
  return page.evaluate(async () => (await document.modelContext.getTools()).map(({ name }) => name).sort());
}

/** The result as the browser words it. */
export function callForText(page: Page, name: string, input: object): Promise<string> {
  return page.evaluate(
    async ([name, input]) => {
      const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
      if (!tool) throw new Error(`${name} is not on the top page.`);
      return document.modelContext.executeTool(tool, JSON.parse(input));
    },
    [name, JSON.stringify(input)],
  );
}
