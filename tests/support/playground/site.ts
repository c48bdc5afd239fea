// The WordPress document's half. It takes both `modelContext` properties for itself, whatever was there, and forwards
// nothing. It posts the whole list once per microtask, and results as JSON text.

const isNewer = frameElement?.dataset.release === 'newer';
const tools = new Map();
const tell = (message) => parent.postMessage(message, origin);
let isScheduled = false;

function announce() {
  if (isScheduled) return;
  isScheduled = true;
  queueMicrotask(() => {
    isScheduled = false;
    const list = [...tools.values()].map(({ name, description, inputSchema, annotations }) => ({
      name,
      description,
      inputSchema,
      annotations,
    }));
    tell({ kind: 'list', list });
  });
}

const context = {
  get tools() {
    return [...tools.values()];
  },
  async registerTool(tool, options) {
    tools.set(tool.name, tool);
    options?.signal?.addEventListener('abort', () => {
      if (tools.get(tool.name) === tool) tools.delete(tool.name);
      announce();
    });
    announce();
  },
};

Object.defineProperty(document, 'modelContext', { configurable: true, value: context });
Object.defineProperty(navigator, 'modelContext', {
  configurable: true,
  get() {
    console.warn('navigator.modelContext is deprecated');
    return context;
  },
});

function toJson(result) {
  try {
    return JSON.stringify(result ?? null);
  } catch {
    throw new Error('The tool returned a value that cannot be serialized to JSON.');
  }
}

addEventListener('message', async ({ data: { kind, id, name, input }, source }) => {
  if (source !== parent) return;
  if (kind === 'ask') announce();
  if (kind !== 'call') return;
  try {
    if (!tools.has(name)) throw new Error(`Unknown WebMCP tool: ${name}`);
    const result = await tools.get(name).execute(input, { requestUserInteraction: async (callback) => callback() });
    tell({ kind: 'answer', id, json: toJson(result) });
  } catch (error) {
    tell({ kind: 'answer', id, error: error.message });
  }
});

// A message posted now would arrive with no source.
if (isNewer) addEventListener('pagehide', () => parent.onSiteHidden());

announce();
