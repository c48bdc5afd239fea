/** One tab's WordPress site. The top page commands it, and the service worker brings it requests. */

import { fetchOk } from '../download.js';
import type { SiteRequest, SiteResponse } from '../layout.js';
import type { Manifest } from '../manifest.js';
import { isSamePlugin, pluginFromFile } from '../plugins/plugin.js';
import { answerRequests } from '../requests.js';
import type { State } from '../state.js';
import type { Login, Problem, User } from '../types.js';
import { PageAhead } from './ahead.js';
import { forPages } from './cookies.js';
import { beginningNow, type Facts } from './facts.js';
import { difference, type Image, type Layer, layerOf, stack, without } from './image.js';
import { Keeper, notKept } from './keeper.js';
import type { Complaint } from './log.js';
import { activate, folderOf, inOrderOfNeed } from './plugins.js';
import { Server, withScript } from './server.js';
import { Session } from './session.js';
import { Software } from './software.js';
import type { KeptSite } from './store.js';
import { WordPress } from './wordpress.js';

export interface Setup {
  manifest: Manifest;
  folderUrl: string;
  siteUrl: string;
  /** The kept site to go on from. */
  keptUrl?: string;
  /** Whether the tab will know its site again. */
  isRemembered: boolean;
  /** The host's own script for every page. */
  firstScript?: string;
}

export type SiteEvent =
  | { type: 'progress'; stage: 'download' | 'start'; downloaded?: number }
  | { type: 'state'; changes: Partial<Pick<State, 'versions' | 'landingPage' | 'user' | 'notice'>> }
  | { type: 'plugins'; names: Record<string, string>; problems: Problem[] }
  | { type: 'log'; entries: Complaint[] }
  /** PHP began or ended a run. `url` is absent for what is not a request. */
  | { type: 'php'; isRunning: boolean; url?: string }
  /** A navigation was answered with a download or no content, so no page will load. */
  | { type: 'stayed' };

/** Files that a site writes, and that may hold its address. */
const GENERATED_TEXT = /^(?!wp-content\/(plugins|themes|languages)\/).*\.(css|js|json|html|php|txt|xml)$/;

export class Site {
  readonly #setup: Setup;
  readonly #software: Software;
  #emit!: (event: SiteEvent) => void;
  /** Events travel on a port of their own, and an answer must not overtake those that came before it. */
  #lastTold: unknown;
  #wordpress!: WordPress;
  #server!: Server;
  #session!: Session;
  #ahead!: PageAhead;
  /** The first that the host asked for. Its later ones differ only in their address. */
  #navigation?: SiteRequest;
  #keeper!: Keeper;
  #facts!: Facts;
  #pageScript = '';
  /** The prepared site at this tab's address, until a plugin changes. */
  #fresh?: { layer: Layer; facts: Facts };
  #lastKept?: { image: Image; notes: string };
  #queue: Promise<unknown> = Promise.resolve();

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#software = new Software(setup.manifest, setup.folderUrl);
  }

  /** `login` is for a new site. Resolves with whether the tab's kept site goes on. */
  async boot(login: Login | undefined, tell: (event: SiteEvent) => unknown): Promise<boolean> {
    const emit = (event: SiteEvent) => {
      this.#lastTold = tell(event);
    };
    const { manifest, siteUrl, keptUrl, isRemembered } = this.#setup;
    const notify = (notice?: string) => emit({ type: 'state', changes: { notice } });
    this.#emit = emit;
    this.#keeper = new Keeper(siteUrl, notify);
    const [runtime, found, prepared, pageScript] = await Promise.all([
      this.#software.load((downloaded) => emit({ type: 'progress', stage: 'download', downloaded })),
      keptUrl ? this.#keeper.read(keptUrl) : undefined,
      keptUrl ? undefined : this.#software.preparedSite(),
      fetchOk(new URL('page-script.js', import.meta.url).href).then((response) => response.text()),
    ]);
    emit({ type: 'progress', stage: 'start' });
    this.#pageScript = pageScript;
    this.#wordpress = new WordPress(runtime, new URL(siteUrl), (entries) => emit({ type: 'log', entries }));
    this.#wordpress.onRun = (isRunning, url) => emit({ type: 'php', isRunning, url });
    this.#server = new Server(this.#wordpress, manifest);
    this.#ahead = new PageAhead(this.#wordpress);
    this.#session = new Session(this.#wordpress, (user) => emit({ type: 'state', changes: { user } }));
    this.#session.onScriptCookie = () => this.#inTurn(async () => {});

    const kept = found?.identity === manifest.identity ? found : undefined;
    if (kept) await this.#resume(kept);
    else await this.#startAfresh(login, prepared);
    if (found && !kept) notify('The sandbox has another Blueprint or other plugins now, so this site started afresh.');
    if (!isRemembered) notify(notKept('it refuses session storage'));

    answerRequests(this.#wordpress.url.pathname, (request) => this.#respond(request));
    this.#keeper.clearOldSites();
    this.#keep();
    this.#software.downloads.keepOnly(manifest);
    await this.#lastTold;
    return kept !== undefined;
  }

  reset(login?: Login): Promise<void> {
    return this.#command(async () => {
      this.#emit({ type: 'state', changes: { notice: this.#keeper.notice } });
      await this.#startAfresh(login);
    });
  }

  /** Resolves with whether the user changed. */
  login(who: Login): Promise<boolean> {
    return this.#command(() => this.#session.logIn(who));
  }

  currentUser(): Promise<User | null> {
    return this.#inTurn(() => this.#session.currentUser());
  }

  runPhp(code: string, loadWordPress: boolean): Promise<string> {
    return this.#command(() => this.#wordpress.runSnippet(String(code), loadWordPress, this.#session.homeCookies));
  }

  async renderAhead(url: string): Promise<void> {
    if (!this.#navigation) return;
    const request = { ...this.#navigation, url };
    await this.#inTurn(async () => {
      const [route, cookie] = [this.#server.route(request), this.#session.cookiesFor(request)];
      if ('file' in route) await this.#ahead.render(request, cookie, () => this.#server.run(route, request, cookie));
    });
  }

  switchPlugin(slug: string, active: boolean): Promise<void> {
    return this.#command(async () => {
      const known = this.#facts.plugins[slug];
      await this.#wordpress.switchPlugin(known ? `${slug}/${known.main}` : slug, active ? 'on' : 'off');
      if (known) this.#facts.plugins[slug] = { ...known, isOff: !active, failure: undefined };
      this.#announcePlugins();
    });
  }

  /** Rejects if the file is no plugin. One that cannot be activated becomes a problem. */
  async installFile(file: File): Promise<void> {
    const plugin = pluginFromFile(file.name, new Uint8Array(await file.arrayBuffer()));
    await this.#command(async () => {
      // A second download of a plugin has another name, and a second copy would be a fatal error.
      const { slug } = Object.values(this.#facts.plugins).find((known) => isSamePlugin(known, plugin)) ?? plugin;
      const { disk } = this.#wordpress.runtime;
      const revision = this.#facts.plugins[slug]?.revision;
      disk.image = stack(without(folderOf(slug), disk.image), layerOf(plugin.files, Date.now(), `${folderOf(slug)}/`));
      await activate(this.#wordpress, this.#facts, { ...plugin, slug, revision });
      this.#announcePlugins();
    });
  }

  /** Resolves with whether any plugin's files changed. */
  refreshPlugins(): Promise<boolean> {
    return this.#command(async () => {
      const { disk } = this.#wordpress.runtime;
      const own = this.#ownLayer();
      const changed = await this.#software.refresh();
      if (changed.length > 0) this.#fresh = undefined;
      disk.image = stack(
        this.#software.base,
        changed.map(folderOf).reduce((layer, folder) => without(folder, layer), own),
      );
      await this.#activateChangedPlugins();
      return changed.length > 0;
    });
  }

  async #startAfresh(login?: Login, prepared?: { layer: Layer; notes: Facts }): Promise<void> {
    if (this.#fresh) await this.#load(this.#fresh.layer, beginningNow(this.#fresh.facts));
    else {
      const { layer, notes } = prepared ?? (await this.#software.preparedSite());
      await this.#load(layer, beginningNow(notes));
      this.#fresh = { layer: this.#ownLayer(), facts: structuredClone(this.#facts) };
    }
    const { log } = this.#facts;
    if (log.length > 0) this.#emit({ type: 'log', entries: log });
    await this.#activateChangedPlugins(false);
    this.#session.restore([]);
    await this.#session.logIn(login ?? this.#facts.login ?? false);
  }

  async #resume({ layer, facts, cookies }: KeptSite & { layer: Layer }): Promise<void> {
    await this.#load(layer, facts);
    await this.#activateChangedPlugins();
    await (facts.url === this.#facts.url ? this.#session.restore(cookies) : this.#session.inherit(cookies));
  }

  async #load(layer: Layer, facts: Facts): Promise<void> {
    const { manifest, siteUrl } = this.#setup;
    this.#facts = { ...structuredClone(facts), url: siteUrl };
    this.#wordpress.runtime.disk.image = stack(this.#software.base, layer);
    this.#wordpress.setConstants({ ...facts.constants, TOOLHOIST_ALLOWED_HOSTS: manifest.hosts.join(' ') });
    if (facts.url !== siteUrl) {
      const files = [...layer].filter(([path, entry]) => entry?.kind === 'file' && GENERATED_TEXT.test(path));
      await this.#wordpress.moveFrom(
        facts.url,
        files.map(([path]) => path),
      );
    }
    this.#emit({ type: 'state', changes: { versions: manifest.versions, landingPage: facts.landingPage } });
  }

  /** Activation hooks and rewrite rules belong to the code, so new code needs them run again. */
  async #activateChangedPlugins(retryFailures = true): Promise<void> {
    for (const plugin of inOrderOfNeed(this.#software.plugins)) {
      const known = this.#facts.plugins[plugin.slug];
      const isDue = known?.revision !== plugin.revision || (retryFailures && known.failure);
      if (isDue && !known?.isOff) await activate(this.#wordpress, this.#facts, plugin);
    }
    this.#announcePlugins();
  }

  #announcePlugins(): void {
    const names: Record<string, string> = {};
    const problems: Problem[] = [];
    for (const { slug, name, failure, isOff } of Object.values(this.#facts.plugins)) {
      if (failure) problems.push({ title: `${name} could not be activated`, detail: failure, plugin: slug });
      else if (!isOff) names[slug] = name;
    }
    for (const plugin of this.#software.manifest.plugins) {
      if ('error' in plugin)
        problems.push({ title: `${plugin.slug} could not be read`, detail: plugin.error, plugin: plugin.slug });
    }
    this.#emit({ type: 'plugins', names, problems });
  }

  async #respond(request: SiteRequest): Promise<SiteResponse> {
    const route = this.#server.route(request);
    let response: SiteResponse;
    if ('status' in route) response = route;
    else {
      response = await this.#inTurn(() =>
        this.#session.exchange(
          request,
          async (cookie) => this.#ahead.take(request, cookie) ?? this.#server.run(route, request, cookie),
        ),
      );
      this.#followPluginsScreen(response);
      // Whoever is told that a change was made may reload at once.
      if (request.method !== 'GET') await this.#keeper.saved;
    }
    if (!request.isNavigation) return response;
    this.#navigation ??= request;
    const isDownload = response.headers.some(
      ([name, value]) => name === 'content-disposition' && value.startsWith('attachment'),
    );
    if (isDownload || response.status === 204) this.#emit({ type: 'stayed' });
    if (isDownload) return response;
    const cookies = encodeURIComponent(JSON.stringify(forPages(this.#session.cookies)));
    const { firstScript } = this.#setup;
    const hostTag = firstScript ? `<script>${firstScript}</script>` : '';
    return withScript(response, `<script data-cookies="${cookies}">${this.#pageScript}</script>${hostTag}`);
  }

  /** The must-use plugin names the active plugins in the answer to a request that changed them. */
  #followPluginsScreen({ headers }: SiteResponse): void {
    const [, list] = headers.find(([name]) => name === 'toolhoist-active-plugins') ?? [];
    if (list === undefined) return;
    const active: string[] = JSON.parse(list);
    for (const known of Object.values(this.#facts.plugins)) {
      if (active.includes(`${known.slug}/${known.main}`)) Object.assign(known, { isOff: false, failure: undefined });
      else if (!known.failure) known.isOff = true;
    }
    this.#announcePlugins();
    this.#inTurn(async () => {});
  }

  /** There is one PHP process. The site is saved between turns, when it is whole. */
  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(task).finally(() => this.#keep());
    this.#queue = result.catch(() => {});
    return result;
  }

  #command<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.#inTurn(task).finally(() => Promise.all([this.#keeper.saved, this.#lastTold]));
  }

  /** Most requests change nothing. */
  #keep(): void {
    const { image } = this.#wordpress.runtime.disk;
    const { cookies } = this.#session;
    const notes = JSON.stringify([cookies, this.#facts.plugins]);
    if (this.#lastKept?.image === image && this.#lastKept.notes === notes) return;
    this.#lastKept = { image, notes };
    const { identity } = this.#setup.manifest;
    this.#keeper.save({ identity, facts: structuredClone(this.#facts), cookies, usedAt: Date.now() }, this.#ownLayer());
  }

  #ownLayer(): Layer {
    return difference(this.#software.base, this.#wordpress.runtime.disk.image);
  }
}
