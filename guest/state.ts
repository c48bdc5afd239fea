// What this document has to tell any host, now or later.

import { LOADING, NOTE, REGISTER, type Send } from './wire.js';

export interface CallContext {
  signal: AbortSignal;
  requestUserInteraction(callback: () => unknown): Promise<unknown>;
}

export type Execute = (input: object, context: CallContext) => unknown;

export interface Registration {
  id: number;
  name: string;
  /** The descriptor as JSON, fixed at registration as in Chromium. */
  text: string;
  execute: Execute;
  exposedTo: string[];
  /** Given to `provideContext`. */
  provided?: boolean;
  /** Set while the native context holds it. */
  native?: AbortController;
}

/** A page that loops on a rejected registration must not fill its own memory. */
const MOST_NOTES = 200;

export const byName = new Map<string, Registration>();
export const byId = new Map<number, Registration>();
/** One per proxy that admitted this document. */
export const hosts = new Map<unknown, Send>();
const notes = new Map<string, object>();
/** `waitForToolsUntil` promises, and `load`, that are still to come. */
let waits = 0;

export const broadcast: Send = (kind, id, body) => {
  for (const send of hosts.values()) send(kind, id, body);
};

/** Tells the timeline of something, once. */
export function note(type: string, name: string, more?: object): void {
  const body = { type, name, ...more };
  const key = JSON.stringify(body);
  if (!notes.has(key) && notes.size < MOST_NOTES) {
    notes.set(key, body);
    broadcast(NOTE, 0, body);
  }
}

export function noteForms(): void {
  for (const form of document.querySelectorAll('form[toolname]')) note('form', `${form.getAttribute('toolname')}`);
}

export function waitFor(promise: unknown): void {
  const count = (step: number) => {
    waits += step;
    broadcast(LOADING, waits, location.href);
  };
  count(1);
  // A task later, so that what the page chained to the promise has registered its tools.
  const done = () => setTimeout(count, 0, -1);
  Promise.resolve(promise).then(done, done);
}

export function catchUp(send: Send): void {
  for (const body of notes.values()) send(NOTE, 0, body);
  for (const { id, text } of byId.values()) send(REGISTER, id, text);
  send(LOADING, waits, location.href);
}
