// What a tool returned or threw, as it goes on the wire.

import { type Dictionary, isObject } from './values.js';
import type { Reply } from './wire.js';

export function replyWithResult(value: unknown): Reply {
  // A symbol cannot be cloned, and would take the rest of its batch with it.
  if (typeof value === 'symbol') return { type: 'unserializable' };
  if (!isObject(value)) return { type: 'primitive', value };
  try {
    const text: string | undefined = JSON.stringify(value);
    // A function has no JSON, and natively arrives as `undefined`.
    return text === undefined ? { type: 'primitive', value: undefined } : { type: 'json', text };
  } catch {
    return { type: 'unserializable' };
  }
}

const ifPlain = (value: unknown) => (typeof value === 'string' || typeof value === 'number' ? value : undefined);

export function replyWithThrow(thrown: unknown): Reply {
  try {
    const given: Dictionary = isObject(thrown) ? thrown : { message: String(thrown ?? '') };
    const error = {
      message: ifPlain(given.message),
      // A DOMException inherits a legacy number, which would only mislead.
      code: Object.hasOwn(given, 'code') ? ifPlain(given.code) : undefined,
      status: ifPlain(given.status ?? (given.data as Dictionary | undefined)?.status),
      outcome: ifPlain(given.outcome),
    };
    return { type: 'threw', error };
  } catch {
    // Its getters threw too. The call still has to end.
    return { type: 'threw', error: {} };
  }
}
