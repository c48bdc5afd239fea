/** The site that the inspector shows, whether a sandbox or a running one, and all that is done to it. */

import { FramedSandbox } from '../sandbox/sandbox.js';
import type { Config, SandboxConfig } from './config.js';
import { RunningSite } from './running-site.js';
import type { State } from './state.js';

/** What both kinds of site can do. */
export type Site = Pick<FramedSandbox, 'proxy' | 'siteUrl' | 'attachedAt' | 'goto' | 'reload'>;

/** What a stopped sandbox rejects with, and one whose page the person chose to keep. Neither is a fault. */
const isAbort = (error: Error) => error.name === 'AbortError';

export class Stage {
  /** Absent while it starts. */
  site?: Site;
  onStart = (_site: Site) => {};
  /** `url` is the request that PHP was stopped in. */
  onStop = (_url?: string) => {};
  #started!: Promise<Site>;
  #lifetime = new AbortController();
  #lastPath?: string;

  constructor(
    readonly iframe: HTMLIFrameElement,
    readonly state: State,
    readonly config: Config,
  ) {
    state.onPage(() => {
      this.#lastPath = state.path;
    });
  }

  get isDemo(): boolean {
    return this.config.kind === 'sandbox' && this.config.isDemo;
  }

  get sandbox(): FramedSandbox | undefined {
    return this.site instanceof FramedSandbox ? this.site : undefined;
  }

  start(path?: false): Promise<Site> {
    const { config, iframe, state } = this;
    this.#lifetime.abort();
    this.#lifetime = new AbortController();
    this.site = undefined;
    state.update({ hasFailed: false, path: undefined, canGoBack: false, canGoForward: false, problems: [] });
    const starting: Promise<Site> =
      config.kind === 'sandbox' ? this.#startSandbox(config, path) : RunningSite.start(iframe, config, state);
    this.#started = starting.then((site) => {
      this.site = site;
      this.onStart(site);
      return site;
    });
    this.#started.catch((error) => {
      if (isAbort(error)) return;
      state.update({ hasFailed: true });
      state.addProblem({ title: 'WordPress could not start', detail: error.message });
    });
    return this.#started;
  }

  /** Runs an action once the site is up, and shows its failure under `title`. Resolves with whether it succeeded. */
  async act(title: string, action: (site: Site) => Promise<unknown>): Promise<boolean> {
    const site = await this.#started.catch(() => undefined);
    try {
      if (site) await action(site);
      return site !== undefined;
    } catch (error) {
      if (!isAbort(error as Error)) this.state.addProblem({ title, detail: (error as Error).message });
      return false;
    }
  }

  /** The same, for what only a sandbox can do. */
  command(title: string, action: (sandbox: FramedSandbox) => Promise<unknown>): Promise<boolean> {
    return this.act(title, async (site) => site instanceof FramedSandbox && action(site));
  }

  open(path: string): Promise<boolean> {
    return this.act('The page did not load', (site) => site.goto(path));
  }

  reload(): Promise<boolean> {
    if (!this.state.page) return this.open(this.#lastPath ?? '/');
    return this.act('The page did not load', (site) => site.reload());
  }

  /** PHP cannot be interrupted, so the sandbox starts again from its kept site. It opens no page, which might loop too. */
  stopPhp(): void {
    this.onStop(this.state.stall?.url);
    Object.assign(window, { toolhoist: this.start(false) });
  }

  reset(): Promise<boolean> {
    if (this.state.stall) this.stopPhp();
    return this.command('The site was not reset', (sandbox) => sandbox.reset(this.state.landingPage));
  }

  /** Takes up the code that the server has now, even if the old code never ends or kept the site from starting. */
  async refresh(slugs: string[]): Promise<void> {
    const { state } = this;
    const names = slugs.join(', ');
    if (state.stall || !this.site) this.stopPhp();
    const isDone = await this.command(`${names} was not reloaded`, async (sandbox) => {
      await sandbox.refreshPlugins().catch((error) => {
        if (isAbort(error) && sandbox === this.site) {
          state.addProblem({
            title: `${names} has changed`,
            detail: 'This page runs the old code until you reload it.',
          });
        }
        throw error;
      });
      if (state.path === undefined) await sandbox.goto(this.#lastPath ?? state.landingPage);
    });
    if (isDone) state.update({ news: { text: `Reloaded with the new code of ${names}` } });
  }

  async #startSandbox({ url, hasBlueprint }: SandboxConfig, path?: false): Promise<Site> {
    const { signal } = this.#lifetime;
    const firstScript = await (await fetch('/diagnostics.js')).text();
    const options = { url, path, signal, firstScript, login: hasBlueprint ? undefined : true, recordPayloads: true };
    return FramedSandbox.start(this.iframe, options, this.state);
  }
}
