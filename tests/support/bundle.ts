import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const TESTS = fileURLToPath(new URL('..', import.meta.url));

/** A module under `tests/` with its imports, as a classic script for a test page. */
export async function bundle(path: string, { minify = true } = {}): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [TESTS + path],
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

/** React code as a module, with React's development build. The page's import map supplies Toolhoist. */
export async function bundleReact(contents: string): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, loader: 'tsx', resolveDir: TESTS },
    tsconfigRaw: { compilerOptions: { jsx: 'react-jsx' } },
    bundle: true,
    write: false,
    format: 'esm',
    external: ['toolhoist'],
  });
  return outputFiles[0].text;
}
