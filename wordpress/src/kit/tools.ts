import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import type {} from 'webmcp-types';
import { explainingFailure, toolError } from '../failure.js';

type InputOf<Schema> = Schema extends StandardSchemaV1 ? StandardSchemaV1.InferOutput<Schema> : Record<string, unknown>;

export interface ToolDefinition<Schema extends object = object> {
  name: string;
  title?: string;
  description: string;
  /** JSON Schema, which only describes the input, or a Standard Schema, which also validates it. */
  inputSchema?: Schema;
  /** What the agent is shown, for a Standard Schema that cannot convert itself. */
  inputJsonSchema?: object;
  outputSchema?: object;
  /** WebMCP's hints, such as `readOnlyHint` and `consequentialHint`. */
  annotations?: Record<string, boolean>;
  /** `signal` aborts when the call is cancelled or the tool is withdrawn. */
  execute(input: InputOf<Schema>, options: { signal: AbortSignal }): unknown;
}

type Standard = Partial<StandardSchemaV1.Props & StandardJSONSchemaV1.Props>;

const standardOf = (schema?: object): Standard | undefined => Object(schema)['~standard'];

/** Whether this document has WebMCP, from the browser, the guest or a polyfill. */
export function supported(): boolean {
  return Boolean(globalThis.document?.modelContext);
}

/** Tells agents that more tools are on their way. */
export function announce<Value>(work: Promise<Value>): Promise<Value> {
  document.modelContext?.waitForToolsUntil?.(work.catch(() => {}));
  return work;
}

/** Resolves with whether the tool is offered: false without WebMCP, or once `signal` has aborted. */
export async function registerTool<Schema extends object>(
  definition: ToolDefinition<Schema>,
  { signal }: { signal?: AbortSignal } = {},
): Promise<boolean> {
  const context = globalThis.document?.modelContext;
  if (!context) return false;
  const { inputSchema, inputJsonSchema, outputSchema, ...described } = definition;
  if (typeof definition.execute !== 'function') throw new TypeError(`${definition.name} has no execute function.`);
  const tool: WebMCP.ModelContextTool = {
    ...described,
    inputSchema: inputJsonSchema ?? toJsonSchema(definition.name, inputSchema, 'input'),
    outputSchema: toJsonSchema(definition.name, outputSchema, 'output'),
    execute: (given, call) =>
      explainingFailure(async () => {
        const joined = AbortSignal.any([call?.signal, signal].filter((part) => part !== undefined));
        const input = await validate(inputSchema, given ?? {});
        joined.throwIfAborted();
        return definition.execute(input as InputOf<Schema>, { ...call, signal: joined });
      }),
  };
  try {
    await context.registerTool<object, object>(tool, { signal });
    return true;
  } catch (error) {
    // A frame that may not have tools is like a browser that has none.
    if (signal?.aborted || Object(error).name === 'NotAllowedError') return false;
    throw error;
  }
}

function toJsonSchema(tool: string, schema: object | undefined, side: 'input' | 'output'): object | undefined {
  const standard = standardOf(schema);
  if (!standard) return schema;
  if (standard.jsonSchema) return standard.jsonSchema[side]({ target: 'draft-2020-12' });
  const member = side === 'input' ? 'inputJsonSchema' : 'outputSchema';
  throw new TypeError(`${tool}: this ${standard.vendor} schema cannot convert itself. Give JSON Schema as ${member}.`);
}

async function validate(schema: object | undefined, input: unknown): Promise<unknown> {
  const result = await standardOf(schema)?.validate?.(input);
  if (!result) return input;
  if (!result.issues) return result.value;
  const issues = result.issues.map(({ path = [], message }) => {
    const keys = path.map((step) => String(typeof step === 'object' ? step.key : step));
    return `${keys.join('.') || 'input'}: ${message}`;
  });
  throw toolError(`Invalid input. ${issues.join('; ')}`, { code: 'invalid_input' });
}
