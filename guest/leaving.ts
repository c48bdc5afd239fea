// Tells hosts that the page is about to go, and asks the page whether it may.

import * as globals from './globals.js';
import { tellHosts } from './hosts.js';

/** How long the host has to begin its navigation, once the page has been asked. */
const ASKED_MS = 2000;

let askedUntil = 0;

/** Must listen ahead of the page. */
export function onBeforeUnload(event: Event): void {
  if (!event.isTrusted) return;
  tellHosts({ type: 'leaving', leaving: true });
  // The page's handlers have run once, and a second time they would bring up the browser's dialog.
  if (globals.now() < askedUntil) event.stopImmediatePropagation();
  askedUntil = 0;
}

export function mayLeave({ discard }: { discard?: boolean }): boolean {
  // Only this kind of event takes a handler's return value for an objection.
  const event = document.createEvent('BeforeUnloadEvent');
  event.initEvent('beforeunload', false, true);
  globals.dispatchEvent(event);
  if ((event.defaultPrevented || event.returnValue) && !discard) return false;
  askedUntil = globals.now() + ASKED_MS;
  return true;
}
