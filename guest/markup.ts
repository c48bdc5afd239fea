// Follows the document's markup, for forms and frames.

import { inspectFrame } from './child-frames.js';
import { followForms } from './forms/tools.js';
import * as globals from './globals.js';
import { connectedRoots, findOpenShadowRoots, watchShadowRoots } from './roots.js';

/** After a look, the page has this many times as long to itself, however often it changes. */
const REST_FACTOR = 20;
const NEW_FORMS = { subtree: true, childList: true, attributeFilter: ['toolname'] };
/** A form's labels and fields may be anywhere. */
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

let observer: MutationObserver;
let browserListsForms = false;

let restMs = 0;
let nextLook: ReturnType<typeof setTimeout> | undefined;

export function watchMarkup(mayRegisterNatively: boolean): void {
  browserListsForms = mayRegisterNatively;
  // The browser lists a form in its next task, and the guest has to be sooner.
  observer = new MutationObserver(browserListsForms ? lookBeforeBrowser : lookSoon);
  watchShadowRoots(() => document.readyState === 'loading' || lookSoon());
  if (document.readyState !== 'loading') onParsed();
  else if (browserListsForms) look();
}

/** Observing the parser would slow every page down. */
export function onParsed(): void {
  findOpenShadowRoots(document);
  look();
}

export function catchUpWithMarkup(): void {
  if (nextLook !== undefined) look();
}

function lookSoon(): void {
  nextLook ??= globals.setTimeout(look, restMs);
}

function lookBeforeBrowser(): void {
  if (document.querySelector('form[toolname][tooldescription]')) look();
  else lookSoon();
}

function look(): void {
  const began = globals.performance.now();
  globals.clearTimeout(nextLook);
  nextLook = undefined;

  const roots = connectedRoots();
  const forms = roots.flatMap((root) => [...root.querySelectorAll<HTMLFormElement>('form[toolname]')]);
  followForms(forms, browserListsForms);
  // One with an address is inspected when it loads.
  document.querySelectorAll<HTMLIFrameElement>('iframe:not([src])').forEach(inspectFrame);
  for (const root of roots) observer.observe(root, forms.length > 0 ? EVERYTHING : NEW_FORMS);
  restMs = (globals.performance.now() - began) * REST_FACTOR;
}
