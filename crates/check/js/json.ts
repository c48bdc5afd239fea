/** JSON that Rust can read. A site's text may hold half a surrogate pair, which `JSON.stringify` writes as an escape. */
export function toJson(value: unknown): string {
  const text = JSON.stringify(value) ?? 'null';
  return text.replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, (found) => (found.length === 2 ? found : '\ufffd'));
}
