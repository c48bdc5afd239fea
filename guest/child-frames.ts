// Same-origin frames within this document that use WebMCP but have no guest, so that the timeline can name them.

import { afterEachCall } from './after-each-call.js';
import { GUEST } from './globals.js';
import { takeNote } from './notes.js';

const watched = new WeakSet<object>();

export function inspectFrame(frame: HTMLIFrameElement): void {
  const inner = frame.contentDocument;
  const view = inner?.defaultView;
  if (!view || GUEST in view) return;
  const note = () =>
    GUEST in view || takeNote({ type: 'frame', frame: frame.name || frame.title || frame.src || inner.URL });
  const mentionsIt = (script: HTMLScriptElement) => script.text.includes('modelContext');
  if (inner.readyState === 'complete' && (inner.querySelector('form[toolname]') || [...inner.scripts].some(mentionsIt)))
    note();
  // What a script file does shows only in a browser with WebMCP.
  const native = Reflect.get(view, 'ModelContext')?.prototype;
  if (!native || watched.has(native)) return;
  watched.add(native);
  afterEachCall(native, 'registerTool', note);
}

export function onAnyLoad({ target }: Event): void {
  if ((target as Element).localName === 'iframe') inspectFrame(target as HTMLIFrameElement);
}
