/** Between a tool's input schema and the text in a form. What a field shows is sent, and an empty one is left out. */

import { parseExactly } from './exact-json.js';
import { isObject } from './format.js';

type Schema = Record<string, unknown>;

export interface Field {
  name: string;
  /** `mixed` takes text and more. `json` takes no text, or has a value that its own kind cannot show. */
  kind: 'text' | 'mixed' | 'json' | 'choice' | 'group';
  /** Empty if the schema allows any. */
  types: string[];
  required: boolean;
  description?: string;
  placeholder?: string;
  choices: { json: string; title?: string }[];
  /** Of a group. */
  fields: Field[];
}

/** What has been typed for one property: a text, or a group's members. */
export interface Draft {
  text?: string;
  /** Whether the text is JSON, whatever the field's kind. */
  isJson?: boolean;
  members?: Drafts;
}

export type Drafts = ReadonlyMap<string, Draft>;

const DEEPEST_GROUP = 4;

const schemaIn = (given: unknown): Schema => (isObject(given) ? given : {});
const branchesOf = ({ anyOf, oneOf }: Schema) => [anyOf, oneOf].find(Array.isArray)?.map(schemaIn) ?? [];
const typeOf = (value: unknown) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

export function fieldsOf(schema: Schema = {}, depth = 0): Field[] {
  return Object.entries(schemaIn(schema.properties)).map(([name, given]) => {
    const property = schemaIn(given);
    const types = typesOf(property);
    const choices = choicesOf(property, types);
    const fields = depth < DEEPEST_GROUP ? fieldsOf(property, depth + 1) : [];
    const field: Field = {
      name,
      kind: fields.length > 0 ? 'group' : choices.length > 0 ? 'choice' : kindOfText(types),
      types,
      required: Array.isArray(schema.required) && schema.required.includes(name),
      description: typeof property.description === 'string' ? property.description : undefined,
      choices,
      fields,
    };
    const items = choicesOf(schemaIn(property.items), []).map(({ json }) => json);
    const example = { array: `[${items.join(', ') || '…'}]`, object: '{…}' }[types.join()];
    return { ...field, placeholder: 'default' in property ? draftOf(field, property.default).text : example };
  });
}

function typesOf(schema: Schema): string[] {
  const own = [schema.type].flat().filter((type) => typeof type === 'string');
  const ofBranches = branchesOf(schema).map(typesOf);
  return own.length > 0 || ofBranches.some((types) => types.length === 0) ? own : [...new Set(ofBranches.flat())];
}

function choicesOf(schema: Schema, types: string[]): Field['choices'] {
  const branches = branchesOf(schema);
  const titled = branches.every((branch) => 'const' in branch) ? branches : [];
  const isFlag = types.includes('boolean') && types.every((type) => type === 'boolean' || type === 'null');
  const flags = isFlag ? [true, false, ...(types.includes('null') ? [null] : [])] : [];
  const values = [schema.enum, titled.map((branch) => branch.const), flags].find(
    (list): list is unknown[] => Array.isArray(list) && list.length > 0,
  );
  const titles = new Map(titled.map((branch) => [branch.const, branch.title]));
  return (values ?? []).map((value) => {
    const title = titles.get(value);
    return { json: JSON.stringify(value), title: typeof title === 'string' && title !== value ? title : undefined };
  });
}

function kindOfText(types: string[]): Field['kind'] {
  if (types.length === 0) return 'mixed';
  if (!types.includes('string')) return 'json';
  return types.length === 1 ? 'text' : 'mixed';
}

/** The fields as they must be shown for these drafts: with those that the schema lacks, and some as JSON. */
export function shownFields(fields: Field[], drafts: Drafts): Field[] {
  const names = new Set(fields.map(({ name }) => name));
  const extra = [...drafts.keys()].filter((name) => !names.has(name));
  const known = fields.map((field): Field => {
    const { isJson, text, members } = drafts.get(field.name) ?? {};
    // A plugin's new code may have changed the schema under a draft.
    if (members) return { ...field, kind: 'group' };
    return isJson || (text && field.kind === 'group') ? { ...field, kind: 'json' } : field;
  });
  return [...known, ...extra.map((name) => unknownField(name, drafts.get(name)))];
}

function unknownField(name: string, draft?: Draft): Field {
  const kind = draft?.members ? 'group' : draft?.isJson ? 'json' : 'mixed';
  return { name, kind, types: [], required: false, description: 'Not in the schema.', choices: [], fields: [] };
}

export function draftsOf(fields: Field[], input: object): Drafts {
  const byName = new Map(fields.map((field) => [field.name, field]));
  return new Map(
    Object.entries(input).map(([name, value]) => [name, draftOf(byName.get(name) ?? unknownField(name), value)]),
  );
}

function draftOf(field: Field, value: unknown): Draft {
  const json = JSON.stringify(value);
  if (field.kind === 'group' && isObject(value) && json !== '{}') return { members: draftsOf(field.fields, value) };
  if (field.kind === 'json' || field.kind === 'choice') return { text: json };
  const text = typeof value === 'string' ? value : json;
  // A text area turns a carriage return into a line feed.
  const isFaithful = text !== '' && !text.includes('\r') && field.kind !== 'group';
  return isFaithful && readsAsJson(field, text) === (text === json) ? { text } : { text: json, isJson: true };
}

/** Where a field takes text and more, JSON of a type that it takes is read as JSON. */
function readsAsJson({ kind, types }: Field, text: string): boolean {
  if (kind !== 'mixed') return kind !== 'text';
  const type = typeOfJson(text);
  return type !== undefined && takes(types, type);
}

const takes = (types: string[], type: string) =>
  types.length === 0 || types.includes(type) || (type === 'number' && types.includes('integer'));

function typeOfJson(text: string): string | undefined {
  try {
    return typeOf(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** How a text will be read, where the field alone does not make that plain. */
export function noteOn(field: Field, text: string): string | undefined {
  if (!text || field.kind === 'text') return undefined;
  if (!readsAsJson(field, text)) return 'Sent as text.';
  const type = typeOfJson(text);
  if (!type) return undefined;
  const sent = `Sent as ${{ string: 'text', null: 'null', array: 'an array', object: 'an object' }[type] ?? `a ${type}`}`;
  if (!takes(field.types, type)) return `${sent}, which the schema does not allow.`;
  if (type === 'string' && field.kind !== 'choice') return `${sent}, without the quotes.`;
  return field.kind === 'mixed' ? `${sent}. For text, put it in quotes.` : undefined;
}

/** Throws with the field's name. Only a `call` needs the required fields. */
export function inputOf(fields: Field[], drafts: Drafts, purpose: 'call' | 'show', path = ''): object {
  const entries = shownFields(fields, drafts).flatMap((field) => {
    const { name, kind, types, required } = field;
    const { text = '', members = new Map() } = drafts.get(name) ?? {};
    const what = `"${path}${name}"`;
    const isDue = required && purpose === 'call';
    if (kind === 'group') {
      const read = (purpose: 'call' | 'show') => inputOf(field.fields, members, purpose, `${path}${name}.`);
      return isDue || Object.keys(read('show')).length > 0 ? [[name, read(purpose)]] : [];
    }
    if (text === '' && isDue) throw new Error(`${what} is required. To call without it, switch to JSON.`);
    if (text === '') return [];
    if (!readsAsJson(field, text)) return [[name, text]];
    if (takes(types, 'number') && !takes(types, 'array') && !typeOfJson(text)) {
      throw new Error(`${what} takes a number, written as 12 or 0.5.`);
    }
    return [[name, parseExactly(what, text)]];
  });
  return Object.fromEntries(entries);
}

export function parseInput(text: string): object {
  const input = parseExactly('The input', text.trim() || '{}');
  if (!isObject(input)) throw new Error('The input must be a JSON object.');
  return input;
}
