/** Zip files as people make them. The CLI uses this too. */

import { strToU8, unzipSync } from 'fflate';

/** Contents by relative path, with `/` between folders. */
export type Files = Map<string, Uint8Array>;

export const MAX_FILES = 50_000;
export const MAX_BYTES = 256 * 1024 * 1024;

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

export function unzip(label: string, zip: Uint8Array, wanted: (path: string) => boolean): Files {
  const count = sizeGuard(label);
  try {
    const entries = unzipSync(zip, {
      filter({ name, originalSize }) {
        if (/[/\\]$/.test(name) || !wanted(pathOf(name))) return false;
        count(originalSize);
        return true;
      },
    });
    return new Map(Object.entries(entries).map(([name, bytes]) => [pathOf(name), bytes]));
  } catch (error) {
    const { code, message } = error as Error & { code?: number };
    throw code === undefined ? error : new Error(`${label} is not a readable zip file (${message}).`);
  }
}

function pathOf(name: string): string {
  // `zip` and macOS write UTF-8 without saying so, and such a name arrives with one character for each byte.
  const reread = /[\u0100-\uffff]/.test(name) ? name : new TextDecoder().decode(strToU8(name, true));
  // Windows tools write backslashes, and `zip -r x.zip ./folder` may write a leading dot.
  const parts = (reread.includes('\uFFFD') ? name : reread).split(/[/\\]/);
  return parts
    .filter((part) => part !== '' && part !== '.')
    .join('/')
    .normalize();
}

/** What lies under `folder`, which is empty or ends in a slash, by its path from there. */
export function under<Content>(folder: string, files: Map<string, Content>): Map<string, Content> {
  const inside = [...files].filter(([path]) => path.startsWith(folder));
  return new Map(inside.map(([path, content]) => [path.slice(folder.length), content]));
}
