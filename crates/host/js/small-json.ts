/** The most that JSON needs for one character of a text, as in `\u0000`. */
const CHARACTER_BYTES = 6;
/** The most that it needs for a number, or for the punctuation around any value. */
const VALUE_BYTES = 26;

/**
 * Whether `value` is plain data whose JSON is sure to fit in `limit` bytes.
 *
 * It reads no text, so it takes a fraction of what writing the JSON would. From wasm, each step would cross into the page.
 */
export function isSmallJson(value: unknown, limit: number): boolean {
  const pending = [value];
  for (let bytes = 0; pending.length > 0; ) {
    const next = pending.pop();
    bytes += VALUE_BYTES + (typeof next === 'string' ? next.length * CHARACTER_BYTES : 0);
    if (bytes + pending.length * VALUE_BYTES > limit) return false;
    if (typeof next === 'string' || typeof next === 'boolean' || next === null || Number.isFinite(next)) continue;
    if (Array.isArray(next)) for (const item of next) pending.push(item);
    else if (isPlainObject(next)) for (const key in next) pending.push(key, next[key]);
    else return false;
  }
  return true;
}

const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  value !== undefined && Object.getPrototypeOf(value) === Object.prototype;
