import { toolError } from '../failure.js';
import { announce, registerTool } from './tools.js';
import { watchDocument } from './watch.js';

export interface ComponentContext<Root = HTMLElement> {
  /** `type_N`. A number is never given to a second element. */
  id: string;
  root: Root;
  /** Aborts when the element leaves the document or stops matching. */
  signal: AbortSignal;
  /** Registers `type_N_name` for as long as the element is mounted. */
  registerTool: typeof registerTool;
}

/** May return a clean-up function, or a promise of one. */
export type Mount<Root = HTMLElement> = (context: ComponentContext<Root>) => unknown;

/** A selector that is a tag's name gives that kind of element. */
type Selected<Selector> = Selector extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Selector] : HTMLElement;

export interface Component {
  id: string;
  type: string;
  root: HTMLElement;
  status: 'mounting' | 'ready' | 'failed';
  /** The full names of its tools. */
  tools: string[];
}

declare global {
  interface DocumentEventMap {
    'toolhoist:ready': CustomEvent<Component>;
    'toolhoist:error': CustomEvent<Component & { error: unknown }>;
  }
}

interface Instance {
  component: Component;
  controller: AbortController;
  mounted?: Promise<void>;
}

interface Kind {
  selector: string;
  mount: Mount;
  instances: Map<HTMLElement, Instance>;
}

const kinds = new Map<string, Kind>();
const lastNumbers = new Map<string, number>();
let stopWatching: (() => void) | undefined;

const allInstances = () => [...kinds.values()].flatMap(({ instances }) => [...instances.values()]);
const snapshot = (component: Component): Component => ({ ...component, tools: [...component.tools] });

/** Mounts every element that matches `selector`, now and later. Returns a function that unmounts them all and stops. */
export function registerComponent<Selector extends string>(
  type: string,
  selector: Selector,
  mount: Mount<Selected<Selector>>,
): () => void {
  if (typeof type !== 'string' || !/^[\w.-]+$/.test(type)) {
    throw new TypeError(`The component type "${type}" may have only letters, digits, "_", "." and "-".`);
  }
  if (kinds.has(type)) throw new TypeError(`The component type "${type}" is already registered.`);
  if (typeof mount !== 'function') throw new TypeError(`The component type "${type}" has no mount function.`);
  // A bad selector throws here, at its author, and not in a later scan.
  document.documentElement.matches(selector);
  const kind: Kind = { selector, mount: mount as Mount, instances: new Map() };
  kinds.set(type, kind);
  stopWatching ??= watchDocument(scan);
  if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', scan);
  scanKind(kind, type);
  return () => {
    if (kinds.get(type) !== kind) return;
    kinds.delete(type);
    if (kinds.size === 0) {
      stopWatching?.();
      stopWatching = undefined;
    }
    for (const { controller } of kind.instances.values()) controller.abort();
  };
}

/** Every mounted element. */
export function components(): Component[] {
  return allInstances().map(({ component }) => snapshot(component));
}

/** Catches up with the document now, and resolves when every mount has finished or failed. */
export async function reconcile(): Promise<Component[]> {
  scan();
  await Promise.all(allInstances().map(({ mounted }) => mounted));
  return components();
}

function scan(): void {
  kinds.forEach(scanKind);
}

function scanKind(kind: Kind, type: string): void {
  // An element that is still being parsed may lack its children.
  if (document.readyState === 'loading') return;
  const matching = new Set(document.querySelectorAll<HTMLElement>(kind.selector));
  for (const [root, { controller }] of kind.instances) {
    if (matching.has(root)) continue;
    kind.instances.delete(root);
    controller.abort();
  }
  for (const root of matching) {
    // An earlier mount may have removed this element, or unregistered the type.
    if (kind.instances.has(root) || !root.isConnected || kinds.get(type) !== kind) continue;
    const number = (lastNumbers.get(type) ?? 0) + 1;
    lastNumbers.set(type, number);
    const component: Component = { id: `${type}_${number}`, type, root, status: 'mounting', tools: [] };
    const instance: Instance = { component, controller: new AbortController() };
    kind.instances.set(root, instance);
    const unmounted = new Promise<void>((resolve) => onAbort(instance.controller.signal, resolve));
    instance.mounted = announce(Promise.race([mountInstance(kind, instance), unmounted]));
  }
}

async function mountInstance({ selector, mount }: Kind, { component, controller }: Instance): Promise<void> {
  const { id, root } = component;
  const { signal } = controller;
  const registrations: Promise<unknown>[] = [];
  const reported = new Set<unknown>();
  const report = (error: unknown) => {
    if (reported.has(error)) return;
    reported.add(error);
    console.error(`Toolhoist: ${id} failed.`, error);
    document.dispatchEvent(new CustomEvent('toolhoist:error', { detail: { ...snapshot(component), error } }));
  };

  const registerOwnTool: typeof registerTool = (definition, options) => {
    const name = `${id}_${definition.name}`;
    const lifetime = options?.signal ? AbortSignal.any([signal, options.signal]) : signal;
    const guarded: typeof definition.execute = (input, call) => {
      // The element may have gone since the last scan.
      if (root.isConnected && root.matches(selector)) return definition.execute(input, call);
      throw toolError(`${id} is no longer on the page.`, { code: 'component_removed' });
    };
    // A missing `execute` is passed on as it is, to be refused.
    const execute = typeof definition.execute === 'function' ? guarded : definition.execute;
    const registration = registerTool({ ...definition, name, execute }, { signal: lifetime });
    const listed = registration.then((offered) => {
      if (!offered) return;
      component.tools.push(name);
      onAbort(lifetime, () => component.tools.splice(component.tools.indexOf(name), 1));
    });
    registrations.push(listed.catch(report));
    return registration;
  };

  try {
    // Even a mount that throws at once is reported later, so a listener added after `registerComponent` hears it.
    const cleanUp = await (async () => mount({ id, root, signal, registerTool: registerOwnTool }))();
    if (typeof cleanUp === 'function') onAbort(signal, () => (async () => cleanUp())().catch(report));
    await Promise.all(registrations);
    if (signal.aborted) return;
    component.status = 'ready';
    document.dispatchEvent(new CustomEvent('toolhoist:ready', { detail: snapshot(component) }));
  } catch (error) {
    // A mount that gives up because its element has gone has not failed.
    if (signal.aborted) return;
    component.status = 'failed';
    controller.abort();
    report(error);
  }
}

function onAbort(signal: AbortSignal, listener: () => void): void {
  if (signal.aborted) listener();
  else signal.addEventListener('abort', () => listener());
}
