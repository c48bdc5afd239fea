// What a page does for the host's built-in tools.

import type { Execute } from './registry.js';
import type { Service } from './wire.js';

/** Only the address is the guest's to give. The page defines the others, as the WordPress plugin does. */
export function findService(service: Service): Execute | undefined {
  if (service === 'locate') return () => location.href;
  return Reflect.get(window, Symbol.for(`toolhoist.${service}`));
}
