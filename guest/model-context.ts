// The `modelContext` that plugins see: the current draft, and the older shapes that most of them still use.

import { context } from './events.js';
import { waitForToolsUntil } from './loading.js';
import { noteLegacy } from './notes.js';
import { registerTool } from './register-tool.js';
import { findByName, type Registration, registrations, unregister } from './registry.js';
import { runLocally } from './run.js';
import { type Dictionary, fail, isObject, secureOrigins } from './values.js';

const HINTS = { consequentialHint: false, debugging: false, readOnlyHint: false, untrustedContentHint: false };

const currentApi = {
  registerTool: (tool: Dictionary, options?: Dictionary) => registerTool(tool, options),

  waitForToolsUntil,

  async getTools(options?: { fromOrigins?: string[] }) {
    secureOrigins(options?.fromOrigins);
    const sorted = registrations().sort((left, right) => (left.name < right.name ? -1 : 1));
    return sorted.map(({ descriptor }) => {
      const tool = { title: '', ...JSON.parse(descriptor), origin, window, source: window };
      tool.annotations &&= { ...HINTS, ...tool.annotations };
      return tool;
    });
  },

  async executeTool(tool: { name: string }, input: unknown = {}, options?: { signal?: AbortSignal }) {
    const inputJson = isObject(tool) && isObject(input) && JSON.stringify(input);
    if (!inputJson) fail('The tool and input must be objects');
    const signal = options?.signal;
    const failAsChromiumDoes = () => fail('The tool is unknown, or its invocation failed', 'UnknownError');
    signal?.throwIfAborted();
    const registration = findByName(tool.name) ?? failAsChromiumDoes();
    await Promise.resolve();
    try {
      const value = await runLocally(registration, JSON.parse(inputJson), signal);
      return `${isObject(value) ? JSON.stringify(value) : value}` || 'Operation succeeded';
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
      registerTool(tool, undefined, (registration) => provided.push(registration)).catch(reportError);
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

export function install(): void {
  Object.assign(context, currentApi, olderApi, { toolhoist: true });
  const define = (holder: object, get: () => EventTarget) =>
    // Polyfills assign to it, which without a setter would throw in strict code and take the plugin down.
    Object.defineProperty(holder, 'modelContext', { configurable: true, enumerable: true, get, set() {} });
  define(document, () => context);
  define(navigator, () => {
    noteLegacy('navigator.modelContext');
    return context;
  });
}
