// `registerTool`, which rejects what Chromium rejects, in the order that it does.

import { fire } from './events.js';
import * as globals from './globals.js';
import { takeNote } from './notes.js';
import { type Execute, findByName, type Registration, register, type Tool, unregister } from './registry.js';
import { type Dictionary, fail, isObject, secureOrigins, toJson } from './values.js';

export const VALID_NAME = /^[\w.-]{1,128}$/;

const isGiven = (value: unknown) => value !== undefined;
const isObjectIfGiven = (value: unknown) => !isGiven(value) || isObject(value);
const isDictionary = (value: unknown) => value == null || isObject(value);
const isSignalIfGiven = (value: unknown) => !isGiven(value) || Boolean((value as AbortSignal)?.throwIfAborted);

/** Reads the arguments, and remembers how far it got so that the timeline can name the member at fault. */
class Reading {
  name = '';
  /** `undefined` while the error would be an abort, which is the page's own doing. */
  member: string | undefined = 'the tool';
  signal?: AbortSignal;

  readTool(tool: Dictionary, options?: Dictionary): Tool {
    const name = `${this.#read(tool, 'name', isGiven)}`;
    this.name = name;
    const description = `${this.#read(tool, 'description', isGiven)}`;
    const execute = this.#read<Execute>(tool, 'execute', (value) => typeof value === 'function');
    const hints = this.#read<Dictionary | undefined>(tool, 'annotations', isDictionary);
    const inputSchema = this.#read(tool, 'inputSchema', isObjectIfGiven);
    this.#read({ options }, 'options', isDictionary);
    this.signal = this.#read(options, 'signal', isSignalIfGiven);
    const origins = this.#read(options, 'exposedTo', isObjectIfGiven);

    this.member = 'name';
    if (findByName(name)) fail('Duplicate tool name', 'InvalidStateError');
    if (!VALID_NAME.test(name)) fail('Invalid tool name', 'InvalidStateError');
    this.member = 'description';
    if (!description) fail('Description is required', 'InvalidStateError');
    this.#read(tool, 'inputSchema', (value) => !value || Boolean(JSON.stringify(value)));
    const descriptor = toJson({
      name,
      title: isGiven(tool.title) ? `${tool.title}` : undefined,
      description,
      inputSchema,
      outputSchema: ifSerializable(tool.outputSchema),
      annotations: isGiven(hints) ? serializableHints(hints) : undefined,
    });
    this.member = undefined;
    this.signal?.throwIfAborted();
    this.member = 'exposedTo';
    return { name, descriptor, execute, exposedTo: secureOrigins(origins) };
  }

  #read<Value>(from: Dictionary | undefined, key: string, isValid: (value: unknown) => boolean): Value {
    this.member = key;
    const value = from?.[key];
    if (!isValid(value)) fail(`${key} is ${isGiven(value) ? 'invalid' : 'missing'}`);
    return value as Value;
  }
}

/** Chromium ignores these members, so one that JSON cannot carry is left out and does not cost the tool. */
function ifSerializable(value: unknown): unknown {
  try {
    JSON.stringify(value);
    return value;
  } catch {
    return undefined;
  }
}

function serializableHints(hints: Dictionary | undefined): Dictionary {
  const kept: Dictionary = {};
  for (const key in hints) kept[key] = ifSerializable(hints[key]);
  return kept;
}

/** `onRegistered` runs at once, before the promise settles. */
export async function registerTool(
  tool: Dictionary,
  options?: Dictionary,
  onRegistered?: (registration: Registration) => void,
): Promise<void> {
  const reading = new Reading();
  try {
    const registration = register(reading.readTool(tool, options));
    reading.signal?.addEventListener('abort', () => unregister(registration));
    onRegistered?.(registration);
  } catch (thrown) {
    const { name, member } = reading;
    const error = thrown as Error | undefined;
    if (member) takeNote({ type: 'rejected', name, member, error: `${error?.name}`, message: `${error?.message}` });
    throw thrown;
  }
  await globals.Promise.resolve();
  fire('toolchange');
  reading.signal?.throwIfAborted();
}
