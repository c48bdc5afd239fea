// The context's three events. Most pages listen to none, so none is made until it has a listener.

import * as globals from './globals.js';

const heard = new Set<string>();

class Context extends EventTarget {
  ontoolchange = null;
  ontoolactivated = null;
  ontoolcancel = null;

  override addEventListener(...parameters: Parameters<EventTarget['addEventListener']>): void {
    heard.add(parameters[0]);
    super.addEventListener(...parameters);
  }
}

export const context = new Context();

function callHandler(event: Event): void {
  Reflect.get(context, `on${event.type}`)?.call(context, event);
}

export function fire(type: string, toolName?: string): void {
  if (Reflect.get(context, `on${type}`)) context.addEventListener(type, callHandler);
  if (heard.has(type)) context.dispatchEvent(Object.assign(new globals.Event(type), toolName && { toolName }));
}
