// Runs a tool.

import { fire } from './events.js';
import * as globals from './globals.js';
import { noteLegacy } from './notes.js';
import type { Execute } from './registry.js';

/** A tool, or a service of the page, which has no name and fires no events. */
export interface Runnable {
  name?: string;
  execute: Execute;
  isForm?: boolean;
}

/** The result of a form that is on its way to another page. Where only JSON goes, it is Chromium's `null`. */
export const SUBMITTED = { toJSON: () => null };

export class Run {
  readonly #controller = new globals.AbortController();

  constructor(readonly tool: Runnable) {}

  /** Gives what the tool returns, or throws what it throws. */
  start(input: object, onAsking?: (began: boolean) => void): unknown {
    const { name, execute, isForm } = this.tool;
    const requestUserInteraction = async (callback: () => unknown) => {
      if (!isForm) noteLegacy('requestUserInteraction');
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
  const aborted = globals.Promise.withResolvers<never>();
  const onAbort = () => {
    aborted.reject(signal?.reason);
    run.cancel();
  };
  signal?.addEventListener('abort', onAbort);
  try {
    return await globals.Promise.race([aborted.promise, run.start(input)]);
  } finally {
    signal?.removeEventListener('abort', onAbort);
  }
}
