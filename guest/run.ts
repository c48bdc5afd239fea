// Runs a tool.

import { fire } from './events.js';
import { noteLegacy } from './notes.js';
import type { Execute } from './registry.js';

/** A tool, or a service of the page, which has no name and fires no events. */
export interface Runnable {
  name?: string;
  execute: Execute;
}

export class Run {
  readonly #controller = new AbortController();

  constructor(readonly tool: Runnable) {}

  /** Gives what the tool returns, or throws what it throws. */
  start(input: object, onAsking?: (began: boolean) => void): unknown {
    const { name, execute } = this.tool;
    const requestUserInteraction = async (callback: () => unknown) => {
      noteLegacy('requestUserInteraction');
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
export async function runLocally(tool: Runnable, input: object, signal?: AbortSignal): Promise<unknown> {
  signal?.throwIfAborted();
  const run = new Run(tool);
  const aborted = Promise.withResolvers<never>();
  const onAbort = () => {
    aborted.reject(signal?.reason);
    run.cancel();
  };
  signal?.addEventListener('abort', onAbort);
  try {
    return await Promise.race([aborted.promise, run.start(input)]);
  } finally {
    signal?.removeEventListener('abort', onAbort);
  }
}
