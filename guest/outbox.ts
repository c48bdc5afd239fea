// Gathers messages, so that the host gets what the page did in one go as one batch.

import type { GuestMessage } from './wire.js';

/** How many microtask turns must add nothing before a batch is posted. An `await registerTool()` takes fewer. */
const QUIET_TURNS = 6;

export class Outbox {
  #batch: GuestMessage[] = [];

  constructor(readonly port: MessagePort) {}

  add(message: GuestMessage): void {
    this.#batch.push(message);
    if (this.#batch.length === 1) this.#flushWhenQuiet(this.#batch);
  }

  flush(): void {
    if (this.#batch.length > 0) this.port.postMessage(this.#batch);
    this.#batch = [];
  }

  async #flushWhenQuiet(batch: GuestMessage[]): Promise<void> {
    for (let quietTurns = 0; quietTurns < QUIET_TURNS; ) {
      const { length } = batch;
      await Promise.resolve();
      if (batch !== this.#batch) return;
      quietTurns = batch.length === length ? quietTurns + 1 : 0;
    }
    this.flush();
  }
}
