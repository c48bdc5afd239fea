import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { file, fromRoot, offlineEnvironment } from '../check/command.js';
import { snippet } from '../support/snippets.js';
import { Origin } from '../support/web.js';

test.describe.configure({ timeout: 240_000 });

/** Runs Playwright in the test's own folder, as a project that has the built package installed. Gives each test's result. */
async function runSuite(workers: number) {
  const project = test.info().outputPath();
  mkdirSync(`${project}/node_modules`, { recursive: true });
  symlinkSync(fromRoot(''), `${project}/node_modules/toolhoist`);
  file('package.json', { name: 'project', type: 'module' });
  file('tsconfig.json', {});
  const args = [fromRoot('node_modules/@playwright/test/cli.js'), 'test', '--reporter=json', `--workers=${workers}`];
  const stdout = await new Promise<string>((resolve) =>
    execFile(
      process.execPath,
      args,
      { cwd: project, env: offlineEnvironment(), timeout: test.info().timeout },
      (_, stdout) => resolve(stdout),
    ),
  );
  const { suites, errors } = JSON.parse(stdout);
  expect(errors).toEqual([]);
  return suites.flatMap(({ specs }) => specs).map(({ tests }) => tests[0].results[0]);
}

test("the example's tests and the manual's pass side by side, each on a fresh site", async () => {
  cpSync(fromRoot('examples/library'), test.info().outputPath(), { recursive: true });
  file('tests/manual.spec.ts', snippet('docs/playwright.md', 'a librarian adds'));
  // Whichever worker takes it has run a test that changed its site.
  const fresh = `test('fresh', async ({ site }) => {
    expect(await site.php('echo wp_count_posts("book")->publish, count(get_posts("post_type=book&meta_key=_borrower"));')).toBe('20');
    expect((await site.request('/wp-json/')).headers['content-type']).toBe('application/json; charset=UTF-8');
  });`;
  file('tests/z.spec.ts', `import { expect, test } from 'toolhoist/playwright';\n${fresh}`);
  const results = await runSuite(2);
  expect(results.map(({ status, error }) => error?.message ?? status)).toEqual(Array(4).fill('passed'));
  expect(new Set(results.map(({ parallelIndex }) => parallelIndex)).size).toBe(2);
  expect(readFileSync(fromRoot('examples/library/playwright.config.ts'), 'utf8')).toContain(
    snippet('docs/playwright.md', 'defineConfig').match(/use: .*/)?.[0],
  );
});

test('on a running site the matchers wait, say why they fail, and a failure has the timeline attached', async () => {
  const site = await Origin.start('localhost');
  const late =
    "document.modelContext.registerTool({ name: 'late', description: 'A tool.', execute() { throw new Error('No.'); } })";
  site.serve(`<script>setTimeout(() => ${late}, 700)</script>`, { path: '/' });
  site.route((_, response) => response.writeHead(500).end('Down'), '/down');
  file(
    'playwright.config.ts',
    `export default { expect: { timeout: 2500 }, use: { toolhoist: { url: '${site.url}/' } } };`,
  );
  const bodies = [
    "await expect(site).toHaveTool('la*'); await expect(site).not.toHaveTool('other')",
    "await expect(site).not.toHaveTool('late')",
    "await site.call('late', { password: 'TypedInput' })",
    "await site.goto('/down')",
  ];
  const tests = bodies.map((body, number) => `test('${number}', async ({ site }) => { ${body}; });`);
  file('a.spec.ts', ["import { expect, test } from 'toolhoist/playwright';", ...tests].join('\n'));
  const results = await runSuite(1).finally(() => site.close());
  expect(results.map(({ error }) => error?.message.split('\n').at(-1))).toEqual([
    undefined,
    'late should be absent, but an agent can call it.',
    'ToolError: late failed: No.',
    'Error: The page answered with HTTP status 500.',
  ]);
  const attached = ({ attachments }) => attachments.find(({ name }) => name === 'toolhoist-timeline.json');
  expect(attached(results[0])).toBeUndefined();
  const timeline = atob(attached(results[2]).body);
  expect(JSON.parse(timeline).timeline.at(-1)).toMatchObject({ type: 'call', tool: 'late', error: 'tool_error' });
  expect(timeline).not.toContain('TypedInput');
});
