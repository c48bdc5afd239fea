// Tells a context that wraps the guest, as MCP-B's does, from one that keeps tools to itself.

import * as globals from './globals.js';

const PROBE = { name: 'toolhoist_probe', description: 'Withdrawn at once.', execute() {} };

let onArrival: (() => void) | undefined;

/** For the guest's `registerTool` to ask first. */
export function catchProbe(): boolean {
  onArrival?.();
  return Boolean(onArrival);
}

interface Candidate {
  registerTool(tool: object, options: object): unknown;
  unregisterTool?(name: string): void;
}

/** Registers a tool there, sees whether it comes out here, and withdraws it before anyone can list it. */
export function wrapsGuest(context: Candidate): boolean {
  const controller = new globals.AbortController();
  let hasArrived = false;
  onArrival = () => {
    hasArrived = true;
  };
  const probe = async () => {
    const accepted = context.registerTool(PROBE, { signal: controller.signal });
    controller.abort();
    if (!hasArrived) context.unregisterTool?.(PROBE.name);
    await accepted;
  };
  probe().catch(() => {});
  onArrival = undefined;
  return hasArrived;
}
