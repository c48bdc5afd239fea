// Runs a tool, and puts what came of it on the wire.

import { fire } from './events.js';
import { type Dictionary, isObject } from './registry.js';
import { note, type Registration } from './state.js';
import { JSON_TEXT, PRIMITIVE, type Send, THREW, UNSERIALIZABLE } from './wire.js';

/** One run of a tool, or of a service, which has no name and fires no events. */
export class Run {
  readonly #controller = new AbortController();

  constructor(readonly tool: Pick<Registration, 'name' | 'execute'>) {}

  /** Gives what the tool returns, or throws what it throws. */
  start(input: object, onAsking?: (began: boolean) => void): unknown {
    const { name, execute } = this.tool;
    const requestUserInteraction = async (callback: () => unknown) => {
      note('legacy', 'requestUserInteraction');
      onAsking?.(true);
      try {
        return await callback();
      } finally {
        onAsking?.(false);
      }
    };
    try {
      return execute(input, { signal: this.#controller.signal, requestUserInteraction });
    } finally {
      if (name) fire('toolactivated', name);
    }
  }

  cancel(): void {
    this.#controller.abort();
    if (this.tool.name) fire('toolcancel', this.tool.name);
  }
}

/** A run for a caller in this document, which ends early if that caller aborts. */
export function runLocally(tool: Registration, input: object, signal?: AbortSignal): Promise<unknown> {
  const run = new Run(tool);
  let onAbort = () => {};
  return new Promise((resolve, reject) => {
    onAbort = () => {
      reject(signal?.reason);
      run.cancel();
    };
    signal?.throwIfAborted();
    signal?.addEventListener('abort', onAbort);
    Promise.resolve(run.start(input)).then(resolve, reject);
  }).finally(() => signal?.removeEventListener('abort', onAbort));
}

export function sendResult(send: Send, call: number, value: unknown): void {
  try {
    // A symbol cannot be cloned, and would take the rest of its batch with it.
    if (typeof value === 'symbol') throw value;
    const text = isObject(value) && JSON.stringify(value);
    // A function has no JSON, and natively arrives as `undefined`.
    send(text ? JSON_TEXT : PRIMITIVE, call, text === false ? value : text);
  } catch {
    send(UNSERIALIZABLE, call);
  }
}

export function sendThrow(send: Send, call: number, thrown: unknown): void {
  const plain = (value: unknown) => (/^(string|number)/.test(typeof value) ? value : undefined);
  let body = {};
  try {
    const error: Dictionary = isObject(thrown) ? thrown : { message: String(thrown ?? '') };
    body = {
      message: plain(error.message),
      // A DOMException inherits a legacy number, which would only mislead.
      code: plain({ ...error }.code),
      status: plain(error.status ?? (error.data as Dictionary | undefined)?.status),
      outcome: plain(error.outcome),
    };
  } catch {
    // Its getters threw too. The call still has to end.
  }
  send(THREW, call, body);
}
