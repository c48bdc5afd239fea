import type { Checker } from './types.js';

export type * from './types.js';

/** `wasm` is the address or the bytes of `check.wasm`. */
export async function loadChecker(_wasm: string | URL | BufferSource): Promise<Checker> {
  throw new Error('The checker is not built yet.');
}
