/** Carries out a run's commands in a session, and tells it what happened. It judges nothing. */

import type { Command, Observation, Run } from '../../crates/check/js/run.js';
import { causeOf, Refusal, within } from '../session/errors.js';
import { type Change, openInSandbox, openOnSite, type SandboxSite, type Session } from '../session/index.js';
import { say } from '../terminal.js';
import type { Settings } from './arguments.js';
import { click, fill, readText } from './gestures.js';
import { type Inquiries, inSandbox, onSite } from './inquiries.js';

const INQUIRY_LIMIT_MS = 60_000;
const EXIT_LIMIT_MS = 10_000;

type News = Pick<Observation, 'records' | 'tools' | 'listed' | 'budget' | 'clues' | 'status' | 'failure'>;

export async function drive(run: Run, settings: Settings, showProgress: () => void): Promise<void> {
  const { url, site, storageState, account, timeoutMs } = settings;
  let driver: Driver | undefined;
  try {
    if (url === undefined) {
      const session = await openInSandbox(site, { onProgress: say });
      driver = new Driver(session, inSandbox(session.stage), timeoutMs, session.stage);
      run.beginInSandbox(session.stage.siteUrl);
    } else {
      const session = await openOnSite({ url, account, storageState }, { onProgress: say });
      driver = new Driver(session, onSite(session.stage), timeoutMs);
      if (run.beginOnSite(session.stage.survey)) await session.stage.authenticate();
    }
    for (let command = run.advance(); command; showProgress()) command = run.advance(await driver.perform(command));
  } finally {
    // The report does not wait for this. Playwright kills a browser that will not close when this process exits.
    driver?.session.close().catch(() => setTimeout(process.exit, EXIT_LIMIT_MS).unref());
  }
}

class Driver {
  #news?: News;
  #pagesAhead = 0;

  constructor(
    readonly session: Session,
    private readonly inquiries: Inquiries,
    private readonly timeoutMs: number,
    private readonly sandbox?: SandboxSite,
  ) {
    session.on('change', (change) => this.#note(change));
  }

  #note(change: Change): void {
    this.#news ??= { records: [], clues: [] };
    const news = this.#news;
    if (change.type === 'proxy') {
      const { records, tools, listed, budget } = change;
      Object.assign(news, { records: news.records.concat(records) }, tools && { tools, listed, budget });
    } else if (change.type === 'clues') news.clues = news.clues.concat(change.clues);
    else if (change.type === 'response') news.status = change.status;
    else if (change.type === 'unreachable') news.failure = change.reason;
  }

  async perform(command: Command): Promise<Observation> {
    const { session } = this;
    let result: unknown;
    let failure: string | undefined;
    try {
      result = await this.#carryOut(command);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      failure = causeOf(error);
    }
    const [moment, secrets, user] = await Promise.all([session.catchUp(), session.secrets(), session.user()]);
    const news = this.#news ?? { records: [], clues: [] };
    this.#news = undefined;
    const outcome = { result, failure: failure ?? news.failure };
    // A request that waits for PHP to finish another page must not use up this one's time.
    moment.isBlocked ||= this.#pagesAhead > 0 && moment.requests > 0;
    return { ...news, ...moment, ...outcome, url: session.url, secrets, user, now: performance.now() };
  }

  /** Whatever goes wrong here will do so again when the page is opened. */
  async #renderAhead(url: string): Promise<void> {
    this.#pagesAhead++;
    await this.sandbox?.renderAhead(url).catch(() => undefined);
    this.#pagesAhead--;
  }

  async #carryOut(command: Command): Promise<unknown> {
    const { session, inquiries, timeoutMs } = this;
    const inquire = (answer: Promise<unknown>) => within(INQUIRY_LIMIT_MS, 'WordPress did not answer', answer);
    switch (command.do) {
      case 'open':
        return command.user === null ? session.goto(command.url) : session.login(command.user, command.url);
      case 'login':
        return session.login(command.user);
      case 'back':
        return session.back();
      case 'reload':
        return session.reload();
      case 'reset':
        return session.reset();
      case 'plugin':
        await inquire(Promise.resolve(this.sandbox?.setPluginActive(command.slug, command.active)));
        return session.url.startsWith('http') ? session.reload() : undefined;
      case 'click':
        await click(session.frame, command.selector, timeoutMs);
        return session.settled();
      case 'fill':
        await fill(session.frame, command.selector, command.value, timeoutMs);
        return session.settled();
      case 'call':
        return session.call(command.tool, command.input);
      case 'find_pages':
        return inquire(inquiries.findPages());
      case 'make_samples':
        return inquire(inquiries.makeSamples(command.pages));
      case 'read_account':
        return inquire(inquiries.readAccount());
      case 'render_ahead':
        return void this.#renderAhead(command.url);
      case 'watch':
        if (!this.#news) await session.nextChange(command.ms);
        await session.settled();
        return command.readText ? readText(session.frame, timeoutMs) : undefined;
    }
  }
}
