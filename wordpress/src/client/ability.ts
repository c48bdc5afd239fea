// How an Ability's schemas and values map to a tool's, whose input is always an object.

import type { Place } from '../page.js';
import { modernSchema, type Schema } from './schema.js';

/** As core's REST API describes it. A missing schema is an empty one. */
export interface Ability {
  name: string;
  label: string;
  description: string;
  input_schema: Schema;
  output_schema: Schema;
  meta: { annotations: { readonly?: boolean | null; destructive?: boolean | null; idempotent?: boolean | null } };
}

/** What WordPress makes of an opt-in that covers the user. */
export interface Placement {
  where: Place[];
  hints: Record<string, boolean>;
}

export interface OfferedAbility extends Ability, Placement {
  /** Registered by a script, and run there. */
  inBrowser?: boolean;
}

export function readAbility<Given extends Ability>(given: Given): Given {
  return { ...given, input_schema: modernSchema(given.input_schema), output_schema: modernSchema(given.output_schema) };
}

const isEmpty = (value: object) => Object.keys(value).length === 0;
const allowsNull = (schema: Schema) => [schema.type].flat().includes('null');

function isObjectSchema({ type, properties }: Schema): boolean {
  const types = [type ?? (properties ? 'object' : 'any')].flat();
  return types.filter((name) => name !== 'null').join() === 'object';
}

/** Any other input travels in a member named `input`. */
const isWrapped = (schema: Schema) => !isEmpty(schema) && !isObjectSchema(schema);

export function describeTool({ name, label, description, input_schema, output_schema, hints }: OfferedAbility) {
  const required = 'default' in input_schema || allowsNull(input_schema) ? [] : ['input'];
  return {
    name: name.replaceAll('/', '__'),
    title: label,
    description,
    inputSchema: isWrapped(input_schema)
      ? { type: 'object', properties: { input: input_schema }, required, additionalProperties: false }
      : { properties: {}, ...input_schema, type: 'object' },
    ...(isEmpty(output_schema) ? {} : { outputSchema: output_schema }),
    annotations: hints,
  };
}

export function inputFromTool({ input_schema }: Ability, input: Record<string, unknown>): unknown {
  if (!isWrapped(input_schema)) return input;
  // Dropping the stray member would run the Ability on its default.
  const stray = Object.keys(input).find((key) => key !== 'input');
  if (stray !== undefined) throw new TypeError(`This tool takes only "input", not ${JSON.stringify(stray)}.`);
  return input.input;
}

/** WordPress refuses `{}` where there is no schema, wants it for an object, and uses a default only for no input. */
export function inputForRoute({ input_schema }: Ability, input: unknown): unknown {
  const isNothing = input === undefined || JSON.stringify(input) === '{}';
  if (!isNothing || isWrapped(input_schema)) return input;
  return isEmpty(input_schema) || 'default' in input_schema ? undefined : {};
}

/** PHP encodes an empty object as `[]`. The output schema says where one was meant. */
export function restoreObjects(value: unknown, schema: Schema | boolean | undefined): unknown {
  if (typeof value !== 'object' || !value || typeof schema !== 'object') return value;
  if (Array.isArray(value) && !isObjectSchema(schema)) return value.map((item) => restoreObjects(item, schema.items));
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [
      key,
      restoreObjects(member, schema.properties?.[key] ?? schema.additionalProperties),
    ]),
  );
}
