import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { MANIFEST, MANIFEST_FORMAT } from '../../sandbox/manifest.js';

export interface Listing {
  /** By relative path, with `/` between folders. */
  files: Map<string, { file: string; size: number; modified: number }>;
  /** The root and every folder under it. */
  folders: string[];
  /** Links that lead out of the root. They are not followed, so that a checkout cannot hand over other files. */
  outsideLinks: string[];
  /** Links that would give a hidden file or folder a name that is wanted. */
  hiddenLinks: string[];
}

/** pnpm links each package to its hidden store. */
const HIDDEN = /[/\\]\.(?!pnpm[/\\])/;

/**
 * `count` is given each file's size, and may throw to stop early. `wanted` is given each path, a folder's with a slash
 * at its end.
 */
export function listFolder(root: string, count: (size: number) => void, wanted: (path: string) => boolean): Listing {
  const listing: Listing = { files: new Map(), folders: [], outsideLinks: [], hiddenLinks: [] };
  const realRoot = realpathSync(root);

  const visit = (folder: string, prefix: string, ancestors: string[]) => {
    listing.folders.push(folder);
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = prefix + entry.name;
      let file = join(folder, entry.name);
      if (entry.isSymbolicLink()) {
        if (!existsSync(file)) continue;
        file = realpathSync(file);
      }
      const stats = statSync(file);
      if (!wanted(stats.isDirectory() ? `${path}/` : path)) continue;
      if (!`${file}${sep}`.startsWith(realRoot + sep)) {
        listing.outsideLinks.push(path);
      } else if (entry.isSymbolicLink() && HIDDEN.test(file.slice(realRoot.length))) {
        listing.hiddenLinks.push(path);
      } else if (stats.isFile()) {
        count(stats.size);
        listing.files.set(path, { file, size: stats.size, modified: stats.mtimeMs });
      } else if (stats.isDirectory() && !ancestors.includes(file) && !isBuild(file)) {
        visit(file, `${path}/`, [...ancestors, file]);
      }
    }
  };
  visit(realRoot, '', [realRoot]);
  return listing;
}

/** Whether `toolhoist build` wrote this folder. */
export function isBuild(folder: string): boolean {
  const manifest = join(folder, MANIFEST);
  return existsSync(manifest) && readFileSync(manifest, 'utf8').startsWith(`{"format":"${MANIFEST_FORMAT}"`);
}

/** Whether `path` is a folder rather than a file. */
export function isFolder(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${path} does not exist.`);
  return stats.isDirectory();
}
