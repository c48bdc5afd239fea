import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { file, fromRoot, offlineEnvironment } from '../check/command.js';

const specsOf = ({ specs, suites = [] }) => [...specs, ...suites.flatMap(specsOf)];

/** Runs Playwright in the test's own folder, as a project that has the built package installed. Gives each test's result. */
export async function runSuite(workers: number) {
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
  return suites.flatMap(specsOf).map(({ tests }) => tests[0].results[0]);
}
