// What the guest noticed, for the timeline of any host that comes.

import { tellHosts } from './hosts.js';
import { EXCERPT, type Note } from './wire.js';

/** A page that loops on a rejected registration must not fill its own memory. */
const MOST_NOTES = 200;

const notes = new Map<string, Note>();

/** A repeat is not passed on. */
export function takeNote(whole: Note): void {
  const key = JSON.stringify(whole, (_, value) => (typeof value === 'string' ? value.slice(0, EXCERPT) : value));
  const note: Note = JSON.parse(key);
  if (notes.has(key) || notes.size >= MOST_NOTES) return;
  notes.set(key, note);
  tellHosts({ type: 'note', note });
}

export function noteLegacy(api: string): void {
  takeNote({ type: 'legacy', api });
}

export const allNotes = () => notes.values();
