import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { check, type Edit, edited, file, fromRoot, report, scenario } from './command.js';

test.describe.configure({ timeout: 240_000, mode: 'parallel' });

const inExample = (path: string) => fromRoot(`examples/library/${path}`);
const SITE = ['--plugin', inExample('library'), '--blueprint', inExample('blueprint.json')];
const MAP = readFileSync(inExample('tools.json'), 'utf8');

test('the tour finds every tool of the example with its source, and writes the committed map again', {
  tag: '@long',
}, async () => {
  const result = await report([...SITE, '--map', inExample('tools.json'), '--write-map', 'tools.json']);
  expect(result, result.text).toMatchObject({ code: 0, found: [] });
  expect(readFileSync(test.info().outputPath('tools.json'), 'utf8')).toBe(MAP);
  const written = result.tools.map(({ name, sources: [{ plugin, file, line }] }) => {
    const code = readFileSync(inExample(file.replace('wp-content/plugins/', '')), 'utf8').split('\n');
    expect(code.slice(line - 1, line + 1).join('')).toContain(name.replace('__', '/'));
    return `${plugin} ${name}`;
  });
  const listed = readFileSync(inExample('README.md'), 'utf8').match(/(?<=^\| `)library_[\w-]+/gm) ?? [];
  expect(written.sort()).toEqual(listed.map((name) => `library ${name}`).sort());
});

test("the example's scenario passes, and the next starts on a fresh site and can deactivate the plugin", async () => {
  const next = scenario(
    { call: 'library__find-books', input: { words: 'Austen' }, result: { books: [{ title: 'Persuasion' }] } },
    { deactivate: 'library' },
    { expect: { exactly: [] } },
    { activate: 'library' },
    { expect: { exactly: ['library__find-books'] } },
  );
  const { code, stdout } = await check([inExample('scenario.json'), next, ...SITE, '--timeout', '15']);
  expect(stdout).toMatch(/^Passed: no findings/m);
  expect(code).toBe(0);
});

/** The administrator's part of the map, which is held to in a third of the time. */
function administratorsMap(): string {
  const map = JSON.parse(MAP);
  for (const page of map.tools.flatMap(({ pages }) => pages)) {
    page.roles = page.roles.filter((role) => ['visitor', 'administrator'].includes(role));
  }
  return file('tools.json', map);
}

const BREAKAGES: [mistake: string, edit: Edit, code: string, cause: RegExp][] = [
  [
    'show_in_rest is left out',
    ['abilities.php', "'show_in_rest' => true,", ''],
    'ability_missing',
    /library\/find-books .*show_in_rest.*abilities\.php/s,
  ],
  [
    'the category is not registered',
    ['abilities.php', /add_action\( 'wp_abilities_api_categories_init'.*/, ''],
    'ability_missing',
    /category “library” is not registered/,
  ],
  [
    'an Ability is registered on init',
    ['abilities.php', /wp_abilities_api_init(?=.*register_add_book)/, 'init'],
    'ability_missing',
    /library\/add-book .*registered on init/,
  ],
  [
    'a capability is misspelt',
    ['abilities.php', "'capability' => 'manage_library'", "'capability' => 'manage_libary'"],
    'ability_not_offered',
    /users who can manage_libary/,
  ],
  [
    'a script was never built',
    ['loans.php', 'js/loans.js', 'build/loans.js'],
    'script_failed',
    /library\/build\/loans\.js did not load/,
  ],
  [
    'a classic script has an import',
    ['js/book.js', '// @ts-check', "import 'toolhoist/site-kit';"],
    'script_failed',
    /library\/js\/book\.js could not be parsed.*import/,
  ],
  [
    'a dependency is misspelt',
    ['library.php', "'wp-editor'", "'wp-edtior'"],
    'script_failed',
    /library-editor.*not registered: wp-edtior/,
  ],
  [
    'a tool is kept from frames',
    ['js/book.js', 'document.modelContext', 'if (top === self) document.modelContext'],
    'top_level_only',
    /library_this_book.*top === self.*book\.js/s,
  ],
  [
    'a script waits for the wrong screen',
    ['loans.php', 'book_page_library', 'toplevel_page_library'],
    'not_seen',
    /library\/js\/loans\.js registers tools, but no page/,
  ],
  [
    'an input becomes required',
    ['abilities.php', "array( 'title' )", "array( 'title', 'author' )"],
    'map_broken',
    /input\.author is now required/,
  ],
];

for (const [mistake, edit, code, cause] of BREAKAGES) {
  // The others show on any page, and a tour takes several times as long.
  const needsTour = !['ability_missing', 'map_broken'].includes(code);
  test(`the example fails with the true cause when ${mistake}`, { tag: needsTour ? '@long' : [] }, async () => {
    const args = ['--plugin', edited(inExample('library'), [edit]), ...SITE.slice(2)];
    // Only the map can tell that these two were not meant.
    const needsMap = ['not_seen', 'map_broken'].includes(code);
    const short = needsTour ? [] : [scenario({ login: true }, { goto: '/wp-admin/' })];
    const result = await report([...short, ...args, ...(needsMap ? ['--map', administratorsMap()] : [])]);
    const errors = result.findings.filter(({ severity }) => severity === 'error').map(({ code }) => code);
    expect(new Set(errors), result.text).toEqual(new Set([needsMap ? 'map_broken' : code]));
    expect(JSON.stringify(result.findings.filter((finding) => finding.code === code))).toMatch(cause);
    expect(result.code).toBe(1);
  });
}
