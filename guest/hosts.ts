// The proxies that have admitted this document.

import type { GuestMessage } from './wire.js';

export interface Host {
  origin: string;
  send(message: GuestMessage): void;
  sayGoodbye(): void;
  dismiss(): void;
}

/** By the token that each proxy gave. */
export const hosts = new Map<number, Host>();

export function tellHosts(message: GuestMessage): void {
  for (const host of hosts.values()) host.send(message);
}
