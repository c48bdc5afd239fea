/** The site as the server keeps it: started when first wanted, started again after a crash, and following its plugins. */

import type { Tool } from '../../crates/host/js/types.js';
import { type ServedSandbox, startSandbox } from '../serve.js';
import { say } from '../terminal.js';
import type { Settings } from './arguments.js';
import { Visit } from './visit.js';

export class Site {
  #served?: Promise<ServedSandbox>;
  #visit?: Promise<Visit>;
  /** One at a time, so that a call waits for a reload that an earlier one began. */
  #preparing: Promise<unknown> = Promise.resolve();
  /** Of the plugins that the browser has. */
  #pluginsVersion?: string;
  #isClosed = false;
  readonly #notices: string[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly onTools: (tools: Tool[]) => void,
  ) {}

  /** Resolves with a browser that has the plugins as they are on disk. After a failure, the next call tries again. */
  ready(): Promise<Visit> {
    const ready = this.#preparing.then(() => this.#prepare());
    this.#preparing = ready.catch(() => undefined);
    return ready;
  }

  /** What the agent should know that no call of its own has told it. */
  takeNotices(): string[] {
    return this.#notices.splice(0);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled([
      this.#visit?.then(({ session }) => session.close()),
      this.#served?.then((served) => served.close()),
    ]);
  }

  async #prepare(): Promise<Visit> {
    if (this.#isClosed) throw new Error('The server is closing.');
    const served = await this.#serve();
    const version = served?.pluginsVersion();
    if (!this.#visit) {
      this.#pluginsVersion = version;
      this.#visit = this.#start(served);
      this.#visit.catch(() => this.#forgetVisit());
    }
    const visit = await this.#visit;
    if (version !== this.#pluginsVersion && (await visit.reloadPlugins())) this.#pluginsVersion = version;
    return visit;
  }

  async #serve(): Promise<ServedSandbox | undefined> {
    if (this.settings.url !== undefined) return undefined;
    const { site, map } = this.settings;
    this.#served ??= startSandbox({ ...site, map, onProgress: say });
    return this.#served.catch((error) => {
      this.#served = undefined;
      throw error;
    });
  }

  async #start(served: ServedSandbox | undefined): Promise<Visit> {
    const visit = await Visit.start(this.settings, served, (notice) => this.#notices.push(notice));
    const { session } = visit;
    session.on('change', (change) => {
      if (change.type === 'proxy' && change.tools) this.onTools(change.tools);
      if (change.type !== 'crashed') return;
      const lost = served ? 'with a fresh site' : 'on the home page';
      this.#notices.push(`${change.reason} The work goes on in a new one, ${lost}.`);
      this.#forgetVisit();
      session.close().catch(() => undefined);
    });
    try {
      await visit.openFirstPage(this.settings);
      return visit;
    } catch (error) {
      await session.close().catch(() => undefined);
      throw error;
    }
  }

  #forgetVisit(): void {
    this.#visit = undefined;
    this.onTools([]);
  }
}
