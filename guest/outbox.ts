// Gathers messages, so that the host gets what the page did in one go as one batch.

import * as globals from './globals.js';
import type { GuestMessage } from './wire.js';

/** How many microtask turns must add nothing before a batch is posted. An `await registerTool()` takes fewer. */
const QUIET_TURNS = 6;
/** The host must take in a batch whole, so a flood reaches it in pieces that it can refuse and free in turn. */
const BATCH_CHARACTERS = 1024 * 1024;

function charactersOf(message: GuestMessage): number {
  if (message.type === 'register') return message.descriptor.length;
  if (message.type !== 'reply') return 0;
  const { reply } = message;
  const payload = reply.type === 'json' ? reply.text : reply.type === 'primitive' && reply.value;
  return typeof payload === 'string' ? payload.length : 0;
}

export class Outbox {
  #batch: GuestMessage[] = [];
  #characters = 0;

  constructor(readonly port: MessagePort) {}

  add(message: GuestMessage): void {
    this.#batch.push(message);
    this.#characters += charactersOf(message);
    if (this.#characters > BATCH_CHARACTERS) this.flush();
    else if (this.#batch.length === 1) this.#flushWhenQuiet(this.#batch);
  }

  flush(): void {
    if (this.#batch.length > 0) this.port.postMessage(this.#batch);
    this.#batch = [];
    this.#characters = 0;
  }

  async #flushWhenQuiet(batch: GuestMessage[]): Promise<void> {
    for (let quietTurns = 0; quietTurns < QUIET_TURNS; ) {
      const { length } = batch;
      await globals.Promise.resolve();
      if (batch !== this.#batch) return;
      quietTurns = batch.length === length ? quietTurns + 1 : 0;
    }
    this.flush();
  }
}
