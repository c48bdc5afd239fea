/** Everything that a site downloads: PHP, WordPress, the plugins and the prepared site. */

import { Downloads, fetchOk, type OnBytes } from '../download.js';
import { type ListedPlugin, MANIFEST, type Manifest, PHP_LIBRARY, phpLoader, phpWasm } from '../manifest.js';
import type { Facts } from './facts.js';
import { aMomentAgo, type Image, type Layer, LONG_AGO, stack, unpackLayer } from './image.js';
import { pluginLayer } from './plugins.js';
import { type Runtime, startPhp } from './runtime.js';
import { configurationLayer } from './wordpress.js';

export class Software {
  /** What a site's own layer lies on. */
  base: Image = new Map();
  readonly downloads: Downloads;
  #wordpress: Layer[] = [];
  #plugins = new Map<string, { version: string; layer: Layer }>();

  constructor(
    public manifest: Manifest,
    readonly folderUrl: string,
  ) {
    this.downloads = new Downloads(folderUrl, manifest.packed);
  }

  get plugins(): ListedPlugin[] {
    return this.manifest.plugins.filter((plugin) => 'zip' in plugin);
  }

  /** `onProgress` is told how much has arrived, from 0 to 1. */
  async load(onProgress: (fraction: number) => void): Promise<Runtime> {
    const { wordpress, compiled } = this.manifest;
    // These two are nearly all of the bytes, and about as many each.
    const arrived = { php: 0, wordpress: 0 };
    const count = (part: keyof typeof arrived) => (fraction: number) => {
      if (fraction < arrived[part] + 0.02) return;
      arrived[part] = fraction;
      onProgress((arrived.php + arrived.wordpress) / 2);
    };
    const layerAt = async (path: string, onBytes?: OnBytes) =>
      unpackLayer(await this.downloads.bytes(path, onBytes), LONG_AGO).layer;
    const [runtime, software, compiledCode] = await Promise.all([
      this.#startPhp(count('php')),
      layerAt(wordpress, count('wordpress')),
      compiled && layerAt(compiled),
      this.#loadPlugins(aMomentAgo()),
    ]);
    if (compiledCode) runtime.compiled.image = stack(compiledCode);
    this.#wordpress = [software, configurationLayer(software)];
    this.#restack();
    return runtime;
  }

  /** Reads the manifest again, and gives the slugs of the plugins whose files changed. */
  async refresh(): Promise<string[]> {
    const manifest: Manifest = await (await fetchOk(this.folderUrl + MANIFEST, { cache: 'no-cache' })).json();
    if (manifest.identity !== this.manifest.identity)
      throw new Error('The server has another site now. Reload this page.');
    this.manifest = { ...this.manifest, plugins: manifest.plugins, site: manifest.site };
    const changed = await this.#loadPlugins(Date.now());
    this.#restack();
    return changed;
  }

  /** The site as the CLI prepared it. */
  async preparedSite(): Promise<{ layer: Layer; notes: Facts }> {
    return unpackLayer(await this.downloads.bytes(this.manifest.site), aMomentAgo());
  }

  async #startPhp(onBytes: OnBytes): Promise<Runtime> {
    const build = 'Suspending' in WebAssembly ? 'jspi' : 'asyncify';
    const folder = `${this.manifest.php}/`;
    const headers = { 'content-type': 'application/wasm' };
    const compile = ({ body }: Response) => WebAssembly.compileStreaming(new Response(body, { headers }));
    const [library, loader, module] = await Promise.all([
      import(this.folderUrl + folder + PHP_LIBRARY),
      import(this.folderUrl + folder + phpLoader(build)),
      this.downloads.read(folder + phpWasm(build), compile, onBytes),
    ]);
    const wasm = { library, loader, module, build, release: this.manifest.versions.php } as const;
    return startPhp(wasm, 'cli-server', (source) => this.downloads.bytesNow(source));
  }

  async #loadPlugins(modified: number): Promise<string[]> {
    const changed = this.plugins.filter(({ slug, version }) => this.#plugins.get(slug)?.version !== version);
    await Promise.all(
      changed.map(async ({ slug, version, zip }) => {
        this.#plugins.set(slug, { version, layer: pluginLayer(await this.downloads.bytes(zip), modified) });
      }),
    );
    return changed.map(({ slug }) => slug);
  }

  #restack(): void {
    this.base = stack(...this.#wordpress, ...[...this.#plugins.values()].map(({ layer }) => layer));
  }
}
