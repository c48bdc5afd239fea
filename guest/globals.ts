// The globals that the guest uses after it has started, as they were then.
//
// Pages declare their own `URL`, `Map` or `origin`, load an old `Promise`, and fake the clock.

// biome-ignore-all lint/suspicious/noShadowRestrictedNames: they are the globals of those names.
export const {
  AbortController,
  addEventListener,
  clearTimeout,
  DOMException,
  dispatchEvent,
  Event,
  Map,
  MessageChannel,
  navigation,
  origin,
  Promise,
  Proxy,
  performance,
  postMessage,
  queueMicrotask,
  reportError,
  Set,
  setTimeout,
  URL,
} = globalThis;

export const { now } = Date;

/** The key under which a window with a guest has `hostControl`. */
export const GUEST = Symbol.for('toolhoist.guest');
