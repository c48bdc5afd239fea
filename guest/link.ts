// The port to one proxy.

import { Run, sendResult, sendThrow } from './calls.js';
import { byId, catchUp, type Execute, hosts, noteForms } from './state.js';
import { ABORT, ASKING, GOODBYE, LOCATE, MISSING, PING, PONG, RELEASE, REQUEST, RUN, type Send } from './wire.js';

/** How many microtask turns must add nothing before a batch is posted. An `await registerTool()` takes fewer. */
const QUIET_TURNS = 6;

/** `onRelease` runs when the host ends the link. */
export function openLink(proxy: unknown, port: MessagePort, onRelease: (reconnect: number) => void): void {
  let outbox: unknown[] = [];
  const running = new Map<number, Run>();

  const flush = () => {
    if (outbox.length) port.postMessage(outbox);
    outbox = [];
  };
  const flushWhenQuiet = async () => {
    for (let seen = 0; seen < outbox.length; ) {
      seen = outbox.length;
      for (let turn = QUIET_TURNS; turn-- && outbox.length; ) await 0;
    }
    flush();
  };
  const abort = (id: number) => {
    running.get(id)?.cancel();
    running.delete(id);
  };
  const close = () => {
    flush();
    port.close();
    hosts.delete(proxy);
    for (const call of running.keys()) abort(call);
  };
  const send: Send = (kind, id, body) => {
    if (outbox.push(kind, id, body) === 3) flushWhenQuiet();
    // The question may be a `confirm()`, which blocks the thread before any microtask runs.
    if (kind === ASKING) flush();
    if (kind === GOODBYE) {
      // The page is going, and natively its tools are not told.
      running.clear();
      close();
    }
  };

  const run = async (call: number, tool: { name: string; execute: Execute } | undefined, input: string) => {
    if (!tool?.execute) return send(MISSING, call);
    const started = new Run(tool);
    running.set(call, started);
    try {
      sendResult(send, call, await started.start(JSON.parse(input), (began) => send(ASKING, call, began)));
    } catch (thrown) {
      sendThrow(send, call, thrown);
    }
    running.delete(call);
    // With no other result to wait for, the batch is whole.
    if (!running.size) flush();
  };

  // The WordPress plugin defines this, so that one REST client serves Abilities and `playground_request`.
  const requestService = () => ({ name: '', execute: Reflect.get(window, Symbol.for('toolhoist.request')) });

  port.onmessage = ({ data }) => {
    for (let at = 0; at < data.length; at += 4) {
      const [kind, id, registration, body] = data.slice(at, at + 4);
      if (kind === RUN) run(id, byId.get(registration), body);
      else if (kind === ABORT) abort(id);
      else if (kind === PING) {
        noteForms();
        send(PONG, id);
      } else if (kind === LOCATE) sendResult(send, id, location.href);
      else if (kind === RELEASE) {
        close();
        onRelease(id);
      } else if (kind === REQUEST) run(id, requestService(), body);
    }
  };
  hosts.set(proxy, send);
  catchUp(send);
}
