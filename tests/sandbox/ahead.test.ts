/** A page that was rendered ahead must leave the site just as opening it would. */

import { expect, type Page, test } from '@playwright/test';
import { type ServedSandbox, startSandbox } from '../../cli/serve.js';
import { boot, pluginPhp, Scratch, site, steer } from '../host-page/sandbox.js';

const COUNTING = pluginPhp(
  'Counting',
  `add_action('init', function () {
    session_start();
    if (isset($_GET['note'])) exit($_SESSION['note'] = $_GET['note']);
    if (isset($_GET['title'])) exit(update_option('blogname', $_GET['title']));
    if (!isset($_GET['count'])) return;
    update_option('visits', $visits = get_option('visits') + 1);
    $_SESSION['visits'] = ($_SESSION['visits'] ?? 0) + 1;
    trigger_error("Visit $visits", E_USER_WARNING);
    $sees = [$_GET['count'], $_SESSION['note'] ?? '', get_option('blogname'), $_COOKIE['theme'] ?? ''];
    exit(json_encode(['visits' => [$visits, $_SESSION['visits']], 'sees' => join(' ', $sees), 'at' => microtime(true) * 1000]));
  });`,
);

let scratch: Scratch;
let sandbox: ServedSandbox;
let page: Page;
let visits = 0;

test.beforeAll(async ({ browser }) => {
  scratch = new Scratch();
  sandbox = await startSandbox({ plugins: [scratch.write('counting.php', COUNTING)] });
  page = await boot(await browser.newPage(), `${sandbox.url}?bare`);
});

test.afterAll(async () => {
  await page?.close();
  await sandbox?.close();
  scratch.remove();
});

const inPage = (script: string) => () => site(page).evaluate(script);

const CASES: [what: string, meanwhile: () => unknown, opened: string, sees: string | undefined][] = [
  ['is used if nothing has changed', () => {}, 'this', undefined],
  ['is not used for another address', () => {}, 'other', 'other'],
  ['gives way to a write to the database', inPage('fetch("?title=Orchard")'), 'this', 'Orchard'],
  ['gives way to a write to the session', inPage('fetch("?note=pears")'), 'this', 'pears'],
  ['gives way to a new cookie', inPage('document.cookie = "theme=dark"; fetch("?note=pears")'), 'this', 'dark'],
];

for (const [what, meanwhile, opened, sees] of CASES) {
  test(`a page rendered ahead ${what}, and the visit counts once`, async () => {
    const warnings = () => page.evaluate('toolhoist.then(({ state }) => state.log.map(({ message }) => message))');
    const siteUrl = await page.evaluate('toolhoist.then(({ siteUrl }) => siteUrl)');
    const before = await warnings();
    await steer(page, 'renderAhead', `${siteUrl}?count=this`);
    const renderedBy = Date.now();
    expect(await warnings()).toEqual(before);
    await meanwhile();
    await steer(page, 'goto', `/?count=${opened}`);
    visits++;

    const shown = JSON.parse(await site(page).innerText('body'));
    expect(shown).toMatchObject({ visits: [visits, visits], sees: expect.stringContaining(sees ?? 'this') });
    expect(shown.at < renderedBy + 1).toBe(sees === undefined);
    await expect.poll(warnings).toEqual([...(before as string[]), `Visit ${visits}`]);
  });
}
