import { connect, hostControl } from './connection.js';
import { install } from './model-context.js';
import { keepNativeContext } from './native.js';

const isInstalled = () => (document as { modelContext?: { toolhoist?: boolean } }).modelContext?.toolhoist;

// The first test lets a server import this file unharmed.
if (globalThis.top && window !== top && !isInstalled()) {
  const listedHosts = document.currentScript?.getAttribute('data-hosts')?.trim() || origin;
  connect(listedHosts.split(/\s+/));
  keepNativeContext();
  install();
  Reflect.set(window, Symbol.for('toolhoist.guest'), hostControl);
}
