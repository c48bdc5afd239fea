import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** This file runs from `cli/` in tests and from `dist/` once bundled. */
export const DIST = join(dirname(fileURLToPath(import.meta.url)), '../dist');
