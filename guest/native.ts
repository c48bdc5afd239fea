// While no host has admitted this document, its tools go to the frame's own context, so that they are never hidden for nothing.

import { runLocally } from './calls.js';
import { byId, type Registration } from './state.js';

interface NativeContext {
  registerTool(tool: object, options: object): unknown;
  unregisterTool?(name: string): void;
}

type Holder = { modelContext?: NativeContext };

let native: NativeContext | undefined;
let isUnhosted = false;

/** To be called before the guest shadows it. */
export function keepNativeContext(): void {
  native = (document as Holder).modelContext ?? (navigator as Holder).modelContext;
}

export async function offerNatively(registration: Registration): Promise<void> {
  if (!isUnhosted || !native) return;
  const context = native;
  const { name, text, exposedTo } = registration;
  registration.native = new AbortController();
  const { signal } = registration.native;
  const execute = (input: object, options?: { signal?: AbortSignal }) =>
    runLocally(registration, input, options?.signal);
  try {
    const accepted = context.registerTool({ ...JSON.parse(text), execute }, { signal, exposedTo });
    signal.onabort = () => context.unregisterTool?.(name);
    await accepted;
  } catch {
    // The frame may not use WebMCP, which is what a host that sets allow="tools 'none'" wants.
  }
}

export function setUnhosted(unhosted: boolean): void {
  if (isUnhosted === unhosted) return;
  isUnhosted = unhosted;
  for (const registration of byId.values()) {
    registration.native?.abort();
    offerNatively(registration);
  }
}
