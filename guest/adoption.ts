// Tools that went to another context before the guest could step in. They stay there, and are the guest's too.

import * as globals from './globals.js';
import { registerTool } from './register-tool.js';
import { type Execute, findByName } from './registry.js';
import { type Dictionary, toJson } from './values.js';

interface Listed extends Dictionary {
  name: string;
}

export interface ListingContext {
  /** Playground's, with each `execute`. */
  tools?: unknown;
  getTools?(): Promise<Listed[]>;
  executeTool?(tool: Listed, input: object, options: object): Promise<string>;
  addEventListener?(type: string, listener: () => void): void;
}

const DESCRIBING = ['title', 'description', 'inputSchema', 'outputSchema', 'annotations'];

const adopted = new Map<string, { from: ListingContext; controller: AbortController }>();

/** What the guest itself has offered. A list may still show it after it was withdrawn. */
const ownNames = new Set<string>();

export const neverAdopt = (name: string) => ownNames.add(name);
export const isAdopted = (name: string) => adopted.has(name);

async function toolsOf(context: ListingContext): Promise<Listed[]> {
  if (Array.isArray(context.tools)) return context.tools;
  try {
    return (await context.getTools?.())?.filter((tool) => (tool.window ?? tool.source) === window) ?? [];
  } catch {
    // This frame may not use it, so it has none.
    return [];
  }
}

function executeThrough(context: ListingContext, tool: Listed): Execute {
  return async (input, { signal }) => {
    // Some contexts take an object and others JSON text. This serves as both.
    Object.defineProperty(input, Symbol.toPrimitive, { value: () => toJson(input) });
    const text = await context.executeTool?.(tool, input, { signal });
    try {
      return JSON.parse(text as string);
    } catch {
      return text;
    }
  };
}

export async function adoptToolsOf(from: ListingContext): Promise<void> {
  for (const tool of await toolsOf(from)) {
    const { name, execute = executeThrough(from, tool) } = tool;
    if (findByName(name) || ownNames.has(name)) continue;
    const controller = new globals.AbortController();
    adopted.set(name, { from, controller });
    from.addEventListener?.('toolchange', dropWithdrawnTools);
    // A list has `null` or an empty text for what was not given.
    const given = Object.fromEntries(DESCRIBING.map((key) => [key, tool[key] || undefined]));
    // A rejection is in the timeline.
    registerTool({ ...given, name, execute }, { signal: controller.signal }).catch(() => {});
  }
}

export function dropWithdrawnTools(): void {
  adopted.forEach(async ({ from, controller }, name) => {
    if ((await toolsOf(from)).some((tool) => tool.name === name)) return;
    adopted.delete(name);
    controller.abort();
  });
}
