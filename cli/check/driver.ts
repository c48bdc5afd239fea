/** Carries out a run's commands in the browser, and tells it what happened. It judges nothing. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, JSHandle, Page } from 'playwright-core';
import type { Command, Observation } from '../../crates/check/js/run.js';
import { causeOf, within } from './errors.js';
import { readNextTimer, type Seen, tapProxy } from './in-page.js';
import { Traffic } from './traffic.js';

const LOAD_LIMIT_MS = 30_000;
/** Past the proxy's own deadline for a call. */
const CALL_LIMIT_MS = 70_000;
const ANSWER_LIMIT_MS = 15_000;

/** A site in a frame under a top page that has the proxy. It starts as a visitor, with no page open. */
export interface Target {
  page: Page;
  /** Besides its cookies. */
  secrets?: string[];
  frame(): Frame | undefined;
  open(url: string, logIn: boolean): Promise<void>;
  login(loggedIn: boolean): Promise<void>;
  back(): Promise<void>;
  reload(): Promise<void>;
}

export class Driver {
  #traffic: Traffic;

  private constructor(
    private readonly target: Target,
    private readonly tap: JSHandle<Awaited<ReturnType<typeof tapProxy>>>,
    private readonly timeoutMs: number,
  ) {
    this.#traffic = new Traffic(target.page, target.frame);
  }

  static async attach(target: Target, timeoutMs: number): Promise<Driver> {
    return new Driver(target, await target.page.evaluateHandle(tapProxy), timeoutMs);
  }

  async perform(command: Command): Promise<Observation> {
    let result: unknown;
    let failure: string | undefined;
    try {
      result = await this.#carryOut(command);
      await within(LOAD_LIMIT_MS, 'The page did not finish loading', this.#settle());
    } catch (error) {
      failure = causeOf(error);
    }
    const seen = await within(ANSWER_LIMIT_MS, 'A script has frozen the page: it did not answer', this.#look());
    return { ...seen, result, failure: failure ?? seen.failure };
  }

  async #carryOut(command: Command): Promise<unknown> {
    const navigation = (work: Promise<void>) => within(LOAD_LIMIT_MS, 'The page did not load', work);
    switch (command.do) {
      case 'open':
        return navigation(this.target.open(command.url, command.logIn));
      case 'login':
        return navigation(this.target.login(command.loggedIn));
      case 'back':
        return navigation(this.target.back());
      case 'reload':
        return navigation(this.target.reload());
      case 'click':
        return this.#click(command.selector);
      case 'fetch': {
        const answer = this.target.frame()?.evaluate(async (url) => (await fetch(url)).json(), command.url);
        return answer && within(ANSWER_LIMIT_MS, 'The site did not answer', answer);
      }
      case 'watch':
        return sleep(command.ms);
      case 'call': {
        const request = { tool: command.tool, input: JSON.stringify(command.input) };
        const answer = this.tap.evaluate((tap, { tool, input }) => tap.call(tool, input), request);
        return JSON.parse(await within(CALL_LIMIT_MS, 'The call did not end', answer));
      }
    }
  }

  async #click(selector: string): Promise<void> {
    const matches = this.target.frame()?.locator(`css=${selector}`);
    const visible = matches?.filter({ visible: true });
    try {
      await visible?.first().click({ timeout: this.timeoutMs, noWaitAfter: true });
    } catch (error) {
      if ((error as Error).name !== 'TimeoutError') throw error;
      if (await visible?.count()) throw new Error('The element is covered, disabled or moving, and takes no click.');
      throw new Error(`No ${(await matches?.count()) ? 'visible ' : ''}element matches the selector.`);
    }
  }

  /** The proxy waits only so long for a navigation, and a slow server takes longer. */
  async #settle(): Promise<void> {
    do await this.tap.evaluate((tap) => tap.settled());
    while (await this.#traffic.waitForNavigation());
  }

  async #look(): Promise<Observation> {
    const frame = this.target.frame();
    // A page that is on its way out cannot answer, and counts as busy.
    const timer = frame && within(1000, 'No answer', frame.evaluate(readNextTimer)).catch(() => 0);
    // Asked before the records, so that a timer which fires in between shows in one or the other.
    const [nextTimer, cookies] = await Promise.all([timer, this.target.page.context().cookies()]);
    const { requests } = this.#traffic;
    const seen: Seen = JSON.parse(await this.tap.evaluate((tap) => tap.look()));
    const now = performance.now();
    const secrets = [...cookies.map(({ value }) => value), ...(this.target.secrets ?? [])];
    return { ...seen, ...this.#traffic.take(), now, requests, nextTimer, secrets };
  }
}
