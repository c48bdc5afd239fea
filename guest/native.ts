// While no host has admitted this document, its tools go to the frame's own context, so that they are never hidden for nothing.

import { type Registration, registrations, watchRegistry } from './registry.js';
import { runLocally } from './run.js';

interface NativeContext {
  registerTool(tool: object, options: object): unknown;
  unregisterTool?(name: string): void;
}

type Holder = { modelContext?: NativeContext };

let native: NativeContext | undefined;
let isUnhosted = false;
const offers = new Map<Registration, AbortController>();

/** To be called before the guest shadows it. */
export function keepNativeContext(): void {
  native = (document as Holder).modelContext ?? (navigator as Holder).modelContext;
  watchRegistry((registration, isRegistered) => (isRegistered ? offer(registration) : takeBack(registration)));
}

export function setUnhosted(unhosted: boolean): void {
  if (isUnhosted === unhosted) return;
  isUnhosted = unhosted;
  for (const registration of registrations()) {
    takeBack(registration);
    offer(registration);
  }
}

async function offer(registration: Registration): Promise<void> {
  const context = native;
  if (!isUnhosted || !context) return;
  const { name, descriptor, exposedTo } = registration;
  const controller = new AbortController();
  const { signal } = controller;
  offers.set(registration, controller);
  const execute = (input: object, options?: { signal?: AbortSignal }) =>
    runLocally(registration, input, options?.signal);
  try {
    const accepted = context.registerTool({ ...JSON.parse(descriptor), execute }, { signal, exposedTo });
    signal.onabort = () => context.unregisterTool?.(name);
    await accepted;
  } catch {
    // The frame may not use WebMCP, which is what a host that sets allow="tools 'none'" wants.
  }
}

function takeBack(registration: Registration): void {
  offers.get(registration)?.abort();
  offers.delete(registration);
}
