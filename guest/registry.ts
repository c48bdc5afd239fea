// Registers tools, rejecting what Chromium rejects in the order that it does.

import { fire } from './events.js';
import { offerNatively } from './native.js';
import { broadcast, byId, byName, type Execute, note, type Registration } from './state.js';
import { REGISTER, WITHDRAW } from './wire.js';

export type Dictionary = Record<string, unknown>;

let lastId = 0;

export const isObject = (value: unknown): value is Dictionary => Object(value) === value;

export function fail(message: string, name?: string): never {
  throw name ? new DOMException(message, name) : new TypeError(message);
}

/** Chromium ignores these members, so one that JSON cannot carry is left out and does not cost the tool. */
function ifSerializable(value: unknown): unknown {
  try {
    JSON.stringify(value);
    return value;
  } catch {}
}

export function secureOrigins(list: unknown = []): string[] {
  if (!isObject(list)) fail('Origins must be a list');
  return [...(list as unknown as string[])].map((entry) => {
    const url = URL.parse(entry);
    const isSecure = /^(https|wss|file|[\w-]+-extension):|\/\/((.+\.)?localhost|127(\.\d+){3}|\[::1])(:\d+)?$/;
    return url && isSecure.test(url.origin) ? url.origin : fail('Only secure origins are allowed', 'SecurityError');
  });
}

export function unregister(registration?: Registration): void {
  if (registration && byId.delete(registration.id)) {
    byName.delete(registration.name);
    registration.native?.abort();
    broadcast(WITHDRAW, registration.id);
    queueMicrotask(() => fire('toolchange'));
  }
}

export async function register(tool: Dictionary, options?: Dictionary, provided?: boolean): Promise<void> {
  // The member being read, so that the timeline can name the one at fault.
  let member = 'the tool';
  let name = '';
  let signal: AbortSignal | undefined;
  const read = <Value>(from: Dictionary | undefined, key: string, isValid: (value: unknown) => unknown) => {
    member = key;
    const value = from?.[key];
    return (isValid(value) ? value : fail(`${key} is ${value === undefined ? 'missing' : 'invalid'}`)) as Value;
  };
  const isGiven = (value: unknown) => value !== undefined;
  const isDictionary = (value: unknown) => value == null || isObject(value);
  try {
    name = `${read(tool, 'name', isGiven)}`;
    const description = `${read(tool, 'description', isGiven)}`;
    const execute = read<Execute>(tool, 'execute', (value) => typeof value === 'function');
    const hints = read<Dictionary | undefined>(tool, 'annotations', isDictionary);
    const inputSchema = read(tool, 'inputSchema', (value) => !isGiven(value) || isObject(value));
    read({ options }, 'options', isDictionary);
    signal = read(options, 'signal', (value) => !isGiven(value) || (value as AbortSignal)?.throwIfAborted);
    const origins = read(options, 'exposedTo', (value) => !isGiven(value) || isObject(value));

    member = 'name';
    if (byName.has(name)) fail('Duplicate tool name', 'InvalidStateError');
    if (!/^[\w.-]{1,128}$/.test(name)) fail('Invalid tool name', 'InvalidStateError');
    member = 'description';
    if (!description) fail('Description is required', 'InvalidStateError');
    read(tool, 'inputSchema', (value) => !value || JSON.stringify(value));
    const annotations: Dictionary = {};
    for (const key in hints) annotations[key] = ifSerializable(hints[key]);
    const text = JSON.stringify({
      name,
      title: isGiven(tool.title) ? `${tool.title}` : undefined,
      description,
      inputSchema,
      outputSchema: ifSerializable(tool.outputSchema),
      annotations: isGiven(hints) ? annotations : undefined,
    });
    member = '';
    signal?.throwIfAborted();
    member = 'exposedTo';
    const registration = { id: ++lastId, name, text, execute, exposedTo: secureOrigins(origins), provided };

    byName.set(name, registration);
    byId.set(lastId, registration);
    signal?.addEventListener('abort', () => unregister(registration));
    broadcast(REGISTER, lastId, text);
    offerNatively(registration);
  } catch (error) {
    // An abort is the page's own doing, not a fault.
    if (member)
      note('rejected', name, { member, error: `${(error as Error)?.name}`, message: `${(error as Error)?.message}` });
    throw error;
  }
  await 0;
  fire('toolchange');
  signal?.throwIfAborted();
}
