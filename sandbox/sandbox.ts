/** The top page's hold on the site: it boots WordPress in a frame, attaches the proxy, and steers. */

import { proxy as callback, type Remote, wrap } from 'comlink';
import { attach } from '../crates/host/js/toolhoist.js';
import type { Options, ToolProxy } from '../crates/host/js/types.js';
import type { Frame } from './frame/frame.js';
import type { Position } from './frame/position.js';
import { SCOPE_PREFIX } from './layout.js';
import type { Manifest } from './manifest.js';
import { type Plugin, pluginFromFile } from './plugins/plugin.js';
import type { Site, SiteEvent } from './site/worker.js';
import type { State } from './state.js';

export const ADMINISTRATOR = 'admin';
const ANSWER_TIMEOUT_MS = 10_000;
const LOAD_TIMEOUT_MS = 60_000;

export class Sandbox {
  #site: Remote<Site>;
  #frame: Remote<Frame>;
  #waiting: ((moved: boolean) => void)[] = [];
  #lastUrl?: string;

  private constructor(
    readonly proxy: ToolProxy,
    /** Ends in a slash. */
    readonly siteUrl: string,
    readonly state: State,
    iframe: HTMLIFrameElement,
  ) {
    const [frame, site] = [new MessageChannel(), new MessageChannel()];
    iframe.contentWindow?.postMessage(null, new URL(siteUrl).origin, [frame.port2, site.port2]);
    this.#frame = wrap(frame.port1);
    this.#site = wrap(site.port1);
  }

  /** Resolves with no page open. A plugin that cannot be activated is left in `state.problems`. */
  static async boot(iframe: HTMLIFrameElement, url: string, options: Options, state: State): Promise<Sandbox> {
    const siteUrl = `${url}${SCOPE_PREFIX}${crypto.randomUUID().slice(0, 8)}/`;
    iframe.src = `${url}frame.html`;
    const loaded = new Promise((resolve) => iframe.addEventListener('load', resolve, { once: true }));
    const [proxy] = await Promise.all([attach(iframe, { ...options, builtins: { siteUrl } }), loaded]);

    const sandbox = new Sandbox(proxy, siteUrl, state, iframe);
    // A frame fires `load` for an error page too.
    const silence = new Promise<undefined>((resolve) => setTimeout(resolve, ANSWER_TIMEOUT_MS));
    const manifest = await Promise.race([sandbox.#frame.manifest(), silence]);
    if (!manifest) throw new Error(`The site at ${url} did not load. If you forward ports, forward that one too.`);
    const [versions, plugins] = await Promise.race([
      Promise.all([
        sandbox.#site.boot(siteUrl, location.origin, callback(sandbox.#onSiteEvent)),
        Promise.all(manifest.plugins.map((plugin) => sandbox.#fetchPlugin(plugin))),
        sandbox.#frame.start(
          callback(sandbox.#onPosition),
          callback(() => state.dispatchEvent(new Event('zipdrag'))),
        ),
      ]),
      sandbox.#frame.failure(),
    ]);
    state.update({ stage: 'plugins', versions });
    const usable = plugins.filter((plugin) => plugin !== undefined);
    for (const plugin of usable.sort((a, b) => Number(a.needsOthers) - Number(b.needsOthers))) {
      await sandbox.#activate(plugin);
    }
    return sandbox;
  }

  /** `path` is within the site, as in `/wp-admin/`, or is a whole URL of it. */
  goto = async (path: string): Promise<void> => {
    const url = this.proxy.site?.resolve(path);
    if (!url) throw new Error(`${path} is outside the sandbox's site.`);
    await this.#navigate(() => this.#frame.goto(url));
  };

  back = async (): Promise<void> => {
    if (!this.state.canGoBack) throw new Error('There is no earlier page to go back to.');
    await this.#navigate(() => this.#frame.traverse(-1));
  };

  forward = async (): Promise<void> => {
    if (!this.state.canGoForward) throw new Error('There is no later page to go forward to.');
    await this.#navigate(() => this.#frame.traverse(1));
  };

  /** From a page of another site, returns to the last one of this site. */
  reload = async (): Promise<void> => {
    if (this.state.path !== undefined) await this.#navigate(() => this.#frame.reload());
    else if (this.#lastUrl) await this.goto(this.#lastUrl);
  };

  /** Becomes the administrator or a visitor, then opens `path` or reloads, so that no tool of the old user stays. */
  login = async (asAdministrator: boolean, path?: string): Promise<void> => {
    const changes = this.state.user !== (asAdministrator ? ADMINISTRATOR : null);
    if (changes) this.state.update({ user: await this.#site.login(asAdministrator) });
    if (path !== undefined) await this.goto(path);
    // Reloading the login page could log the user out again.
    else if (changes && asAdministrator && this.state.path?.startsWith('/wp-login.php')) await this.goto('/wp-admin/');
    else if (changes) await this.reload();
  };

  /** Installs a plugin zip or PHP file, or replaces it, and reloads the page. */
  async installFile(file: File): Promise<void> {
    await this.#activate(pluginFromFile(file.name, new Uint8Array(await file.arrayBuffer())));
    await this.reload();
  }

  /** Installs the current files of a plugin of the manifest, and reloads the page. */
  async refreshPlugin(slug: string): Promise<void> {
    const listed = (await this.#frame.manifest()).plugins.find((plugin) => plugin.slug === slug);
    const plugin = listed && (await this.#fetchPlugin(listed));
    if (!plugin) return;
    await this.#activate(plugin);
    await this.reload();
  }

  async #fetchPlugin({ slug, zip }: Manifest['plugins'][number]): Promise<Plugin | undefined> {
    try {
      return pluginFromFile(`${slug}.zip`, new Uint8Array(await this.#frame.download(zip)));
    } catch (error) {
      this.state.addProblem({ title: `${slug} could not be read`, detail: (error as Error).message, plugin: slug });
    }
  }

  async #activate(plugin: Plugin): Promise<void> {
    const { slug, name } = plugin;
    this.state.removeProblems((problem) => problem.plugin === slug);
    try {
      await this.#site.install(plugin);
      this.state.update({ plugins: { ...this.state.plugins, [slug]: name } });
    } catch (error) {
      this.state.addProblem({
        title: `${name} could not be activated`,
        detail: (error as Error).message,
        plugin: slug,
      });
    }
  }

  async #navigate(start: () => Promise<void>): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<boolean>();
    const timer = setTimeout(reject, LOAD_TIMEOUT_MS, new Error(`No page loaded within ${LOAD_TIMEOUT_MS / 1000} s.`));
    this.#waiting.push(resolve);
    this.state.update({ loading: true });
    try {
      await Promise.all([start(), promise]);
    } finally {
      clearTimeout(timer);
      this.state.update({ loading: false });
    }
    // After a download the proxy would wait for a page that is not coming.
    if (await promise) await this.proxy.settled();
  }

  #arrive(moved: boolean): void {
    for (const resolve of this.#waiting.splice(0)) resolve(moved);
  }

  /** The path within the site of one of its URLs. */
  pathOf(url: string): string | undefined {
    return this.proxy.site?.pathOf(url);
  }

  #onPosition = ({ url = '', canGoBack, canGoForward }: Position, arrived: boolean) => {
    const path = this.pathOf(url);
    if (path !== undefined) this.#lastUrl = url;
    this.state.update({ path, canGoBack: canGoBack || path === undefined, canGoForward });
    if (arrived) this.#arrive(true);
  };

  #onSiteEvent = (event: SiteEvent) => {
    if (event.type === 'installing') this.state.update({ stage: 'wordpress' });
    if (event.type === 'user') this.state.update({ user: event.user });
    if (event.type === 'stayed') this.#arrive(false);
    if (event.type === 'replaced') this.state.removeProblems((problem) => !problem.plugin);
    if (event.type === 'fatal') {
      this.state.addProblem({ title: `PHP fatal error on ${this.pathOf(event.url)}`, detail: event.message });
    }
  };
}
