import { loadChecker } from '../crates/check/js/index.js';
import type { Options } from '../crates/host/js/types.js';
import { Refusal } from './session/errors.js';
import { builtFile, readText } from './session/files.js';

export type ToolMap = NonNullable<Options['map']>;

/** The proxy's own limit on descriptors, with room for their pages and indentation. */
export const MAP_LIMIT = 64 << 20;

/** Rejects with the fault, so that a mistake shows in the terminal and not in a visitor's browser. */
export async function readToolMap(file: string | undefined): Promise<ToolMap | undefined> {
  if (file === undefined) return undefined;
  const [text, checker] = await Promise.all([readText(file, MAP_LIMIT), builtFile('check.wasm').then(loadChecker)]);
  const fault = checker.mapFault(text);
  if (fault) throw new Refusal(`${file} ${fault}`);
  return JSON.parse(text);
}
