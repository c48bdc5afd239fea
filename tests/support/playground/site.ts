// The WordPress document's half: the whole list once per microtask, and results as JSON text.

const tools = new Map();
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
    parent.postMessage({ kind: 'list', list }, origin);
  });
}

async function registerTool(tool, options) {
  tools.set(tool.name, tool);
  options?.signal?.addEventListener('abort', () => tools.delete(tool.name) && announce());
  announce();
}

Object.defineProperty(document, 'modelContext', { value: { registerTool } });

addEventListener('message', async ({ data, source }) => {
  if (source !== parent) return;
  if (data.kind === 'ask') return announce();
  try {
    const json = JSON.stringify((await tools.get(data.name).execute(data.input)) ?? null);
    parent.postMessage({ kind: 'answer', id: data.id, json }, origin);
  } catch (error) {
    parent.postMessage({ kind: 'answer', id: data.id, error: error.message }, origin);
  }
});

announce();
