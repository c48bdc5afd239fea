import { connect, hostControl } from './connection.js';
import { completeSubmitEvent } from './forms/call.js';
import { GUEST, origin } from './globals.js';
import { watchMarkup } from './markup.js';
import { allowTools } from './policy.js';
import { takeProperty } from './property.js';

// The first test lets a server import this file unharmed.
if (globalThis.top && window !== top && !(GUEST in window)) {
  const listedHosts = document.currentScript?.getAttribute('data-hosts')?.trim() || `${origin}`;
  Reflect.set(window, GUEST, hostControl);
  const mayRegisterNatively = allowTools();
  takeProperty(mayRegisterNatively);
  completeSubmitEvent();
  watchMarkup(mayRegisterNatively);
  connect(listedHosts.split(/\s+/));
}
