/** Between a tool's input schema and the text in a form. An empty field is a property left out. */

import { isObject } from './format.js';

export interface Field {
  name: string;
  /** `json` takes whatever the simpler kinds cannot. */
  kind: 'text' | 'number' | 'choice' | 'json';
  type: string;
  required: boolean;
  description?: string;
  placeholder?: string;
  /** As JSON. */
  choices: string[];
}

export function fieldsOf(schema: Record<string, unknown> = {}): Field[] {
  return Object.entries(isObject(schema.properties) ? schema.properties : {}).map(([name, given]) => {
    const property = isObject(given) ? given : {};
    const types = [property.type].flat().filter((type) => typeof type === 'string');
    const [type, ...others] = types.filter((type) => type !== 'null');
    const only = others.length === 0 ? type : undefined;
    const constants = Array.isArray(property.oneOf) ? property.oneOf.map((option) => option?.const) : [undefined];
    const listed = Array.isArray(property.enum) ? property.enum : constants.includes(undefined) ? [] : constants;
    const choices = (listed.length === 0 && only === 'boolean' ? [true, false] : listed).map((value) =>
      JSON.stringify(value),
    );
    const isNumber = only === 'number' || only === 'integer';
    const kind = choices.length > 0 ? 'choice' : only === 'string' ? 'text' : isNumber ? 'number' : 'json';
    const field: Field = {
      name,
      kind,
      type: types.join(' | '),
      required: Array.isArray(schema.required) && schema.required.includes(name),
      description: typeof property.description === 'string' ? property.description : undefined,
      choices,
    };
    const example = kind === 'json' ? ({ array: '[…]', object: '{…}' }[only as string] ?? 'JSON') : undefined;
    return { ...field, placeholder: 'default' in property ? textOf(field, property.default) : example };
  });
}

export function textOf(field: Field, value: unknown): string {
  return field.kind === 'text' && typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

/** `base` with the edited fields put over it. Whatever the form cannot show is kept. */
export function applyEdits(base: object, fields: Field[], edits: Map<string, string>): object {
  const input = new Map(Object.entries(base));
  for (const { name, kind } of fields) {
    const text = edits.get(name);
    if (text === '') input.delete(name);
    else if (text !== undefined) {
      input.set(name, kind === 'text' ? text : kind === 'number' ? Number(text) : parse(`"${name}"`, text));
    }
  }
  return Object.fromEntries(input);
}

export function parseInput(text: string): object {
  const input = parse('The input', text.trim() || '{}');
  if (!isObject(input)) throw new Error('The input must be a JSON object.');
  return input;
}

function parse(what: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${what} is not valid JSON: ${(error as Error).message}`);
  }
}
