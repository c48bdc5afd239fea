import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** A module under `tests/` with its imports, as a classic script for a test page. */
export async function bundle(path: string, { minify = true } = {}): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`../${path}`, import.meta.url))],
    bundle: true,
    write: false,
    // Unminified, libraries also get their development builds.
    minify,
    // Playground's packages load these only under Node.
    external: ['worker_threads', 'fs', 'path', 'events', 'node:*'],
    logLevel: 'error',
  });
  return outputFiles[0].text;
}
