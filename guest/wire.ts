// The wire format. Its types and constants are generated from crates/core/src/wire.rs.

import { HANDSHAKE_START, type Handshake, VERSION } from '../crates/core/js/generated/wire.js';

export * from '../crates/core/js/generated/wire.js';

export function encodeHandshake(message: Handshake): string {
  return JSON.stringify({ toolhoist: VERSION, ...message });
}

/** `toolhoist` is the sender's wire version. */
export function decodeHandshake(data: unknown): (Handshake & { toolhoist: number }) | undefined {
  try {
    if (typeof data === 'string' && data.startsWith(HANDSHAKE_START)) return JSON.parse(data);
  } catch {
    // It only looked like one.
  }
}
