/** Zip files as people make them. The CLI uses this too. */

import { unzipSync } from 'fflate';

/** Contents by relative path, with `/` between folders. */
export type Files = Map<string, Uint8Array>;

export const MAX_FILES = 50_000;
export const MAX_BYTES = 256 * 1024 * 1024;

/** Hidden files hold secrets and history, and the rest is left by tools. No site needs any of it. */
export function isClutter(name: string): boolean {
  return name.startsWith('.') || name.endsWith('~') || name === '__MACOSX' || name === 'node_modules';
}

/** Returns a function to call with the size of each file, which throws once they pass the limits. */
export function sizeGuard(label: string): (size: number) => void {
  let [files, bytes] = [0, 0];
  return (size) => {
    files += 1;
    bytes += size;
    if (files > MAX_FILES) throw new Error(`${label} has more than ${MAX_FILES.toLocaleString('en')} files.`);
    if (bytes > MAX_BYTES) throw new Error(`${label} holds more than ${MAX_BYTES / 1024 / 1024} MiB.`);
  };
}

export function unzip(label: string, zip: Uint8Array): Files {
  const count = sizeGuard(label);
  // Windows tools write backslashes, and `zip -r x.zip ./folder` may write a leading dot.
  const parts = (name: string) => name.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
  try {
    const entries = unzipSync(zip, {
      filter({ name, originalSize }) {
        if (/[/\\]$/.test(name) || parts(name).some(isClutter)) return false;
        count(originalSize);
        return true;
      },
    });
    return new Map(Object.entries(entries).map(([name, bytes]) => [parts(name).join('/'), bytes]));
  } catch (error) {
    const { code, message } = error as Error & { code?: number };
    throw code === undefined ? error : new Error(`${label} is not a readable zip file (${message}).`);
  }
}

/** What lies under `folder`, which is empty or ends in a slash, by its path from there. */
export function under<Content>(folder: string, files: Map<string, Content>): Map<string, Content> {
  const inside = [...files].filter(([path]) => path.startsWith(folder));
  return new Map(inside.map(([path, content]) => [path.slice(folder.length), content]));
}
