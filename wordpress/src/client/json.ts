/** WordPress's JSON, or undefined. An empty body is null, for which WordPress sends none. */
export function parseJson(text: string): unknown {
  let json = text.trimEnd();
  // Cache plugins sign whatever they serve with HTML comments. No JSON ends like one.
  while (json.endsWith('-->') && json.includes('<!--')) json = json.slice(0, json.lastIndexOf('<!--')).trimEnd();
  try {
    return JSON.parse(json || 'null');
  } catch {
    return undefined;
  }
}
