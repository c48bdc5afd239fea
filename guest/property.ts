// Keeps `modelContext` leading to the guest, whatever else the page installs there.

import { afterEachCall } from './after-each-call.js';
import { context } from './events.js';
import { members } from './model-context.js';
import { noteLegacy } from './notes.js';
import { isNative, type OtherContext, setOtherContext } from './other-context.js';
import { wrapsGuest } from './wrappers.js';

const KEY = 'modelContext';

type Holder = { [KEY]?: OtherContext };

/** Whether each context met so far hands its tools to the guest. */
const leadsToGuest = new WeakMap<object, boolean>();

const getFromDocument = () => context;

function getFromNavigator(): EventTarget {
  noteLegacy('navigator.modelContext');
  return context;
}

export function takeProperty(mayRegisterNatively: boolean): void {
  const earlier = (document as Holder)[KEY] ?? (navigator as Holder)[KEY];
  // Firefox has no policy to ask, and keeps its context on `navigator`.
  const isBarred = (found: OtherContext) => isNative(found) && KEY in document && !mayRegisterNatively;
  if (earlier?.registerTool && !isBarred(earlier)) setOtherContext(earlier);
  if (earlier) leadsToGuest.set(earlier, false);
  Object.assign(context, members);
  leadsToGuest.set(context, true);
  define(document, getFromDocument);
  define(navigator, getFromNavigator);
  // A fixed property would make such a script throw, and any later look would miss what it registers next.
  afterEachCall(Object, 'defineProperty', (_, [, key]) => key === KEY && retakeProperty());
}

/** Leaves a wrapper in place, since the page may use what it adds. */
export function retakeProperty(): void {
  if (!meet((document as Holder)[KEY])) define(document, getFromDocument);
  // Not read through its getter, which warns.
  const { get, value } = Object.getOwnPropertyDescriptor(navigator, KEY) ?? {};
  if (get !== getFromNavigator && !meet(value)) define(navigator, getFromNavigator);
}

function define(holder: object, get: () => EventTarget): void {
  Reflect.defineProperty(holder, KEY, { configurable: true, enumerable: true, get, set: meet });
}

/** Gives whether the newcomer leads to the guest. */
function meet(newcomer: OtherContext | undefined): boolean | undefined {
  if (!newcomer?.registerTool) return false;
  if (leadsToGuest.has(newcomer)) return leadsToGuest.get(newcomer);
  const isWrapper = wrapsGuest(newcomer);
  leadsToGuest.set(newcomer, isWrapper);
  if (!isWrapper) setOtherContext(newcomer);
  // Scripts that count on the guest find the wrapper instead.
  else
    for (const [name, member] of Object.entries(members)) if (!(name in newcomer)) Reflect.set(newcomer, name, member);
  return isWrapper;
}
