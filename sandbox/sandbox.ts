/** The top page's hold on the site: it boots WordPress in a frame, attaches the proxy, and steers. */

import { proxy as callback } from 'comlink';
import { attach } from '../crates/host/js/toolhoist.js';
import type { ToolProxy } from '../crates/host/js/types.js';
import { Connection } from './connection.js';
import type { Position } from './frame/position.js';
import { confirmInDialog, mayLeave } from './leaving.js';
import type { SiteEvent } from './site/site.js';
import type { State } from './state.js';
import type { Login, Sandbox, SandboxOptions } from './types.js';

const LOAD_TIMEOUT_MS = 60_000;
const STALL_AFTER_MS = 5000;

interface Options extends SandboxOptions {
  /** Runs in every page, ahead of the page's own scripts. */
  firstScript?: string;
}

export class FramedSandbox implements Sandbox {
  proxy!: ToolProxy;
  siteUrl!: string;
  /** The `performance.now()` from which the proxy's records count. */
  attachedAt = 0;
  #iframe: HTMLIFrameElement;
  #connection: Connection;
  #options: Options;
  #stallTimer?: ReturnType<typeof setTimeout>;
  #waiting: ((moved: boolean) => void)[] = [];
  #lastUrl?: string;

  private constructor(
    iframe: HTMLIFrameElement,
    connection: Connection,
    options: Options,
    readonly state: State,
  ) {
    connection.closed.addEventListener('abort', () => {
      this.#watchPhp(false);
      state.update({ page: undefined });
    });
    this.#iframe = iframe;
    this.#connection = connection;
    this.#options = options;
  }

  /** A plugin that cannot be activated is left in `state.problems`. */
  static async start(iframe: HTMLIFrameElement, options: Options, state: State): Promise<FramedSandbox> {
    if (!iframe?.isConnected) throw new TypeError('startSandbox needs an iframe that is in the page.');
    if (!options?.url) throw new TypeError('startSandbox needs `url`: where the built sandbox is served.');
    const { url, signal, onProgress } = options;
    signal?.throwIfAborted();
    const folder = new URL(url, document.baseURI);
    folder.pathname = folder.pathname.replace(/\/(index\.html)?$|$/, '/');

    const connection = new Connection(iframe, folder);
    const untilClosed = { signal: connection.closed };
    signal?.addEventListener('abort', () => connection.close(signal.reason), untilClosed);
    let told: unknown;
    const tell = () => {
      if (told === state.progress) return;
      told = state.progress;
      onProgress?.(state.progress);
    };
    state.addEventListener('change', tell, untilClosed);

    const sandbox = new FramedSandbox(iframe, connection, options, state);
    try {
      state.advance('download');
      await connection.whileOpen(sandbox.#boot());
      return sandbox;
    } catch (error) {
      connection.close(error);
      throw error;
    }
  }

  async #boot(): Promise<void> {
    const iframe = this.#iframe;
    const { frame, site, opened } = this.#connection;
    const { url, path, login, onProgress, signal, confirmDiscard, firstScript, ...proxyOptions } = this.#options;
    await opened;
    const onZipDrag = () => this.state.dispatchEvent(new Event('zipdrag'));
    const { siteUrl, lastPath, map } = await frame.start(
      iframe.id,
      callback(this.#onPosition),
      callback(onZipDrag),
      firstScript,
    );
    this.siteUrl = siteUrl;
    frame.failure().catch((error) => this.#connection.close(error));
    const [wasKept] = await Promise.all([
      site.boot(login, callback(this.#onSiteEvent)),
      attach(iframe, { map, ...proxyOptions, builtins: { siteUrl } }).then((proxy) => {
        this.proxy = proxy;
        this.attachedAt = performance.now();
        if (this.#connection.closed.aborted) proxy.detach();
        this.#connection.closed.addEventListener('abort', () => proxy.detach());
      }),
    ]);
    this.state.advance('page');
    await this.#open(path !== false && wasKept && lastPath !== undefined ? siteUrl + lastPath : path);
    this.state.advance('ready');
  }

  goto = async (path: string): Promise<void> => {
    const url = this.#resolve(path);
    const staysInDocument = url.includes('#') && url.split('#')[0] === this.#lastUrl?.split('#')[0];
    if (!staysInDocument) await this.#leave();
    await this.#navigate(() => this.#connection.frame.goto(url));
  };

  back = async (): Promise<void> => {
    if (!this.state.canGoBack) throw new Error('There is no earlier page to go back to.');
    await this.#leave();
    await this.#navigate(() => this.#connection.frame.traverse(-1));
  };

  forward = async (): Promise<void> => {
    if (!this.state.canGoForward) throw new Error('There is no later page to go forward to.');
    await this.#leave();
    await this.#navigate(() => this.#connection.frame.traverse(1));
  };

  reload = async (): Promise<void> => {
    await this.#leave();
    await this.#reload();
  };

  login = async (who: Login, path?: string): Promise<void> => {
    let url = path === undefined ? undefined : this.#resolve(path);
    if (!url && !who && this.state.user === null) return;
    // First, since a page that is kept can save its work only as the user whom it was made for.
    await this.#leave();
    if (!(await this.#ask((site) => site.login(who))) && !url) return;
    // Reloading the login page could log the user out again.
    if (who && this.state.path?.startsWith('/wp-login.php')) url ??= this.#resolve('/wp-admin/');
    await mayLeave(this.#iframe, this.state, true);
    await (url ? this.#navigate(() => this.#connection.frame.goto(url)) : this.#reload());
  };

  /** Makes a `goto` to `url` quicker, if that is the next thing to happen to the site. */
  renderAhead = (url: string) => this.#ask((site) => site.renderAhead(url));

  currentUser = () => this.#ask((site) => site.currentUser());

  runPhp = (code: string, { loadWordPress = true } = {}) => this.#ask((site) => site.runPhp(code, loadWordPress));

  activatePlugin = (slug: string) => this.#ask((site) => site.switchPlugin(slug, true));

  deactivatePlugin = (slug: string) => this.#ask((site) => site.switchPlugin(slug, false));

  installFile = async (file: File): Promise<void> => {
    await this.#ask((site) => site.installFile(file));
    await this.reload();
  };

  refreshPlugins = async (): Promise<void> => {
    if (!(await this.#ask((site) => site.refreshPlugins()))) return;
    const url = this.#lastUrl;
    await this.reload();
    // Many an activation hook has the next page of wp-admin redirected to a welcome page.
    if (url && this.state.page?.wasRedirected) await this.goto(url);
  };

  reset = async (path = this.#options.path): Promise<void> => {
    this.state.update({ page: undefined });
    // The old page must not go on writing to the new site.
    await this.#connection.whileOpen(this.#connection.frame.clear());
    this.#lastUrl = undefined;
    this.state.update({ path: undefined, canGoBack: false, canGoForward: false, problems: [], log: [] });
    await this.#ask((site) => site.reset(this.#options.login));
    this.proxy.forgetPages();
    await this.#open(path);
  };

  stop = (): void => this.#connection.close();

  #ask<Result>(question: (site: Connection['site']) => Promise<Result>): Promise<Result> {
    return this.#connection.whileOpen(question(this.#connection.site));
  }

  #resolve(path: string): string {
    this.#connection.closed.throwIfAborted();
    const url = this.proxy.site?.resolve(path);
    if (!url) throw new Error(`${path} is outside the sandbox's site.`);
    return url;
  }

  /** Rejects if the open page has unsaved changes, and the person keeps it. */
  async #leave(): Promise<void> {
    if (await mayLeave(this.#iframe, this.state, false)) return;
    const { confirmDiscard = confirmInDialog } = this.#options;
    if (!(await confirmDiscard())) throw new DOMException('The page has unsaved changes, and was kept.', 'AbortError');
    await mayLeave(this.#iframe, this.state, true);
  }

  async #reload(): Promise<void> {
    const { frame } = this.#connection;
    const lastUrl = this.#lastUrl;
    if (this.state.path !== undefined) await this.#navigate(() => frame.reload());
    else if (lastUrl) await this.#navigate(() => frame.goto(lastUrl));
  }

  #watchPhp(isRunning: boolean, url?: string): void {
    clearTimeout(this.#stallTimer);
    if (isRunning) this.#stallTimer = setTimeout(() => this.state.update({ stall: { url } }), STALL_AFTER_MS);
    else if (this.state.stall) this.state.update({ stall: undefined });
  }

  async #open(path: string | false = this.state.landingPage): Promise<void> {
    if (path !== false) await this.goto(path);
  }

  async #navigate(start: () => Promise<void>): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<boolean>();
    const timer = setTimeout(reject, LOAD_TIMEOUT_MS, new Error(`No page loaded within ${LOAD_TIMEOUT_MS / 1000} s.`));
    this.#waiting.push(resolve);
    this.state.update({ loading: true });
    try {
      await this.#connection.whileOpen(Promise.all([start(), promise]));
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

  #onPosition = ({ url = '', canGoBack, canGoForward, answer }: Position, arrived: boolean) => {
    const path = this.proxy.site?.pathOf(url);
    if (path !== undefined) this.#lastUrl = url;
    let { page } = this.state;
    if (answer?.id !== page?.id) page = answer && { ...answer, url, began: performance.now() - answer.age };
    this.state.update({ path, page, canGoBack: canGoBack || path === undefined, canGoForward });
    if (arrived) this.#arrive(true);
  };

  #onSiteEvent = (event: SiteEvent) => {
    const { state } = this;
    switch (event.type) {
      case 'progress':
        return state.advance(event.stage, event.downloaded);
      case 'state':
        return state.update(event.changes);
      case 'plugins':
        // Earlier fatal errors may be those of code that is gone.
        return state.update({ plugins: event.names, problems: event.problems });
      case 'php':
        return this.#watchPhp(event.isRunning, event.url);
      case 'stayed':
        return this.#arrive(false);
      case 'log':
        for (const { level, message, file, line, url } of event.entries) {
          if (!url || (level !== 'fatal' && level !== 'unsupported')) continue;
          const what = level === 'fatal' ? 'PHP fatal error' : 'Unlike a server';
          const detail = file ? `${message} in ${file} on line ${line}` : message;
          state.addProblem({ title: `${what} on ${this.proxy?.site?.pathOf(url) ?? url}`, detail });
        }
        return state.addToLog(event.entries);
    }
  };
}
