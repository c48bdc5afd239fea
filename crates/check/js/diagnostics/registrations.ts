/** Who registers each tool, who takes it away, and whether the page's guest came in time. */

import { tell, wrap } from './tell.js';

interface Context {
  toolhoist?: boolean;
  getTools?(): Promise<{ name: string }[]>;
}

const GUEST = 'script[data-hosts], script#toolhoist-guest';

const wrapped = new WeakSet<Context>();
/** The script element that was running when each tool was registered. */
const givers = new Map<string, Element | null>();
const beforeGuest = new Set<string>();
const loadedScripts = new WeakSet<EventTarget>();

/** A guest that was injected hides that the page's own, which is all that a real host would have, runs late. */
function hasOwnGuestRun(): boolean {
  const guest = document.querySelector<HTMLScriptElement>(GUEST);
  if (!guest || !/^(|module|(text|application)\/javascript)$/.test(guest.type)) return false;
  if (guest.src) return loadedScripts.has(guest);
  return guest.type !== 'module' || document.readyState !== 'loading';
}

function noteRegistration(tools: unknown, stack: string): void {
  const names = [tools].flat().flatMap((tool) => (typeof Object(tool).name === 'string' ? [Object(tool).name] : []));
  const isEarly = document.readyState !== 'complete' && !hasOwnGuestRun();
  for (const name of names) {
    givers.set(name, document.currentScript);
    if (isEarly) beforeGuest.add(name);
  }
  if (names.length > 0) tell({ type: 'registration', tools: names, stack });
}

/** The context itself says what a call took away, so that its rules stand in one place. */
function noteRemovals(context: Context, api: string, stack: string, call: () => unknown): unknown {
  const remover = document.currentScript;
  const before = context.getTools?.();
  const result = call();
  Promise.all([before, context.getTools?.()]).then(
    ([before = [], after = []]) => {
      for (const { name: tool } of before.filter(({ name }) => !after.some((kept) => kept.name === name))) {
        const giver = givers.get(tool);
        tell({ type: 'removal', tool, api, stack, byOtherScript: Boolean(giver && remover && giver !== remover) });
      }
    },
    () => {},
  );
  return result;
}

/** Whether the guest's context is the one that is now watched. */
function watchContext(): boolean {
  const context: Context | undefined = Reflect.get(document, 'modelContext');
  if (!context || wrapped.has(context)) return Boolean(context?.toolhoist);
  wrapped.add(context);
  wrap(context, 'registerTool', (call, parameters, stack) => {
    noteRegistration(parameters[0], stack());
    return call(...parameters);
  });
  for (const api of ['provideContext', 'clearContext', 'unregisterTool']) {
    wrap(context, api, (call, parameters, stack) => {
      tell({ type: 'legacy', api, stack: stack() });
      if (api === 'provideContext') noteRegistration(Object(parameters[0]).tools, stack());
      return noteRemovals(context, api, stack(), () => call(...parameters));
    });
  }
  return Boolean(context.toolhoist);
}

export function watchRegistrations(): void {
  // The parser lets observers run before each script, so the guest's context is wrapped before any plugin meets it.
  const observer = new MutationObserver(() => watchContext() && observer.disconnect());
  if (!watchContext()) observer.observe(document, { childList: true, subtree: true });
  const onScriptLoad = ({ target }: Event) => {
    if (!(target instanceof HTMLScriptElement)) return;
    loadedScripts.add(target);
    watchContext();
  };
  document.addEventListener('load', onScriptLoad, true);
  addEventListener('load', () => {
    if (beforeGuest.size > 0 && document.querySelector(GUEST)) tell({ type: 'late_guest', tools: [...beforeGuest] });
  });
  for (const type of ['toolhoist:ready', 'toolhoist:error']) {
    document.addEventListener(type, (event) =>
      tell({ type: 'component', id: String((event as CustomEvent).detail?.id) }),
    );
  }
}
