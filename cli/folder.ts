import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { isClutter } from '../sandbox/plugins/archive.js';

export interface Listing {
  /** By relative path, with `/` between folders. */
  files: Map<string, { file: string; size: number }>;
  /** The root and every folder under it. */
  folders: string[];
  /** Links that lead out of the root. They are not followed, so that a checkout cannot hand over other files. */
  outsideLinks: string[];
}

/** Lists a folder without its clutter. `count` is given each file's size, and may throw to stop early. */
export function listFolder(root: string, count: (size: number) => void, wanted = (_path: string) => true): Listing {
  const listing: Listing = { files: new Map(), folders: [], outsideLinks: [] };
  const realRoot = realpathSync(root);

  const visit = (folder: string, prefix: string, ancestors: string[]) => {
    listing.folders.push(folder);
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = prefix + entry.name;
      if (isClutter(entry.name) || !wanted(path)) continue;
      let file = join(folder, entry.name);
      if (entry.isSymbolicLink()) {
        if (!existsSync(file)) continue;
        file = realpathSync(file);
      }
      const stats = statSync(file);
      if (!`${file}${sep}`.startsWith(realRoot + sep)) {
        listing.outsideLinks.push(path);
      } else if (stats.isFile()) {
        count(stats.size);
        listing.files.set(path, { file, size: stats.size });
      } else if (stats.isDirectory() && !ancestors.includes(file)) {
        visit(file, `${path}/`, [...ancestors, file]);
      }
    }
  };
  visit(realRoot, '', [realRoot]);
  return listing;
}

/** Whether `path` is a folder rather than a file. */
export function isFolder(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${path} does not exist.`);
  return stats.isDirectory();
}
