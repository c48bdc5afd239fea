// The `modelContext` that plugins see: the current draft, and the older shapes that most of them still use.

import { runLocally } from './calls.js';
import { context } from './events.js';
import { type Dictionary, fail, isObject, register, secureOrigins, unregister } from './registry.js';
import { byName, note, waitFor } from './state.js';

const HINTS = { consequentialHint: false, debugging: false, readOnlyHint: false, untrustedContentHint: false };

function clearProvided(): void {
  for (const registration of byName.values()) if (registration.provided) unregister(registration);
}

const methods = {
  registerTool: (tool: Dictionary, options?: Dictionary) => register(tool, options),

  waitForToolsUntil: waitFor,

  async getTools(options?: { fromOrigins?: string[] }) {
    secureOrigins(options?.fromOrigins);
    return [...byName.keys()].sort().map((name) => {
      const tool = { title: '', ...JSON.parse(byName.get(name)?.text as string), origin, window, source: window };
      tool.annotations &&= { ...HINTS, ...tool.annotations };
      return tool;
    });
  },

  async executeTool(tool: { name: string }, input: unknown = {}, options?: { signal?: AbortSignal }) {
    const text =
      (isObject(tool) && isObject(input) && JSON.stringify(input)) || fail('The tool and input must be objects');
    const signal = options?.signal;
    const failed = () => fail('The tool is unknown, or its invocation failed', 'UnknownError');
    signal?.throwIfAborted();
    const registration = byName.get(tool.name) ?? failed();
    await 0;
    try {
      const value = await runLocally(registration, JSON.parse(text), signal);
      return `${isObject(value) ? JSON.stringify(value) : value}` || 'Operation succeeded';
    } catch {
      signal?.throwIfAborted();
      return failed();
    }
  },

  provideContext(given?: { tools?: Dictionary[] }) {
    note('legacy', 'provideContext');
    clearProvided();
    // One bad tool must not cost the others, and no caller awaits this.
    for (const tool of given?.tools ?? []) register(tool, undefined, true).catch(reportError);
  },

  clearContext() {
    note('legacy', 'clearContext');
    clearProvided();
  },

  unregisterTool(tool: string | { name: string }) {
    note('legacy', 'unregisterTool');
    unregister(byName.get(isObject(tool) ? tool.name : tool));
  },
};

export function install(): void {
  Object.assign(context, methods, { toolhoist: true });
  const define = (holder: object, get: () => EventTarget) =>
    // Polyfills assign to it, which without a setter would throw in strict code and take the plugin down.
    Object.defineProperty(holder, 'modelContext', { configurable: true, enumerable: true, get, set() {} });
  define(document, () => context);
  define(navigator, () => {
    note('legacy', 'navigator.modelContext');
    return context;
  });
}
