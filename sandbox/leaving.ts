/** Asks the open page whether it may be left. The browser's own dialog would not tell us the answer. */

import type { State } from './state.js';

/** A page that is frozen for longer is left to the browser. */
const ANSWER_TIMEOUT_MS = 5000;

export const confirmInDialog = () => confirm('This page has unsaved changes. Leave it, and lose them?');

/** Resolves with false if the page has unsaved changes. After true, the browser shows no dialog of its own. */
export function mayLeave(iframe: HTMLIFrameElement, state: State, discard: boolean): Promise<boolean> {
  const { page } = state;
  if (!page?.hasGuest) return Promise.resolve(true);
  const { port1, port2 } = new MessageChannel();
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const timer = setTimeout(resolve, ANSWER_TIMEOUT_MS, true);
  // A page that was already on its way out never answers.
  const onChange = () => state.page === page || resolve(true);
  state.addEventListener('change', onChange);
  port1.onmessage = ({ data }) => resolve(data !== false);
  iframe.contentWindow?.[0]?.postMessage({ toolhoistMayLeave: { discard } }, new URL(page.url).origin, [port2]);
  return promise.finally(() => {
    clearTimeout(timer);
    state.removeEventListener('change', onChange);
    port1.close();
  });
}
