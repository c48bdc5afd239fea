// WordPress writes JSON Schema in a dialect of drafts 3 and 4, through PHP's arrays. Agents read draft 2020-12.

export interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  default?: unknown;
  [keyword: string]: unknown;
}

const TYPES: unknown[] = ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string'];
/** These name an old draft, or speak only to WordPress. */
const DROPPED = ['$schema', 'id', 'arg_options', 'context', 'readonly', 'additionalItems'];

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
/** PHP encodes a list with gaps in its keys as an object. */
const listOf = (value: unknown): unknown[] => (isObject(value) ? Object.values(value) : [value]);
const distinct = (values: unknown[]) => [...new Set(values)];
const child = (value: unknown) => (typeof value === 'boolean' ? value : modernSchema(value));

/** A valid 2020-12 schema that accepts what WordPress accepts by `given`. */
export function modernSchema(given: unknown): Schema {
  if (!isObject(given)) return {};
  const schema: Record<string, unknown> = {};
  for (const [keyword, value] of Object.entries(given)) {
    if (!DROPPED.includes(keyword)) schema[keyword] = modernValue(keyword, value);
  }
  if (Array.isArray(schema.items)) {
    schema.prefixItems = schema.items;
    schema.items = 'additionalItems' in given ? child(given.additionalItems) : undefined;
  }
  for (const [bound, exclusive] of [
    ['minimum', 'exclusiveMinimum'],
    ['maximum', 'exclusiveMaximum'],
  ] as const) {
    if (typeof given[exclusive] !== 'boolean') continue;
    schema[exclusive] = given[exclusive] ? schema[bound] : undefined;
    if (given[exclusive]) schema[bound] = undefined;
  }
  schema.required = requiredOf(given);
  if (schema.type === 'object' && Array.isArray(schema.default)) schema.default = { ...schema.default };
  return Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== undefined));
}

function modernValue(keyword: string, value: unknown): unknown {
  switch (keyword) {
    case 'properties':
    case 'patternProperties':
    case 'definitions':
    case '$defs':
      return Object.fromEntries(Object.entries(Object(value)).map(([name, member]) => [name, child(member)]));
    case 'anyOf':
    case 'oneOf':
    case 'allOf':
      return listOf(value).length > 0 ? listOf(value).map(child) : undefined;
    case 'items':
      return Array.isArray(value) && value.length > 0 ? value.map(child) : child(value);
    case 'additionalProperties':
    case 'not':
      return child(value);
    case 'enum':
      // WordPress ignores an empty list.
      return listOf(value).length > 0 ? distinct(listOf(value)) : undefined;
    case 'type': {
      // WordPress checks nothing for a type that it does not know.
      const types = distinct(listOf(value));
      if (types.length === 0 || !types.every((type) => TYPES.includes(type))) return undefined;
      return isObject(value) ? types : value;
    }
    default:
      return value;
  }
}

/** As in WordPress, a list on the object overrules each property's own `required: true`. */
function requiredOf({ required, properties }: Record<string, unknown>): unknown[] | undefined {
  if (isObject(required)) return distinct(listOf(required).map(String));
  const marked = Object.entries(Object(properties)).filter(([, member]) => Object(member).required === true);
  return marked.length > 0 ? marked.map(([name]) => name) : undefined;
}
