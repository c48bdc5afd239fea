// Calls that have come and not started.
//
// While the page is blocked, calls queue up in the port, and so do their aborts, out of sight behind them. So a call that
// has waited is held until the host confirms that it has said everything.

import * as globals from './globals.js';
import type { CallId } from './wire.js';

/** A call that has waited no longer than this starts unconfirmed. */
const FRESH_MS = 50;

export class WaitingCalls {
  readonly #starts = new globals.Map<CallId, () => void>();
  #isConfirming = false;
  /** It doubles while no confirmation comes in time, so that a slow machine or a skewed clock stops nothing. */
  #freshMs = FRESH_MS;

  constructor(readonly askToConfirm: () => void) {}

  add(call: CallId, start: () => void): void {
    this.#starts.set(call, start);
  }

  remove(call: CallId): void {
    this.#starts.delete(call);
  }

  clear(): void {
    this.#starts.clear();
  }

  confirmed(): void {
    this.#isConfirming = false;
    this.#freshMs *= 2;
  }

  /** Every abort that the host sent up to `sentAt` has been heard. */
  startAll(sentAt: number): void {
    for (const [call, start] of this.#starts) {
      // Looked at for each call, since the one before may have blocked.
      if (globals.now() - sentAt > this.#freshMs) {
        if (!this.#isConfirming) this.askToConfirm();
        this.#isConfirming = true;
        return;
      }
      this.#starts.delete(call);
      start();
    }
    this.#freshMs = FRESH_MS;
  }
}
