import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { extract } from 'tar';

/** One exact npm tarball, and the part of it to keep. */
export interface Pin {
  /** What people are told is being fetched. */
  label: string;
  spec: string;
  sha256: string;
  /** Files and folders to unpack, relative to the package's root. */
  keep: string[];
}

export type Progress = (message: string) => void;

const REMINDER_SECONDS = 10;
const PARTIAL = 'partial-';
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

export function cacheFolder(): string {
  const { TOOLHOIST_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (TOOLHOIST_CACHE) return resolve(TOOLHOIST_CACHE);
  const usual = process.platform === 'darwin' ? 'Library/Caches' : '.cache';
  return join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), usual), 'toolhoist');
}

/**
 * The folder of an unpacked package. It is made under another name and renamed once complete, so a run that is
 * interrupted, or that races another, never leaves half a package behind.
 */
export async function cached(pin: Pin, onProgress: Progress): Promise<string> {
  const cache = cacheFolder();
  const contents = sha256([pin.sha256, ...pin.keep].join('\n')).slice(0, 12);
  const folder = join(cache, `${pin.spec.replace(/^@/, '').replace(/[@/]/g, '-')}-${contents}`);
  if (existsSync(folder)) return folder;

  const work = await workFolder(cache);
  // npm tells nothing of how far it has come.
  let seconds = 0;
  const reminder = setInterval(() => {
    seconds += REMINDER_SECONDS;
    onProgress(`Still downloading ${pin.label} after ${seconds} s`);
  }, REMINDER_SECONDS * 1000);
  try {
    onProgress(`Downloading ${pin.label}, on first use only`);
    const tarball = await download(pin, work);
    const paths = pin.keep.map((path) => `package/${path}`);
    await extract({ file: tarball, cwd: work, strict: true, preserveOwner: false }, paths);
    await rename(join(work, 'package'), folder).catch((error) => {
      if (!existsSync(folder)) throw error;
    });
    return folder;
  } finally {
    clearInterval(reminder);
    await rm(work, { recursive: true, force: true });
  }
}

/** Also clears away what killed runs left behind. */
async function workFolder(cache: string): Promise<string> {
  try {
    await mkdir(cache, { recursive: true });
    for (const name of await readdir(cache)) {
      if (!name.startsWith(PARTIAL)) continue;
      const changed = (await stat(join(cache, name)).catch(() => undefined))?.mtimeMs ?? Date.now();
      if (Date.now() - changed > ABANDONED_AFTER_MS) await rm(join(cache, name), { recursive: true, force: true });
    }
    return await mkdtemp(join(cache, PARTIAL));
  } catch (error) {
    throw new Error(`Cannot write to the cache: ${(error as Error).message}. Set TOOLHOIST_CACHE to another folder.`);
  }
}

/** Through npm, so that the user's own registry, proxy and credentials apply. */
async function download(pin: Pin, work: string): Promise<string> {
  await promisify(execFile)('npm', ['pack', pin.spec, '--ignore-scripts', '--loglevel=error', '--no-dry-run'], {
    env: { ...process.env, npm_config_pack_destination: work },
    shell: process.platform === 'win32',
  }).catch((error) => {
    const cause = error.code === 'ENOENT' ? 'npm is not on the PATH' : error.stderr?.trim() || error.message;
    throw new Error(`Could not download ${pin.label} with \`npm pack ${pin.spec}\`:\n${cause}`);
  });
  const [name = ''] = await readdir(work);
  const tarball = join(work, name);
  const found = sha256(await readFile(tarball));
  if (found !== pin.sha256) {
    throw new Error(`${pin.spec} has the SHA-256 ${found}, not ${pin.sha256}, and was discarded. Check your registry.`);
  }
  return tarball;
}

function sha256(data: string | Buffer): string {
  return createHash('sha256').update(data).digest('hex');
}
