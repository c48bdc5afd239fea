const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*|[{}]/g;

const digitsOf = (number: string) => number.replace(/e.*|[-.]/gi, '').replace(/^0+|0+$/g, '');

/** `JSON.parse`, but it throws where that would round a number or drop a member in silence. `what` names the text. */
export function parseExactly(what: string, text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Error(`${what} is not valid JSON: ${(error as Error).message}`);
  }
  const keysOfOpenObjects: Set<string>[] = [];
  for (const [token, string, colon] of text.matchAll(TOKEN)) {
    if (token === '{') keysOfOpenObjects.push(new Set());
    else if (token === '}') keysOfOpenObjects.pop();
    else if (string && colon) {
      const [key, keys] = [JSON.parse(string), keysOfOpenObjects.at(-1)];
      if (keys?.has(key)) throw new Error(`${what} has ${string} twice, and only the last would arrive.`);
      keys?.add(key);
    } else if (!string) {
      const sent = JSON.stringify(Number(token));
      if (digitsOf(sent) !== digitsOf(token)) {
        throw new Error(`${what} has ${token}, which JavaScript cannot hold. It would arrive as ${sent}.`);
      }
    }
  }
  return value;
}
