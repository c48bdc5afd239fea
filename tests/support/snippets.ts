import { readFileSync } from 'node:fs';

/** The one fenced code block of a Markdown file that contains `marker`, so that tests run what readers copy. */
export function snippet(file: string, marker: string): string {
  const markdown = readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8');
  const blocks = [...markdown.matchAll(/^```\w*\n(.*?)^```$/gms)].map(([, code]) => code);
  const found = blocks.filter((code) => code.includes(marker));
  if (found.length !== 1) throw new Error(`${file} has ${found.length} code blocks with "${marker}"`);
  return found[0];
}
