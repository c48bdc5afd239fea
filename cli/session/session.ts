/** One browser on one site. It judges nothing, and does not know who is asking. */

import { EventEmitter, once } from 'node:events';
import type { Frame, JSHandle, Page } from 'playwright-core';
import type { User, Who } from '../../crates/check/js/run.js';
import type { TimelineRecord, Tool } from '../../crates/host/js/types.js';
import type { Change } from './changes.js';
import { within } from './errors.js';
import { builtFile } from './files.js';
import { askToLeave, holdCourse, readNextTimer } from './in-page.js';
import type { Stage } from './stage.js';
import { tapProxy } from './tap.js';
import { Traffic } from './traffic.js';

const BINDING = '__toolhoistChanges';
const LOAD_LIMIT_MS = 30_000;
/** Past the proxy's own deadline for a call. */
const CALL_LIMIT_MS = 70_000;
const BLOCKED_AFTER_MS = 1000;
const HOLD_LIMIT_MS = 250;
const RESET_LIMIT_MS = 120_000;
const ANSWER_LIMIT_MS = 15_000;

/** What is true at one moment, beside what the changes have told. */
export interface Moment {
  /** On the clock of the proxy's records. */
  timelineNow: number;
  /** How many of the page's requests are unanswered. */
  requests: number;
  /** Milliseconds until the page's next timer. */
  nextTimer?: number;
  /** Whether the page was too busy to answer. */
  isBlocked: boolean;
}

export interface CallOptions {
  /** Cancels the call, in the tool too. */
  signal?: AbortSignal;
  /** Whether to wait for a page that the call began to load. Default: true. */
  settles?: boolean;
}

/** Emits `change`. Whatever acts on the site resolves once its page has loaded and the changes so far are told. */
export class Session<OnStage extends Stage = Stage> extends EventEmitter<{ change: [Change] }> {
  /** Every offered tool, as of the last change. */
  tools: Tool[] = [];
  #tap!: JSHandle<Awaited<ReturnType<typeof tapProxy>>>;
  #traffic: Traffic;
  #lastCall = 0;
  /** Whether a request has begun or ended since the last moment counted them. */
  #isMomentStale = false;
  #isOver = false;

  private constructor(
    readonly stage: OnStage,
    /** Stops all that was started for the session. */
    private readonly release: () => Promise<void>,
  ) {
    super();
    this.#traffic = new Traffic(stage.page, new URL(stage.siteUrl).origin, stage.frame, this.#tell);
    const crashed = (reason: string) => () => {
      this.#tell({ type: 'crashed', reason });
      this.#isOver = true;
    };
    stage.page.on('crash', crashed('The page crashed.')).on('close', crashed('The browser closed.'));
  }

  static async start<OnStage extends Stage>(stage: OnStage, release: () => Promise<void>): Promise<Session<OnStage>> {
    const session = new Session(stage, release);
    const { page, siteUrl } = stage;
    const isSitePage = `origin === ${JSON.stringify(new URL(siteUrl).origin)}`;
    await Promise.all([
      page.addInitScript(`if (${isSitePage}) {\n${await builtFile('diagnostics.js')}\n}`),
      page.exposeBinding(BINDING, ({ frame }, changes: string) => {
        // Playwright gives the function to the site's frames too.
        if (frame === page.mainFrame()) JSON.parse(changes).forEach(session.#tell);
      }),
    ]);
    session.#tap = await page.evaluateHandle(tapProxy, BINDING);
    return session;
  }

  #tell = (change: Change): void => {
    if (this.#isOver) return;
    if (change.type === 'proxy') this.tools = change.tools ?? this.tools;
    if (change.type === 'requests') this.#isMomentStale = true;
    this.emit('change', change);
  };

  /** The top page, for a screenshot. */
  get page(): Page {
    return this.stage.page;
  }

  /** The site's frame. */
  get frame(): Frame {
    const frame = this.stage.frame();
    if (!frame) throw new Error('The site has no frame.');
    return frame;
  }

  get url(): string {
    return this.#traffic.url;
  }

  /** `target` is a path within the site, or a whole address. */
  async goto(target: string): Promise<void> {
    await this.#goTo(target, (url) => this.stage.open(url));
  }

  /** Changes the user, then opens `target` or reloads. `who` is a user or a role, or true for the usual one. */
  login(who: Who, target?: string): Promise<void> {
    return target === undefined
      ? this.#navigate(this.stage.login(who))
      : this.#goTo(target, (url) => this.stage.login(who, url));
  }

  /** Who is logged in, by whatever means that came about. */
  user(): Promise<User | undefined> {
    return within(ANSWER_LIMIT_MS, 'The site did not say who is logged in', this.stage.user());
  }

  /** Returns to a visitor with no page open, and in the sandbox to a fresh site. */
  async reset(): Promise<void> {
    await within(RESET_LIMIT_MS, 'The site did not start afresh', this.stage.reset());
    await this.#tap.evaluate((tap) => tap.restartTimeline());
  }

  /** Whether the open page has no unsaved changes. If so, or with `discard`, leaving it at once brings up no dialog. */
  async mayLeave(discard: boolean): Promise<boolean> {
    await this.settled();
    return within(ANSWER_LIMIT_MS, 'The page did not answer', this.frame.evaluate(askToLeave, discard));
  }

  back(): Promise<void> {
    return this.#navigate(this.stage.back());
  }

  reload(): Promise<void> {
    return this.#navigate(this.stage.reload());
  }

  /** Resolves as `proxy.call` does, with the tool's value or a failure. */
  async call(tool: string, input: object = {}, { signal, settles = true }: CallOptions = {}): Promise<unknown> {
    signal?.throwIfAborted();
    const request = { id: ++this.#lastCall, tool, input: JSON.stringify(input) };
    const answer = this.#tap.evaluate((tap, { id, tool, input }) => tap.call(id, tool, input), request);
    const cancel = () => this.#tap.evaluate((tap, id) => tap.cancel(id), request.id).catch(() => undefined);
    signal?.addEventListener('abort', cancel);
    const ended = within(CALL_LIMIT_MS, 'The call did not end', answer);
    const result = JSON.parse(await ended.finally(() => signal?.removeEventListener('abort', cancel)));
    if (settles) await this.settled();
    return result;
  }

  /** Waits for a navigation that has begun, and for its page's tools. */
  settled(): Promise<void> {
    const settle = async () => {
      // The proxy waits only so long for a navigation, and a slow server takes longer.
      do await this.#tap.evaluate((tap) => tap.settled());
      while (await this.#traffic.waitForNavigation());
    };
    return within(LOAD_LIMIT_MS, 'The page did not finish loading', settle());
  }

  /** Resolves at the next change that the last moment did not show, or after `ms`. */
  async nextChange(ms: number): Promise<void> {
    if (this.#isMomentStale) return;
    await once(this, 'change', { signal: AbortSignal.timeout(ms) }).catch(() => undefined);
  }

  /** Resolves once every change so far has been told. */
  catchUp(): Promise<Moment> {
    const look = async () => {
      // A page that is on its way out cannot answer, and counts as busy. It is asked before the records are, so that a
      // timer which fires in between shows in one or the other.
      const timer = Promise.resolve(this.stage.frame()?.evaluate(readNextTimer)).catch(() => 0);
      const answer = await within(BLOCKED_AFTER_MS, 'No answer', timer).catch(() => null);
      const page = { isBlocked: answer === null, nextTimer: answer === null ? 0 : answer };
      const { requests } = this.#traffic;
      this.#isMomentStale = false;
      return { ...page, requests, timelineNow: await this.#tap.evaluate((tap) => tap.catchUp()) };
    };
    return within(ANSWER_LIMIT_MS, 'A script has frozen the page: it did not answer', look());
  }

  /** The proxy's records since the last reset. */
  async timeline(): Promise<TimelineRecord[]> {
    const text = this.#tap.evaluate((tap) => tap.timeline());
    return JSON.parse(await within(ANSWER_LIMIT_MS, 'The page did not answer', text));
  }

  /** Values that must stay out of whatever is shown or stored. */
  async secrets(): Promise<string[]> {
    return [...(await this.page.context().cookies()).map(({ value }) => value), ...this.stage.secrets()];
  }

  close(): Promise<void> {
    this.#isOver = true;
    return this.release();
  }

  async #resolve(target: string): Promise<string> {
    // WordPress's own folder may lie outside the home address.
    if (target.startsWith(`${new URL(this.stage.siteUrl).origin}/`)) return target;
    const url = await this.#tap.evaluate((tap, target) => tap.resolve(target), target);
    if (url === undefined) throw new Error(`${target} is outside the site.`);
    return url;
  }

  /** A tool may have set its page to leave a moment later, which would cancel this navigation. */
  async #goTo(target: string, open: (url: string) => Promise<void>): Promise<void> {
    const url = new URL(await this.#resolve(target)).href;
    const hold = this.stage
      .frame()
      ?.evaluateHandle(holdCourse, url)
      .catch(() => undefined);
    await within(HOLD_LIMIT_MS, 'No answer', Promise.resolve(hold)).catch(() => undefined);
    const hasStrayed = this.#traffic.watchCourse(url);
    try {
      await this.#navigate(open(url));
    } finally {
      // After a download the page is still there.
      hold?.then((held) => held?.evaluate((controller) => controller.abort())).catch(() => undefined);
    }
    if (hasStrayed()) throw new Error('The page that was open went elsewhere first, and this one never opened.');
  }

  async #navigate(work: Promise<void>): Promise<void> {
    await within(LOAD_LIMIT_MS, 'The page did not load', work);
    // After a reset no page is open, and the proxy would wait a second for one.
    if (this.stage.frame()) await this.settled();
  }
}
