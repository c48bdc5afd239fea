// The port to one proxy, and the calls that came through it.

import { catchUp } from './catch-up.js';
import * as globals from './globals.js';
import type { Host } from './hosts.js';
import { isLoading } from './loading.js';
import { allNotes } from './notes.js';
import { Outbox } from './outbox.js';
import { announcement, findById, registrations } from './registry.js';
import { replyWithResult, replyWithThrow } from './replies.js';
import { Run, type Runnable } from './run.js';
import { findService } from './services.js';
import { WaitingCalls } from './waiting-calls.js';
import type { Batch, CallId, Command, GuestMessage, Reply } from './wire.js';

export class Link implements Host {
  readonly #outbox: Outbox;
  readonly #running = new globals.Map<CallId, Run>();
  readonly #waiting = new WaitingCalls(() => this.#sendNow({ type: 'behind' }));

  /** `onRelease` runs when the host ends the link. */
  constructor(
    readonly origin: string,
    port: MessagePort,
    readonly onRelease: () => void,
  ) {
    this.#outbox = new Outbox(port);
    port.onmessage = ({ data: { sentAt, commands } }: MessageEvent<Batch>) => {
      for (const command of commands) this.#obey(command);
      this.#waiting.startAll(sentAt);
    };
    for (const note of allNotes()) this.send({ type: 'note', note });
    for (const registration of registrations()) this.send(announcement(registration));
    this.send({ type: 'loading', loading: isLoading() });
  }

  send(message: GuestMessage): void {
    this.#outbox.add(message);
  }

  /** The page is going, and natively its tools are not told. */
  sayGoodbye(): void {
    this.send({ type: 'goodbye' });
    this.#close();
  }

  /** The site no longer lists this host. */
  dismiss(): void {
    this.send({ type: 'dismissed' });
    this.#close();
    this.#abortAll();
  }

  /** What follows may block the thread before any microtask runs, as `confirm()` does. */
  #sendNow(message: GuestMessage): void {
    this.send(message);
    this.#outbox.flush();
  }

  #obey(command: Command): void {
    switch (command.type) {
      case 'run':
        this.#waiting.add(command.call, () => this.#run(command.call, findById(command.registration), command.input));
        break;
      case 'serve':
        this.#waiting.add(command.call, () => this.#run(command.call, findService(command.service), command.input));
        break;
      case 'abort':
        this.#abort(command.call);
        break;
      case 'proceed':
        this.#waiting.confirmed();
        break;
      case 'ping':
        catchUp();
        this.#sendNow({ type: 'pong', serial: command.serial });
        break;
      case 'release':
        this.#close();
        this.#abortAll();
        this.onRelease();
    }
  }

  async #run(call: CallId, tool: Runnable | undefined, input: string): Promise<void> {
    if (!tool) return this.#reply(call, { type: 'missing' });
    const run = new Run(tool);
    const onAsking = (began: boolean) => this.#sendNow({ type: 'asking', call, began });
    this.#running.set(call, run);
    try {
      this.#reply(call, replyWithResult(await run.start(JSON.parse(input), onAsking)));
    } catch (thrown) {
      this.#reply(call, replyWithThrow(thrown));
    }
  }

  #reply(call: CallId, reply: Reply): void {
    this.#running.delete(call);
    if (reply.type === 'submitted') this.send({ type: 'leaving', leaving: true });
    this.send({ type: 'reply', call, reply });
    // With no other result to wait for, the batch is whole.
    if (this.#running.size === 0) this.#outbox.flush();
  }

  #abortAll(): void {
    for (const call of this.#running.keys()) this.#abort(call);
  }

  #abort(call: CallId): void {
    this.#waiting.remove(call);
    this.#running.get(call)?.cancel();
    this.#running.delete(call);
  }

  #close(): void {
    this.#waiting.clear();
    this.#outbox.flush();
    this.#outbox.port.close();
  }
}
