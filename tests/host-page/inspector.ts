/** One inspector for each worker, which its tests share. */

import { readFileSync } from 'node:fs';
import { test as base, type Page } from '@playwright/test';
import { type ServedSandbox, startSandbox } from '../../cli/serve.js';
import { boot, LIFECYCLE_DEMO, Scratch, scriptPlugin, steer } from './sandbox.js';

export const MARKUP = '<img src="x" id="injected">';

const TOOLS = `
  register('echo', {
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: 'object',
      required: ['word'],
      properties: {
        word: { type: 'string', description: 'Any word.' },
        amount: { type: 'integer', default: 3 },
        loud: { type: 'boolean' },
        size: { enum: ['small', 2, null] },
        tags: { type: 'array', items: { type: 'string' } },
        note: { type: ['string', 'null'] },
        either: { anyOf: [{ type: 'string' }, { type: 'number' }] },
        address: { type: 'object', properties: { city: { type: 'string' } } },
      },
    },
  });
  register('wait', {
    execute: (_, { signal }) => new Promise((resolve) => {
      window.finish = resolve;
      signal.onabort = () => (document.title = 'aborted');
    }),
  });
  register('refuse', { execute: () => ({ isError: true, content: [{ type: 'text', text: 'Sold out.' }] }) });
  register('mismatch', { outputSchema: { type: 'object', required: ['id'] } });
  register('markup', {
    title: '${MARKUP}',
    description: '${MARKUP}',
    annotations: { '${MARKUP}': true },
    inputSchema: { type: 'object', required: 1, properties: { '${MARKUP}': { description: '${MARKUP}' }, odd: null } },
    execute() { throw new Error('${MARKUP}'); },
  });
  register('${MARKUP}').catch(() => {});
  if (location.search === '?page=away') register('far_away');
  if (location.search === '?many') for (let n = 0; n < 1000; n++) register('many_' + n);`;

const PHP = `
  add_role('librarian', 'Librarian', ['read' => true]);
  add_action('admin_menu', fn () => add_menu_page('Kit', 'Kit', 'read', 'kit', fn () => print 'The screen of the kit'));
  add_shortcode('rsvp', fn () => '<form toolname="rsvp" tooldescription="Replies." onsubmit="event.preventDefault(); event.respondWith(Promise.resolve(this.guest.value))"><input name="guest"><button>Reply</button></form>');
  add_action('init', function () {
    if (isset($_GET['exit'])) exit('Gone');
    if (isset($_GET['fatal'])) no_such_function();
    while (isset($_GET['loop']));
  });`;

export let scratch: Scratch;
export let sandbox: ServedSandbox;
export let page: Page;
let plugins: string[];

export const test = base.extend<object, { inspector: undefined }>({
  inspector: [
    async ({ browser }, use) => {
      scratch = new Scratch();
      plugins = [
        LIFECYCLE_DEMO,
        scratch.write('kit', scriptPlugin('kit', TOOLS, PHP)),
        scratch.write('live', scriptPlugin('live', '')),
      ];
      sandbox = await startSandbox({ plugins });
      page = await boot(await browser.newPage({ viewport: { width: 1280, height: 720 } }), sandbox.url);
      await use(undefined);
      await page.close();
      await sandbox.close();
      scratch.remove();
    },
    { scope: 'worker', auto: true, timeout: 120_000 },
  ],
});

export async function serveAgain(): Promise<void> {
  sandbox = await startSandbox({ plugins, port: Number(new URL(sandbox.url).port) });
}

export const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const option = (name: string) =>
  page.getByRole('listbox').getByRole('option', { name: new RegExp(`^${name} `) });
export const field = (name: string) => page.getByLabel(name, { exact: true });
export const region = (name: string) => page.getByRole('region', { name, exact: true });
export const result = () => page.getByRole('status', { name: 'Result' });
export const resultJson = async () => JSON.parse(await result().locator('pre').innerText());
export const problems = () => region('Site').getByRole('alert');

export const lane = (name: string) => page.locator('.lane', { has: button(name) });
export const open = (path: string) => steer(page, 'goto', path);

/** A tool of the open page. The inspector follows the proxy by a moment, and until then may list it as elsewhere. */
export async function choose(name: string): Promise<void> {
  await button(/^Tools/).click();
  await field('Filter tools').fill(name);
  await option(name)
    .filter({ hasNotText: /elsewhere$/ })
    .click();
  await field('Filter tools').clear();
}

export async function exported(buttonName: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), button(buttonName).click()]);
  return readFileSync(await download.path(), 'utf8');
}
