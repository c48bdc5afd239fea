// The tools of this document.

import { fire } from './events.js';
import * as globals from './globals.js';
import { tellHosts } from './hosts.js';
import { DESCRIPTOR_CUT, type GuestMessage } from './wire.js';

export interface CallContext {
  signal: AbortSignal;
  requestUserInteraction(callback: () => unknown): Promise<unknown>;
}

export type Execute = (input: object, context: CallContext) => unknown;

export interface Tool {
  name: string;
  /** As JSON, fixed at registration as in Chromium. */
  descriptor: string;
  execute: Execute;
  exposedTo: string[];
  isForm?: boolean;
}

export interface Registration extends Tool {
  id: number;
}

const byName = new Map<string, Registration>();
const byId = new Map<number, Registration>();
const watchers = new Set<(registration: Registration, isRegistered: boolean) => void>();
let lastId = 0;

export const findByName = (name: string) => byName.get(name);
export const findById = (id: number) => byId.get(id);
/** In order of registration. */
export const registrations = () => [...byId.values()];

export function watchRegistry(watcher: (registration: Registration, isRegistered: boolean) => void): void {
  watchers.add(watcher);
}

export function announcement({ id, descriptor }: Registration): GuestMessage {
  return { type: 'register', registration: id, descriptor: descriptor.slice(0, DESCRIPTOR_CUT) };
}

/** The name must be free. */
export function register(tool: Tool): Registration {
  const registration = { ...tool, id: ++lastId };
  byName.set(registration.name, registration);
  byId.set(registration.id, registration);
  tellHosts(announcement(registration));
  for (const watcher of watchers) watcher(registration, true);
  return registration;
}

export function unregister(registration: Registration): void {
  if (!byId.delete(registration.id)) return;
  byName.delete(registration.name);
  tellHosts({ type: 'withdraw', registration: registration.id });
  for (const watcher of watchers) watcher(registration, false);
  globals.queueMicrotask(() => fire('toolchange'));
}
