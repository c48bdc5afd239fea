import type { Clue, Fact } from '../generated/types.js';

const waiting: Clue[] = [];

export function tell(fact: Fact): void {
  if (waiting.push({ page: location.href, ...fact }) > 1) return;
  queueMicrotask(() => top?.postMessage({ toolhoistClues: waiting.splice(0) }, '*'));
}

/** The stack above a function of ours. It is deep, since a framework may stand between a plugin and its call. */
export function stackAbove(own: (...parameters: never[]) => unknown): string {
  const holder = { stack: '' };
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  Error.captureStackTrace?.(holder, own);
  Error.stackTraceLimit = limit;
  return String(holder.stack);
}

type Method = (...parameters: unknown[]) => unknown;

/** Puts `around` in front of a method. A proxy keeps its name and its look, by which libraries know a native one. */
export function wrap(
  holder: object,
  name: string,
  around: (call: Method, parameters: unknown[], stack: () => string) => unknown,
): void {
  const original: unknown = Reflect.get(holder, name);
  if (typeof original !== 'function') return;
  const apply = (target: Method, self: unknown, parameters: unknown[]): unknown =>
    around(target.bind(self), parameters, () => stackAbove(apply));
  Reflect.set(holder, name, new Proxy(original as Method, { apply }));
}
