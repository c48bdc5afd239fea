// What a page does for the host's built-in tools.

import type { Runnable } from './run.js';
import type { Service } from './wire.js';

/** Only the address is the guest's to give. The page defines the others, as the WordPress plugin does. */
export function findService(service: Service): Runnable | undefined {
  const execute = service === 'locate' ? () => location.href : Reflect.get(window, Symbol.for(`toolhoist.${service}`));
  return execute && { execute };
}
