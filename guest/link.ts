// The port to one proxy, and the calls that came through it.

import type { Host } from './hosts.js';
import { isLoading } from './loading.js';
import { allNotes, noteForms } from './notes.js';
import { Outbox } from './outbox.js';
import { findById, registrations } from './registry.js';
import { replyWithResult, replyWithThrow } from './replies.js';
import { Run, type Runnable } from './run.js';
import { findService } from './services.js';
import type { CallId, Command, GuestMessage, Reply } from './wire.js';

export class Link implements Host {
  readonly #outbox: Outbox;
  readonly #running = new Map<CallId, Run>();

  /** `onRelease` runs when the host ends the link. */
  constructor(
    readonly origin: string,
    port: MessagePort,
    readonly onRelease: (reconnect: boolean) => void,
  ) {
    this.#outbox = new Outbox(port);
    port.onmessage = ({ data }: MessageEvent<Command[]>) => {
      for (const command of data) this.#obey(command);
    };
    for (const note of allNotes()) this.send({ type: 'note', note });
    for (const { id, descriptor } of registrations()) this.send({ type: 'register', registration: id, descriptor });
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

  #obey(command: Command): void {
    switch (command.type) {
      case 'run':
        this.#run(command.call, findById(command.registration), command.input);
        break;
      case 'serve': {
        const execute = findService(command.service);
        this.#run(command.call, execute && { execute }, command.input);
        break;
      }
      case 'abort':
        this.#abort(command.call);
        break;
      case 'ping':
        noteForms();
        this.send({ type: 'pong', serial: command.serial });
        break;
      case 'release':
        this.#close();
        for (const call of this.#running.keys()) this.#abort(call);
        this.onRelease(command.reconnect);
    }
  }

  async #run(call: CallId, tool: Runnable | undefined, input: string): Promise<void> {
    if (!tool) return this.#reply(call, { type: 'missing' });
    const run = new Run(tool);
    const onAsking = (began: boolean) => {
      this.send({ type: 'asking', call, began });
      // The question may be a `confirm()`, which blocks the thread before any microtask runs.
      this.#outbox.flush();
    };
    this.#running.set(call, run);
    try {
      this.#reply(call, replyWithResult(await run.start(JSON.parse(input), onAsking)));
    } catch (thrown) {
      this.#reply(call, replyWithThrow(thrown));
    }
  }

  #reply(call: CallId, reply: Reply): void {
    this.#running.delete(call);
    this.send({ type: 'reply', call, reply });
    // With no other result to wait for, the batch is whole.
    if (this.#running.size === 0) this.#outbox.flush();
  }

  #abort(call: CallId): void {
    this.#running.get(call)?.cancel();
    this.#running.delete(call);
  }

  #close(): void {
    this.#outbox.flush();
    this.#outbox.port.close();
  }
}
