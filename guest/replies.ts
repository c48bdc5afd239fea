// What a tool returned or threw, as it goes on the wire.

import { SUBMITTED } from './run.js';
import { type Dictionary, isObject, toJson } from './values.js';
import { LONG_TEXT, PAYLOAD_BYTES, type Reply } from './wire.js';

/** The host would refuse it, but only after it had taken it into its heap. */
const isTooLong = (value: unknown) => typeof value === 'string' && value.length > PAYLOAD_BYTES;

export function replyWithResult(value: unknown): Reply {
  if (value === SUBMITTED) return { type: 'submitted' };
  // A symbol cannot be cloned, and would take the rest of its batch with it.
  if (typeof value === 'symbol') return { type: 'unserializable' };
  if (isTooLong(value)) return { type: 'too_large' };
  if (!isObject(value)) return { type: 'primitive', value };
  try {
    const text: string | undefined = toJson(value);
    if (isTooLong(text)) return { type: 'too_large' };
    // A function has no JSON, and natively arrives as `undefined`.
    return text === undefined ? { type: 'primitive', value: undefined } : { type: 'json', text };
  } catch {
    return { type: 'unserializable' };
  }
}

function ifPlain(value: unknown): string | number | undefined {
  if (typeof value === 'string') return value.slice(0, LONG_TEXT);
  return typeof value === 'number' ? value : undefined;
}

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
