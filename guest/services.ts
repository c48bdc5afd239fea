// What a page does for the host's built-in tools.

import { mayLeave } from './leaving.js';
import type { Runnable } from './run.js';
import type { Service } from './wire.js';

const OWN_SERVICES: Record<string, unknown> = { locate: () => location.href, mayLeave };

/** The page defines those that are not the guest's own, as the WordPress plugin does. */
export function findService(service: Service): Runnable | undefined {
  const execute = OWN_SERVICES[service] ?? Reflect.get(window, Symbol.for(`toolhoist.${service}`));
  return execute && { execute };
}
