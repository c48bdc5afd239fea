import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { buildSandbox } from '../../cli/build.js';
import { startSandbox } from '../../cli/serve.js';
import { boot, booted, LIFECYCLE_DEMO, Scratch, scriptPlugin, siteTools, steer } from '../host-page/sandbox.js';
import { serveFiles } from '../sandbox/file-server.js';
import { printRange } from './support/figures.js';

const ROUNDS = 3;

class Samples extends Map<string, number[]> {
  add(label: string, ...values: number[]): void {
    this.set(label, [...(this.get(label) ?? []), ...values]);
  }

  async time<Result>(label: string, work: () => Promise<Result>): Promise<Result> {
    const began = performance.now();
    const result = await work();
    this.add(label, performance.now() - began);
    return result;
  }

  print(): void {
    for (const [label, values] of this) printRange(label, values);
  }
}

test.setTimeout(300_000);

test('the sandbox, in a new browser profile each time', async ({ browser }) => {
  const samples = new Samples();
  for (let round = 0; round < ROUNDS; round++) {
    const sandbox = await samples.time('start the servers', () => startSandbox({ plugins: [LIFECYCLE_DEMO] }));
    const page = await browser.newPage();
    await samples.time('boot', () => boot(page, `${sandbox.url}?bare&blank`));
    await samples.time('first page', () => steer(page, 'goto', '/'));
    await samples.time('a post', () => steer(page, 'goto', '/hello-world/'));
    await samples.time('log in to the dashboard', () => steer(page, 'login', true, '/wp-admin/'));
    await samples.time('the editor', () => steer(page, 'goto', '/wp-admin/post-new.php'));
    expect(await siteTools(page)).toEqual(['save_draft']);
    await samples.time('reset', () => steer(page, 'reset', false));
    await samples.time('reset, until the front page has its tools', () => steer(page, 'reset', '/'));
    await samples.time('reload the tab', () => page.reload().then(() => booted(page)));
    await page.close();
    await sandbox.close();
  }
  samples.print();
});

test('the inspector with the examples, in a new browser profile each time', async ({ browser }) => {
  const samples = new Samples();
  for (let round = 0; round < ROUNDS; round++) {
    const sandbox = await startSandbox();
    const page = await browser.newPage();
    await samples.time('open, until the first tool', async () => {
      await page.goto(sandbox.url, { waitUntil: 'commit' });
      await page.evaluate(async () => {
        const context = document.modelContext;
        while (!(await context.getTools()).some(({ name }) => !name.startsWith('playground_'))) {
          await new Promise((resolve) => context.addEventListener('toolchange', resolve, { once: true }));
        }
      });
    });
    await page.close();
    await sandbox.close();
  }
  samples.print();
});

test('a build of the examples, from a plain file server on loopback', async ({ playwright, launchOptions }) => {
  const [samples, scratch] = [new Samples(), new Scratch()];
  const out = join(scratch.root, 'site');
  await samples.time('build', () => buildSandbox({ out, sameOrigin: true }));
  const server = await serveFiles(out);
  for (let round = 0; round < ROUNDS; round++) {
    for (const visit of ['first visit', 'second visit']) {
      const context = await playwright.chromium.launchPersistentContext(join(scratch.root, `${round}`), launchOptions);
      const page = await context.newPage();
      await samples.time(`${visit}, until the front page has its tools`, () => boot(page, server.origin));
      await steer(page, 'login', true, '/wp-admin/');
      await context.close();
      console.log(`${visit}, with the dashboard: ${server.takeBytes().toLocaleString('en')} bytes`);
    }
  }
  samples.print();
  server.close();
  scratch.remove();
});

for (const { tools, records, files } of [
  { tools: 5, records: 20, files: 0 },
  { tools: 1000, records: 10_000, files: 5000 },
]) {
  test(`the inspector: ${tools} tools, ${records} records, a plugin with ${files} more files`, async ({ page }) => {
    const [samples, scratch] = [new Samples(), new Scratch()];
    const script = `for (let n = 0; n < ${tools}; n++) {
      register('tool_' + n, { inputSchema: { type: 'object', properties: { ['field_' + n]: { type: 'string' } } } });
    }`;
    const ballast = Array.from({ length: files }, (_, n) => [
      `vendor/${n % 200}/${n}.php`,
      `<?php // ${n}`.repeat(400),
    ]);
    const plugin = scratch.write('many', { ...scriptPlugin('many', script), ...Object.fromEntries(ballast) });
    const sandbox = await startSandbox({ plugins: [plugin] });
    await samples.time('boot to the front page', () => boot(page, sandbox.url));

    for (let round = 0; round < ROUNDS; round++) {
      await samples.time('save a file, until its tool is listed', async () => {
        scratch.write('many', scriptPlugin('many', `register('saved_${round}'); ${script}`));
        await page.waitForFunction(
          (name) => document.querySelector('[role=option]')?.textContent?.includes(name),
          `saved_${round}`,
        );
      });
    }

    const measured = await page.evaluate(
      async ({ tools, records }) => {
        const { proxy } = await window.toolhoist;
        const call = (n: number) => proxy.call(`tool_${n % tools}`, { n });
        await Promise.all(Array.from({ length: records }, (_, n) => call(n)));
        const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        const find = (selector: string, text = '') =>
          [...document.querySelectorAll<HTMLInputElement>(selector)].find((one) => one.textContent?.startsWith(text));
        const found: Record<string, number[]> = {};
        const time = async (label: string, act: () => unknown, isDone = (): unknown => true) => {
          await painted();
          const began = performance.now();
          act();
          do await painted();
          while (!isDone());
          found[label] = [...(found[label] ?? []), performance.now() - began];
        };
        const filter = (value: string) =>
          Object.assign(find('[type=search]') ?? new EventTarget(), { value }).dispatchEvent(new Event('input'));

        for (let round = 0; round < 9; round++) {
          const name = `tool_${tools - 1 - (round % 5)}`;
          await time(
            'filter',
            () => filter(name),
            () => find('[role=option]')?.textContent?.startsWith(name),
          );
          await time(
            'choose a tool',
            () => find('[role=option]')?.click(),
            () => find('.detail h2', name),
          );
          await time(
            'call, until the result',
            () => find('[type=submit]')?.click(),
            () => find('.result'),
          );
          await time('clear the filter', () => filter(''));
          await time(
            'show the records',
            () => find('button', 'Records')?.click(),
            () => find('.records li'),
          );
          await time(
            'show the lanes',
            () => find('button', 'Timeline')?.click(),
            () => find('.lane'),
          );
          await time('scroll the lanes', () => find('.lanes')?.scrollTo(0, (round + 1) * 2000));
        }

        // An agent at work: fifty calls a second, for three seconds.
        const traffic = setInterval(() => call(0), 20);
        const frames: number[] = [];
        for (let last = performance.now(), end = last + 3000; last < end; ) {
          await new Promise(requestAnimationFrame);
          frames.push(performance.now() - last);
          last = performance.now();
        }
        clearInterval(traffic);
        return { ...found, 'a frame, while calls stream in': frames };
      },
      { tools, records },
    );
    for (const [label, values] of Object.entries(measured)) samples.add(label, ...values);
    await expect(page.getByRole('button', { name: /^Tools/ })).toContainText((tools + 1).toLocaleString('en'));
    samples.print();
    await sandbox.close();
    scratch.remove();
  });
}
