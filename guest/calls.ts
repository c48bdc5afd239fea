// Runs a tool, and puts what came of it on the wire.

import { type Dictionary, fire, isObject } from './registry.js';
import { note, type Registration } from './state.js';
import { JSON_TEXT, PRIMITIVE, type Send, THREW, UNSERIALIZABLE } from './wire.js';

export async function invoke(
  { name, execute }: Pick<Registration, 'name' | 'execute'>,
  input: object,
  signal = new AbortController().signal,
  onAsking?: (began: boolean) => void,
): Promise<unknown> {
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
    return execute(input, { signal, requestUserInteraction });
  } finally {
    if (name) fire('toolactivated', name);
  }
}

export function cancel(controller: AbortController, name: string): void {
  controller.abort();
  if (name) fire('toolcancel', name);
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
