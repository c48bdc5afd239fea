import { execFile } from 'node:child_process';
import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const PNPM = '12.26.0';

/** Gives a function that runs a command in `cwd`, and resolves with its output. */
export function runner(cwd: string, variables: Record<string, string> = {}) {
  const env = {
    ...process.env,
    // An install from git builds the package. It shares this checkout's compiled dependencies, to save minutes.
    CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? join(ROOT, 'target'),
    TOOLHOIST_RUST: process.env.TOOLHOIST_RUST ?? join(ROOT, '.cache/rust'),
    ...variables,
  };
  return async (command: string, ...args: string[]): Promise<string> => {
    const running = promisify(execFile)(command, args, { cwd, env, timeout: 480_000, maxBuffer: 2 ** 26 });
    return (await running.catch((error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)))).stdout;
  };
}

export const run = (cwd: string, command: string, ...args: string[]) => runner(cwd)(command, ...args);

async function packTarball(folder: string): Promise<string> {
  await run(ROOT, 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder);
  return join(
    folder,
    (await readdir(folder)).find((name) => name.endsWith('.tgz')),
  );
}

/** A repository with the working tree as its one commit, so that uncommitted changes are tested too. */
async function makeGitUrl(folder: string): Promise<string> {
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
export interface App {
  folder: string;
  /** What it was installed from. */
  source: string;
  /** Runs the package's command as that package manager does. */
  toolhoist(...args: string[]): Promise<string>;
}

async function newProject(parent: string, manifest: object = {}): Promise<string> {
  const folder = join(parent, 'app');
  await mkdir(folder);
  await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module', ...manifest }));
  return folder;
}

/** Nothing that this machine has fetched before may help. */
const emptyCaches = (parent: string) => ({
  TOOLHOIST_CACHE: join(parent, 'downloads'),
  npm_config_cache: join(parent, 'npm-cache'),
  XDG_CACHE_HOME: join(parent, 'cache'),
  XDG_DATA_HOME: join(parent, 'data'),
});

async function installWithNpm(
  parent: string,
  source: string,
  variables: Record<string, string>,
  flags: string[] = [],
): Promise<App> {
  const folder = await newProject(parent);
  const inApp = runner(folder, variables);
  await inApp('npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...flags, source);
  return { folder, source, toolhoist: (...args) => inApp('npx', '--no', 'toolhoist', ...args) };
}

export const INSTALLS = {
  'the tarball with npm': async (parent: string) =>
    installWithNpm(parent, await packTarball(parent), emptyCaches(parent)),

  async 'the tarball with pnpm'(parent: string): Promise<App> {
    const source = await packTarball(parent);
    await run(parent, 'npm', 'install', '--prefix', 'tools', '--no-audit', '--no-fund', `pnpm@${PNPM}`);
    const pnpm = join(parent, 'tools/node_modules/.bin/pnpm');
    // As `pnpm init` writes it. npm refuses to do anything in such a folder.
    const folder = await newProject(parent, {
      devEngines: { packageManager: { name: 'pnpm', version: PNPM, onFail: 'download' } },
    });
    const inApp = runner(folder, emptyCaches(parent));
    await inApp(pnpm, 'add', source);
    return { folder, source, toolhoist: (...args) => inApp(pnpm, 'exec', 'toolhoist', ...args) };
  },

  // The variable gives older releases of npm the default of npm 12.
  'a git URL': async (parent: string) =>
    installWithNpm(parent, await makeGitUrl(parent), { npm_config_allow_git: 'none' }, ['--allow-git=root']),
};
