/** Carries out a run's commands in a session, and tells it what happened. It judges nothing. */

import { once } from 'node:events';
import type { Command, Observation, Run } from '../../crates/check/js/run.js';
import { causeOf, within } from '../session/errors.js';
import { type Change, openInSandbox, openOnSite, type Session } from '../session/index.js';
import { say } from '../terminal.js';
import type { Settings } from './arguments.js';

const ANSWER_LIMIT_MS = 15_000;
const EXIT_LIMIT_MS = 10_000;
/** A page that throws on every frame must not fill the report. */
const MOST_ERRORS = 20;

type News = Pick<Observation, 'records' | 'tools' | 'listed' | 'errors' | 'fatals' | 'status' | 'failure'>;

export async function drive(run: Run, settings: Settings, showProgress: () => void): Promise<void> {
  const { url, plugins, wordpress, storageState, account, timeoutMs } = settings;
  let session: Session | undefined;
  try {
    if (url === undefined) {
      session = await openInSandbox({ plugins, wordpress }, { onProgress: say });
      run.beginInSandbox(session.stage.siteUrl);
    } else {
      const onSite = await openOnSite({ url, account, storageState }, { onProgress: say });
      session = onSite;
      if (run.beginOnSite(onSite.stage.survey)) await onSite.stage.authenticate();
    }
    const driver = new Driver(session, timeoutMs);
    for (let command = run.advance(); command; showProgress()) command = run.advance(await driver.perform(command));
  } finally {
    // A browser that will not close must not cost the report. Playwright kills it when this process exits.
    await session?.close().catch(() => setTimeout(process.exit, EXIT_LIMIT_MS).unref());
  }
}

class Driver {
  #news?: News;

  constructor(
    private readonly session: Session,
    private readonly timeoutMs: number,
  ) {
    session.on('change', (change) => this.#note(change));
  }

  #note(change: Change): void {
    this.#news ??= { records: [], errors: [], fatals: [] };
    const news = this.#news;
    if (change.type === 'proxy') {
      news.records = news.records.concat(change.records);
      if (change.tools) Object.assign(news, { tools: change.tools, listed: change.listed });
    } else if (change.type === 'response') news.status = change.status;
    else if (change.type === 'unreachable') news.failure = change.reason;
    else if (change.type === 'fatal') news.fatals.push(change.message);
    else if (change.type === 'error' && news.errors.length < MOST_ERRORS) news.errors.push(change.error);
  }

  async perform(command: Command): Promise<Observation> {
    let result: unknown;
    let failure: string | undefined;
    try {
      result = await this.#carryOut(command);
    } catch (error) {
      failure = causeOf(error);
    }
    const [moment, secrets] = await Promise.all([this.session.catchUp(), this.session.secrets()]);
    const news = this.#news ?? { records: [], errors: [], fatals: [] };
    this.#news = undefined;
    const { url } = this.session;
    return { ...news, ...moment, url, secrets, result, now: performance.now(), failure: failure ?? news.failure };
  }

  async #carryOut(command: Command): Promise<unknown> {
    const { session } = this;
    switch (command.do) {
      case 'open':
        return command.logIn ? session.login(true, command.url) : session.goto(command.url);
      case 'login':
        return session.login(command.loggedIn);
      case 'back':
        return session.back();
      case 'reload':
        return session.reload();
      case 'click':
        await this.#click(command.selector);
        return session.settled();
      case 'fetch': {
        const answer = session.frame.evaluate(async (url) => (await fetch(url)).json(), command.url);
        return within(ANSWER_LIMIT_MS, 'The site did not answer', answer);
      }
      case 'watch':
        if (!this.#news) await once(session, 'change', { signal: AbortSignal.timeout(command.ms) }).catch(() => {});
        return session.settled();
      case 'call':
        return session.call(command.tool, command.input);
    }
  }

  async #click(selector: string): Promise<void> {
    const matches = this.session.frame.locator(`css=${selector}`);
    const visible = matches.filter({ visible: true });
    try {
      await visible.first().click({ timeout: this.timeoutMs, noWaitAfter: true });
    } catch (error) {
      if ((error as Error).name !== 'TimeoutError') throw error;
      if (await visible.count()) throw new Error('The element is covered, disabled or moving, and takes no click.');
      throw new Error(`No ${(await matches.count()) ? 'visible ' : ''}element matches the selector.`);
    }
  }
}
