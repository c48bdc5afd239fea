/** The files of a sandbox, by the path that each has in its folder. `serve` answers from them and `build` writes them. */

import { readdirSync, readFileSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, relative, resolve, sep } from 'node:path';
import { MANIFEST_FORMAT, type Manifest, PHP_BUILDS, phpWasm, VERSION } from '../../sandbox/manifest.js';
import type { Facts } from '../../sandbox/site/facts.js';
import { packLayer, unpackLayer } from '../../sandbox/site/image.js';
import { made, type Progress } from '../cache.js';
import { digest } from '../digest.js';
import { DIST } from '../dist.js';
import { blueprintLibrary, type Php, type PinnedFiles, phpFiles, wordpressFiles } from '../downloads.js';
import { type Job, OUTPUT } from '../prepare/job.js';
import type { SiteOptions } from '../site-options.js';
import { choosePhp, choosePlugins } from './choices.js';
import type { PluginSource } from './plugin-source.js';
import { Preparer } from './preparer.js';
import { WordPressSource } from './wordpress-source.js';

export type FileTable = Map<string, () => string | Uint8Array | Promise<string | Uint8Array>>;

export class SiteSource {
  readonly #preparer: Preparer;
  readonly #scripts = folderTable(join(DIST, 'sandbox/scripts'));
  /** These keep their names from build to build. */
  readonly #entries = folderTable(join(DIST, 'sandbox/entries'));
  readonly #scriptsFolder: string;
  #blueprintDigest = '';
  #installed?: Promise<string>;
  #prepared?: { versions: string; layer: Promise<Uint8Array>; outdated: AbortController };

  private constructor(
    readonly options: SiteOptions,
    /** Toolhoist's own comes first. */
    readonly plugins: PluginSource[],
    readonly pinned: PinnedFiles,
    readonly wordpress: WordPressSource,
    readonly php: Php,
    readonly onProgress: Progress,
  ) {
    this.#preparer = new Preparer(onProgress);
    for (const name of ['toolhoist.js', 'toolhoist.wasm'])
      this.#scripts.set(name, () => readFileSync(join(DIST, name)));
    const code = [...this.#scripts.values(), ...this.#entries.values()].map((read) => read());
    this.#scriptsFolder = `scripts-${digest(code)}`;
  }

  /** Runs any Blueprint, and rejects if that fails. Without one, the site is prepared in the background. */
  static async open(options: SiteOptions, onProgress: Progress): Promise<SiteSource> {
    const plugins = choosePlugins(options, onProgress);
    const version = choosePhp(options);
    const [pinned, php] = await Promise.all([wordpressFiles(onProgress), phpFiles(version, onProgress)]);
    const wordpress = new WordPressSource(options.wordpress ?? pinned.wordpress, pinned.sqlite);
    const source = new SiteSource(options, plugins, pinned, wordpress, php, onProgress);
    if (options.blueprint === undefined) source.site().catch(() => {});
    else source.#blueprintDigest = (await source.facts()).blueprint ?? '';
    return source;
  }

  /** `siteFolder` holds the plugins and the prepared site. */
  manifest(siteFolder: string, hosting: Pick<Manifest, 'hosts' | 'siteUrl' | 'packed'>): Manifest {
    const { wordpress, php, plugins, options } = this;
    const slugs = plugins.map(({ slug }) => slug).sort();
    const phpFolder = `php-${basename(php.scripts).slice(-12)}`;
    return {
      format: MANIFEST_FORMAT,
      version: VERSION,
      identity: digest([options.wordpress ? wordpress.version : '', this.#blueprintDigest, ...slugs]),
      versions: { wordpress: wordpress.version, php: php.release },
      ...hosting,
      scripts: this.#scriptsFolder,
      php: phpFolder,
      wordpress: `${wordpress.folder}/software-${hosting.packed ? 'full' : 'lean'}.bin`,
      plugins: plugins.map((plugin) => plugin.listing(pluginPath(siteFolder, plugin))),
      site: `${siteFolder}/site.bin`,
      // Over a network, compiling is quicker than downloading.
      compiled: hosting.packed ? undefined : `${siteFolder}/compiled.bin`,
      map: options.map,
    };
  }

  /** All that `manifest` names. */
  files({ scripts, php, wordpress, site, compiled }: Manifest): FileTable {
    const files: FileTable = new Map(this.#entries);
    for (const [path, read] of this.#scripts) files.set(`${scripts}/${path}`, read);
    for (const [path, read] of folderTable(this.php.scripts)) if (path.includes('/')) files.set(`${php}/${path}`, read);
    for (const build of PHP_BUILDS) files.set(`${php}/${phpWasm(build)}`, () => readFile(this.php.wasm[build]));
    const weight = compiled ? 'lean' : 'full';
    files.set(wordpress, () => packLayer(this.wordpress.layer(weight)));
    for (const [path, read] of this.wordpress.remoteFiles(weight)) files.set(path, read);
    for (const plugin of this.plugins)
      files.set(pluginPath(site.slice(0, site.indexOf('/')), plugin), () => plugin.zip());
    files.set(site, () => this.site());
    if (compiled) files.set(compiled, async () => readFile(join(await this.#install(), OUTPUT.compiled)));
    return files;
  }

  /** The layer of the installed site, with the plugins as they are now activated and the Blueprint run. */
  site(): Promise<Uint8Array> {
    const versions = JSON.stringify(this.plugins.map(({ summary }) => summary));
    if (this.#prepared?.versions !== versions) {
      // The old code may never end. Whoever waits for its site gets this one.
      this.#prepared?.outdated.abort();
      const outdated = new AbortController();
      const layer = this.#prepare(versions, outdated.signal).catch((error) =>
        outdated.signal.aborted ? this.site() : Promise.reject(error),
      );
      this.#prepared = { versions, layer, outdated };
      // A download that failed may work the next time.
      layer.catch(() => {
        if (this.#prepared?.layer === layer) this.#prepared = undefined;
      });
    }
    return this.#prepared.layer;
  }

  async facts(): Promise<Facts> {
    return unpackLayer<Facts>(await this.site(), 0).notes;
  }

  async close(): Promise<void> {
    for (const plugin of this.plugins) plugin.close();
    await this.#preparer.close();
    await this.#prepared?.layer.catch(() => {});
  }

  async #prepare(versions: string, signal: AbortSignal): Promise<Uint8Array> {
    const { blueprint } = this.options;
    const plugins = this.plugins.map((plugin) => ({ ...plugin.summary, zip: plugin.zip() }));
    const [installed, library] = await Promise.all([
      this.#install(),
      blueprint !== undefined && blueprintLibrary(this.onProgress),
    ]);
    const configure = async (output: string) => {
      const steps = library && blueprint ? { path: resolve(blueprint), packages: library } : undefined;
      await this.#preparer.run({ ...this.#job(output), configure: { installed, plugins, blueprint: steps } }, signal);
    };
    if (!library) {
      // For a day only, since activation hooks write dates.
      const folder = await made('site', [basename(installed), versions, new Date().toDateString()], configure);
      return readFile(join(folder, OUTPUT.site));
    }
    // A Blueprint's downloads may change, so it is run each time.
    const folder = await mkdtemp(join(tmpdir(), 'toolhoist-site-'));
    try {
      await configure(folder);
      return await readFile(join(folder, OUTPUT.site));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  #install(): Promise<string> {
    const inputs = [this.wordpress.folder, this.php.spec, this.#preparer.version];
    this.#installed ??= made('installation', inputs, (output) => this.#preparer.run(this.#job(output)));
    return this.#installed;
  }

  #job(output: string): Job {
    const { php, pinned, options } = this;
    return { output, php, pinned, wordpress: options.wordpress ?? pinned.wordpress };
  }
}

const pluginPath = (siteFolder: string, { slug }: PluginSource) => `${siteFolder}/plugin-${digest([slug])}.bin`;

/** Each file under a folder, by its path from there. */
export function folderTable(folder: string): Map<string, () => Uint8Array> {
  const found = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = found.map(({ parentPath, name }) => join(parentPath, name));
  return new Map(files.map((file) => [relative(folder, file).replaceAll(sep, '/'), () => readFileSync(file)]));
}
