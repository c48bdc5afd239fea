// The `modelContext` that plugins see: the current draft, and the older shapes that most of them still use.

import * as globals from './globals.js';
import { waitForToolsUntil } from './loading.js';
import { noteLegacy } from './notes.js';
import { registerTool } from './register-tool.js';
import { findByName, type Registration, registrations, unregister } from './registry.js';
import { runLocally, SUBMITTED } from './run.js';
import { type Dictionary, fail, isObject, secureOrigins, toJson } from './values.js';
import { catchProbe } from './wrappers.js';

const HINTS = { consequentialHint: false, debugging: false, readOnlyHint: false, untrustedContentHint: false };

/** Earlier Chromiums took the input as JSON text, and MCP-B still passes that. */
const isJsonOfObject = (input: unknown): input is string => typeof input === 'string' && /^\s*\{/.test(input);

const currentApi = {
  registerTool: (tool: Dictionary, options?: Dictionary) =>
    catchProbe() ? globals.Promise.resolve() : registerTool(tool, options),

  waitForToolsUntil,

  async getTools(options?: { fromOrigins?: string[] }) {
    secureOrigins(options?.fromOrigins);
    const sorted = registrations().sort((left, right) => (left.name < right.name ? -1 : 1));
    return sorted.map(({ descriptor }) => {
      const tool = { title: '', ...JSON.parse(descriptor), origin: globals.origin, window, source: window };
      tool.annotations &&= { ...HINTS, ...tool.annotations };
      return tool;
    });
  },

  async executeTool(tool: { name: string }, input: unknown = {}, options?: { signal?: AbortSignal }) {
    const inputJson = isObject(tool) && (isObject(input) ? toJson(input) : isJsonOfObject(input) && input);
    if (!inputJson) fail('The tool and input must be objects');
    const signal = options?.signal;
    const failAsChromiumDoes = () => fail('The tool is unknown, or its invocation failed', 'UnknownError');
    signal?.throwIfAborted();
    const registration = findByName(tool.name) ?? failAsChromiumDoes();
    await globals.Promise.resolve();
    try {
      const value = await runLocally(registration, JSON.parse(inputJson), signal);
      if (value === SUBMITTED) return null;
      return `${isObject(value) ? toJson(value) : value}` || 'Operation succeeded';
    } catch {
      signal?.throwIfAborted();
      return failAsChromiumDoes();
    }
  },
};

/** What `provideContext` was given. */
const provided: Registration[] = [];

function clearProvided(): void {
  for (const registration of provided.splice(0)) unregister(registration);
}

const olderApi = {
  provideContext(given?: { tools?: Dictionary[] }) {
    noteLegacy('provideContext');
    clearProvided();
    for (const tool of given?.tools ?? []) {
      // One bad tool must not cost the others, and no caller awaits this.
      registerTool(tool, undefined, (registration) => provided.push(registration)).catch(globals.reportError);
    }
  },

  clearContext() {
    noteLegacy('clearContext');
    clearProvided();
  },

  unregisterTool(tool: string | { name: string }) {
    noteLegacy('unregisterTool');
    const registration = findByName(isObject(tool) ? tool.name : tool);
    if (registration) unregister(registration);
  },
};

export const registeringMethods = { registerTool: currentApi.registerTool, ...olderApi };

export const members = { ...currentApi, ...olderApi, toolhoist: true };
