import { readdirSync, readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';

const ROOT = new URL('../../', import.meta.url);

function codeBlocks(file: string) {
  const markdown = readFileSync(new URL(file, ROOT), 'utf8');
  return [...markdown.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, language, code]) => ({ language, code }));
}

/** The one fenced code block of a Markdown file that contains `marker`, so that tests run what readers copy. */
export function snippet(file: string, marker: string): string {
  const found = codeBlocks(file).filter(({ code }) => code.includes(marker));
  if (found.length !== 1) throw new Error(`${file} has ${found.length} code blocks with "${marker}"`);
  return found[0].code;
}

export const withoutTypes = (code: string) => transformSync(code, { loader: 'ts' }).code;

/** Every script of the README and the manual, by the name of a file that could hold it. */
export function allScripts(): [name: string, code: string][] {
  const pages = readdirSync(new URL('docs', ROOT)).filter((name) => name.endsWith('.md'));
  return ['README.md', ...pages.map((name) => `docs/${name}`)].flatMap((file) =>
    codeBlocks(file).flatMap(({ language, code }, index) => {
      const script = /^[jt]sx?$/.test(language) ? code : /<script type="module">(.+?)<\/script>/s.exec(code)?.[1];
      return script ? [[`${file.replace('/', '-')}-${index}.tsx`, script]] : [];
    }),
  );
}
