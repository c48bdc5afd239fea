import { execFile } from 'node:child_process';
import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  const env = {
    ...process.env,
    // An install from git builds the package. It shares this checkout's compiled dependencies, to save minutes.
    CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? join(ROOT, 'target'),
    TOOLHOIST_RUST: process.env.TOOLHOIST_RUST ?? join(ROOT, '.cache/rust'),
  };
  const running = promisify(execFile)(command, args, { cwd, env, timeout: 480_000, maxBuffer: 2 ** 26 });
  return (await running.catch((error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)))).stdout;
}

export async function packTarball(folder: string): Promise<string> {
  await run(ROOT, 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder);
  return join(
    folder,
    (await readdir(folder)).find((name) => name.endsWith('.tgz')),
  );
}

/** A repository with the working tree as its one commit, so that uncommitted changes are tested too. */
export async function makeGitUrl(folder: string): Promise<string> {
  const repository = join(folder, 'repository');
  const listed = (...flags) => run(ROOT, 'git', 'ls-files', '-z', ...flags).then((files) => files.split('\0'));
  const deleted = await listed('--deleted');
  for (const file of await listed('--cached', '--others', '--exclude-standard')) {
    if (!deleted.includes(file)) await cp(join(ROOT, file), join(repository, file));
  }
  await run(repository, 'git', 'init', '--quiet');
  await run(repository, 'git', 'add', '--all');
  await run(
    repository,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '--quiet',
    '-m',
    'Test',
  );
  return `git+file://${repository}`;
}

/** A new project outside the checkout, with the package installed. */
export async function installApp(folder: string, source: string): Promise<string> {
  const app = join(folder, 'app');
  await mkdir(app);
  await writeFile(join(app, 'package.json'), '{ "private": true, "type": "module" }');
  await run(app, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source);
  return app;
}
