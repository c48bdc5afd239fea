/** PHP, with WordPress's files in its file system. */

import { loadPHPRuntime, PHP, type PHPLoaderModule, setPhpIniEntries } from '@php-wasm/universal';
import { unzipSync } from 'fflate';
import { fetchOk } from '../download.js';
import { DOCUMENT_ROOT, ON_DEMAND_LIST, SQLITE_FOLDER } from '../layout.js';

/** The little of Emscripten's in-memory file system that is needed here. */
interface MemoryFile {
  contents?: Uint8Array;
  usedBytes: number;
  stream_ops: { open?(): void };
}
interface FileSystem {
  create(path: string): MemoryFile;
  mkdirTree(path: string): void;
  utime(path: string, accessed: number, modified: number): void;
  analyzePath(path: string): { exists: boolean };
}

const CORE = new RegExp(`^(?!wp-content/)|^${SQLITE_FOLDER}/`);
const LONG_AGO = Date.UTC(2020, 0);
const ENETDOWN = 38;

export async function startPhp(siteUrl: string): Promise<PHP> {
  const build = 'Suspending' in WebAssembly ? 'jspi' : 'asyncify';
  const [loader, module, archive] = await Promise.all([
    import(new URL(`php/${build}.js`, location.href).href) as Promise<PHPLoaderModule>,
    WebAssembly.compileStreaming(fetchOk(`php/${build}.wasm`)),
    fetchOk('wordpress.zip').then((response) => response.arrayBuffer()),
  ]);
  // Emscripten's own stand-in would keep every replaced runtime's memory alive.
  Object.assign(globalThis, { setImmediate: (task: () => void) => setTimeout(task) });
  const recreateRuntime = () =>
    loadPHPRuntime(loader, {
      phpWasmAsyncMode: build,
      instantiateWasm(imports, receive) {
        // PHP's sockets would otherwise become WebSockets, on which it waits for ever.
        Object.assign(imports.env ?? {}, { __syscall_socket: () => -ENETDOWN });
        WebAssembly.instantiate(module, imports).then((instance) => receive(instance, module));
      },
    });
  const php = new PHP(await recreateRuntime());
  // OPcache runs only under server APIs that it knows.
  await php.setSapiName('cli-server');
  // PHP leaks a little with each request, and a crash leaves it unusable.
  php.enableRuntimeRotation({ recreateRuntime });
  await setPhpIniEntries(php, {
    display_errors: 0,
    html_errors: 0,
    // With no process to start, PHP would wait for ever. Shared hosts disable these too, so plugins cope.
    disable_functions: 'exec,mail,passthru,popen,proc_open,shell_exec,system',
    'opcache.file_cache_consistency_checks': 0,
    // Optimising takes longer than a short-lived site wins back.
    'opcache.optimization_level': 0,
  });

  const { [ON_DEMAND_LIST]: list, ...files } = unzipSync(new Uint8Array(archive));
  writeFiles(php, DOCUMENT_ROOT, Object.entries(files));
  const paths = Object.keys(files);
  const unopened = new Map<string, number>(JSON.parse(new TextDecoder().decode(list)));
  // php-wasm runs this again in each new runtime, after copying the files that have contents.
  await php.mount(DOCUMENT_ROOT, (_, emscripten) => {
    const fs = emscripten as unknown as FileSystem;
    backdateCore(fs, paths);
    return addOnDemandFiles(fs, siteUrl, unopened);
  });
  return php;
}

export function writeFiles(php: PHP, root: string, files: Iterable<[string, Uint8Array | string]>): void {
  const made = new Set<string>();
  for (const [path, content] of files) {
    const folder = parent(`${root}/${path}`);
    if (!made.has(folder)) php.mkdir(folder);
    made.add(folder);
    php.writeFile(`${root}/${path}`, content);
  }
}

/**
 * PHP tells versions of a file apart by whole seconds, so it caches none that is under two seconds old. These never
 * change, and one fixed date also keeps their compiled code valid when the runtime is replaced.
 */
function backdateCore(fs: FileSystem, paths: string[]): void {
  for (const path of paths.filter((path) => CORE.test(path))) {
    if (fs.analyzePath(`${DOCUMENT_ROOT}/${path}`).exists) fs.utime(`${DOCUMENT_ROOT}/${path}`, LONG_AGO, LONG_AGO);
  }
}

/** Files that have their size at once and their contents when first opened. Returns what to run before a new runtime. */
function addOnDemandFiles(fs: FileSystem, siteUrl: string, unopened: Map<string, number>): () => void {
  for (const folder of new Set([...unopened.keys()].map((path) => parent(`${DOCUMENT_ROOT}/${path}`)))) {
    fs.mkdirTree(folder);
  }
  for (const [path, size] of unopened) {
    const file = fs.create(`${DOCUMENT_ROOT}/${path}`);
    delete file.contents;
    file.usedBytes = size;
    const open = () => {
      // Opening to write has emptied it by now.
      if (!unopened.delete(path) || file.usedBytes === 0) return;
      file.contents = download(siteUrl + path.split('/').map(encodeURIComponent).join('/'));
      file.usedBytes = file.contents.length;
    };
    file.stream_ops = { ...file.stream_ops, open };
  }
  return () => {
    for (const path of unopened.keys()) if (!fs.analyzePath(`${DOCUMENT_ROOT}/${path}`).exists) unopened.delete(path);
  };
}

/** Blocks, as PHP's `fopen` does. */
function download(url: string): Uint8Array {
  const request = new XMLHttpRequest();
  request.open('GET', url, false);
  request.responseType = 'arraybuffer';
  request.send();
  if (request.status !== 200) throw new Error(`Could not load ${url}: status ${request.status}.`);
  return new Uint8Array(request.response);
}

function parent(path: string): string {
  return path.slice(0, path.lastIndexOf('/'));
}
