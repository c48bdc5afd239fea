/// <reference path="./php/php.d.ts" />

import { FramedSandbox } from './sandbox.js';
import { State } from './state.js';
import type { Sandbox, SandboxOptions } from './types.js';

export type * from './types.js';

/** Runs the WordPress of a `toolhoist build` in `iframe`, and lifts its tools onto this page. */
export function startSandbox(iframe: HTMLIFrameElement, options: SandboxOptions): Promise<Sandbox> {
  return FramedSandbox.start(iframe, options, new State());
}
