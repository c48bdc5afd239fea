/** PHP itself, in a browser's worker or in Node.js. */

import type * as Library from '@php-wasm/universal';
import { DOCUMENT_ROOT } from '../layout.js';
import callerScript from '../php/caller.php';
import { Disk, type FileSystem } from './disk.js';

/** php-wasm is GPL, so it is loaded from where the CLI put it and never bundled. */
export interface PhpWasm {
  library: typeof Library;
  loader: Library.PHPLoaderModule;
  module: WebAssembly.Module;
  build: 'jspi' | 'asyncify';
  /** As in `8.3.33`. */
  release: string;
}

export interface Runtime {
  library: typeof Library;
  php: Library.PHP;
  /** WordPress's folder. */
  disk: Disk;
  /** OPcache's folder. */
  compiled: Disk;
  /** Where PHP keeps sessions and uploads. */
  temporary: Disk;
}

/** php-wasm runs each PHP file of the first before every request, and defines the constants in the second. */
export const PRELOAD_FOLDER = '/internal/shared/preload';
export const CONSTANTS_FILE = '/internal/shared/consts.json';

const TEMPORARY_FOLDER = '/tmp';
const ENETDOWN = 38;

/** OPcache runs only under server APIs that it knows, and WP-CLI only under `cli`. */
export async function startPhp(
  { library, loader, module, build, release }: PhpWasm,
  sapi: 'cli' | 'cli-server',
  download: Disk['download'],
): Promise<Runtime> {
  // Emscripten's own stand-in would keep every replaced runtime's memory alive.
  Object.assign(globalThis, { setImmediate: globalThis.setImmediate ?? ((task: () => void) => setTimeout(task)) });
  const recreateRuntime = () =>
    library.loadPHPRuntime(
      // This is the build for browsers, wherever it runs.
      { ...loader, init: (_, options) => loader.init('WEB', options) },
      {
        phpWasmAsyncMode: build,
        instantiateWasm(imports, receive) {
          // PHP's sockets would otherwise become WebSockets, on which it waits for ever.
          Object.assign(imports.env ?? {}, { __syscall_socket: () => -ENETDOWN });
          WebAssembly.instantiate(module, imports).then((instance) => receive(instance, module));
        },
      },
    );
  const php = new library.PHP(await recreateRuntime());
  await php.setSapiName(sapi);
  // PHP leaks a little with each request, and a crash leaves it unusable.
  php.enableRuntimeRotation({ recreateRuntime });
  await library.setPhpIniEntries(php, {
    display_errors: 0,
    html_errors: 0,
    ignore_repeated_errors: 0,
    'session.save_path': TEMPORARY_FOLDER,
    // With no process to start, PHP would wait for ever. Shared hosts disable these too, so plugins cope.
    disable_functions: 'exec,mail,passthru,popen,proc_open,shell_exec,system',
    'opcache.file_cache_consistency_checks': 0,
    // Compiled code stays in memory from request to request, and is still compared with its file each time.
    // The build of PHP 8.0 cannot start that way.
    'opcache.file_cache_only': release.startsWith('8.0.') ? 1 : 0,
    'opcache.revalidate_freq': 0,
    'opcache.max_accelerated_files': 10_000,
    // Optimising takes longer than a short-lived site wins back.
    'opcache.optimization_level': 0,
  });
  php.mkdir(PRELOAD_FOLDER);
  php.writeFile(`${PRELOAD_FOLDER}/caller.php`, callerScript);

  const disks = {
    disk: new Disk(DOCUMENT_ROOT, download),
    compiled: new Disk('/internal/shared/opcache', download),
    temporary: new Disk(TEMPORARY_FOLDER, download),
  };
  for (const folder of Object.values(disks)) {
    await php.mount(folder.path, (_, fs) => folder.attach(fs as unknown as FileSystem));
  }
  return { library, php, ...disks };
}
