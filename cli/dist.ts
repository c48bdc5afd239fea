import { createRequire } from 'node:module';
import { join } from 'node:path';

/** Found by the package's name, since this file runs from `cli/` in tests and from within `dist/` once bundled. */
export const DIST = join(createRequire(import.meta.url).resolve('toolhoist/package.json'), '../dist');
