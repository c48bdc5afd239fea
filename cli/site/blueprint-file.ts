/** A Blueprint on disk, with the files that it may refer to. */

import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, posix, resolve, sep } from 'node:path';
import { sizeGuard, unzip } from '../../sandbox/plugins/archive.js';
import { PHP_VERSIONS, USUAL_PHP } from '../downloads.js';
import { isFolder } from './folder.js';

const IN_BUNDLE = 'blueprint.json';

/** As much of either version as Toolhoist reads itself. Playground's library validates the whole. */
export interface Declaration {
  version?: number;
  preferredVersions?: { php?: string; wp?: string | false };
  features?: { intl?: boolean };
  landingPage?: string;
  login?: unknown;
  plugins?: unknown[];
  siteOptions?: object;
  constants?: object;
  extraLibraries?: string[];
  steps?: unknown[];
  phpVersion?: string | { min?: string; max?: string; recommended?: string };
  wordpressVersion?: unknown;
  applicationOptions?: { 'wordpress-playground'?: { landingPage?: string; login?: unknown } };
  additionalStepsAfterExecution?: { step: string }[];
}

export interface Blueprint {
  declaration: Declaration;
  /** Gives a file beside the Blueprint, or under that folder. */
  read(path: string): Uint8Array;
}

export function readBlueprint(path: string): Blueprint {
  const file = isFolder(path) ? join(path, IN_BUNDLE) : path;
  const isZip = /\.zip$/i.test(file);
  const read = isZip ? zipReader(file) : folderReader(dirname(resolve(file)));
  const text = new TextDecoder().decode(isZip ? read(IN_BUNDLE) : readLimited(file));
  try {
    const declaration = JSON.parse(text);
    if (declaration?.constructor !== Object) throw new Error('it is not a JSON object');
    return { declaration, read };
  } catch (error) {
    throw new Error(`${file} is not a Blueprint: ${(error as Error).message}`);
  }
}

/** What either version asks for, which may be no version that the sandbox has. */
export function preferredPhp({ preferredVersions, phpVersion }: Declaration): string | undefined {
  const wanted = preferredVersions?.php ?? phpVersion;
  if (typeof wanted !== 'object') return wanted === 'latest' ? PHP_VERSIONS.at(-1) : wanted;
  if (wanted.recommended) return preferredPhp({ phpVersion: wanted.recommended });
  const { min = '0', max = 'latest' } = wanted;
  const fits = (version: string) =>
    !(Number(version) < Number.parseFloat(min) || Number(version) > Number.parseFloat(max));
  return [USUAL_PHP, ...PHP_VERSIONS.toReversed()].find(fits) ?? `${min} to ${max}`;
}

function readLimited(file: string): Uint8Array {
  if (isFolder(file)) throw new Error(`${file} is a folder, not a file.`);
  sizeGuard(file)(statSync(file).size);
  return readFileSync(file);
}

function folderReader(folder: string): Blueprint['read'] {
  return (path) => {
    const file = join(folder, path);
    // A Blueprint from elsewhere must not put this machine's files on a site.
    if (existsSync(file) && !realpathSync(file).startsWith(join(realpathSync(folder), sep))) {
      throw new Error(`${path} is outside the Blueprint's folder.`);
    }
    return readLimited(file);
  };
}

function zipReader(zip: string): Blueprint['read'] {
  const files = unzip(zip, readLimited(zip), (path) => !path.startsWith('__MACOSX/'));
  const declarations = [...files.keys()].filter((path) => posix.basename(path) === IN_BUNDLE);
  const [top = IN_BUNDLE] = declarations.sort((a, b) => a.length - b.length);
  return (path) => {
    const bytes = files.get(posix.join(posix.dirname(top), path).normalize());
    if (!bytes) throw new Error(`${zip} has no ${path}.`);
    return bytes;
  };
}
