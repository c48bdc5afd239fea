// The context that the page would have without the guest: the browser's, a polyfill, or Playground's.
//
// While no host has admitted this document its tools go there, so that they are never hidden for nothing.

import { adoptToolsOf, isAdopted, type ListingContext, neverAdopt } from './adoption.js';
import * as globals from './globals.js';
import { waitForToolsUntil } from './loading.js';
import { registeringMethods } from './model-context.js';
import { type Registration, registrations, watchRegistry } from './registry.js';
import { runLocally } from './run.js';

export interface OtherContext extends ListingContext {
  registerTool(tool: object, options: object): unknown;
  unregisterTool?(name: string): void;
}

/** `awaited` lasts from the start, or from when a host let go, until it is plain that no host is coming. */
type Hosting = 'hosted' | 'awaited' | 'unhosted';

let other: (OtherContext & { isNative: boolean }) | undefined;
let hosting: Hosting = 'awaited';
const offers = new Map<Registration, AbortController>();

export const isNative = (context: OtherContext) =>
  /^function registerTool\(\) {\s*\[native/.test(`${context.registerTool}`);

/** An agent would see the browser's own list flicker, so that one waits to be sure. */
const isOffering = () => hosting === 'unhosted' || (hosting === 'awaited' && !other?.isNative);

/** The latest context takes the place of any earlier one, as it would without the guest. */
export function setOtherContext(context: OtherContext): void {
  other = {
    isNative: isNative(context),
    registerTool: context.registerTool.bind(context),
    unregisterTool: context.unregisterTool?.bind(context),
  };
  waitForToolsUntil(adoptToolsOf(context));
  // A polyfill may still be busy with what it was given before.
  if (!other.isNative) context.addEventListener?.('toolchange', () => adoptToolsOf(context));
  // Scripts that hold on to it then register with the guest.
  for (const [name, method] of Object.entries(registeringMethods)) {
    if (name in context) Reflect.set(context, name, method);
  }
  watchRegistry(follow);
  offerAfresh();
}

export function setHosting(next: Hosting): void {
  const wasOffering = isOffering();
  hosting = next;
  if (isOffering() !== wasOffering) offerAfresh();
}

function offerAfresh(): void {
  for (const registration of registrations()) follow(registration, true);
}

function follow(registration: Registration, isRegistered: boolean): void {
  offers.get(registration)?.abort();
  offers.delete(registration);
  if (other && isRegistered && isOffering() && !isAdopted(registration.name)) offer(registration, other);
}

async function offer(registration: Registration, context: OtherContext): Promise<void> {
  const { name, descriptor, exposedTo } = registration;
  const controller = new globals.AbortController();
  const { signal } = controller;
  offers.set(registration, controller);
  neverAdopt(name);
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
