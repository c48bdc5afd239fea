// Looking at values that the page gave, which may be anything.

import * as globals from './globals.js';

export type Dictionary = Record<string, unknown>;

export const isObject = (value: unknown): value is Dictionary => Object(value) === value;

/** Throws a `DOMException` of that name, or else a `TypeError`. */
export function fail(message: string, name?: string): never {
  throw name ? new globals.DOMException(message, name) : new TypeError(message);
}

const SECURE_SCHEME = /^(https|wss|file|[\w-]+-extension):/;
const LOOPBACK_HOST = /\/\/((.+\.)?localhost|127(\.\d+){3}|\[::1])(:\d+)?$/;

/** The origins of a list such as `exposedTo`, which must all be secure. */
export function secureOrigins(list: unknown = []): string[] {
  if (!isObject(list)) fail('Origins must be a list');
  return [...(list as unknown as string[])].map((entry) => {
    const origin = globals.URL.parse(entry)?.origin ?? '';
    const isSecure = SECURE_SCHEME.test(origin) || LOOPBACK_HOST.test(origin);
    return isSecure ? origin : fail('Only secure origins are allowed', 'SecurityError');
  });
}

function keepList(this: Dictionary, key: string, value: unknown): unknown {
  return Array.isArray(this[key]) ? this[key] : value;
}

/** Prototype.js and MooTools give every list a `toJSON`, which would turn it into a string. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, 'toJSON' in [] ? keepList : undefined);
}
