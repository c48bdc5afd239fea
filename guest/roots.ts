// The trees that can hold a form: the document, and its shadow roots.

import { afterEachCall } from './after-each-call.js';

export type Root = Document | ShadowRoot;

const shadowRoots = new Set<WeakRef<ShadowRoot>>();
const known = new WeakSet<ShadowRoot>();

function remember(root: ShadowRoot): void {
  if (!known.has(root)) shadowRoots.add(new WeakRef(root));
  known.add(root);
}

export function watchShadowRoots(onAttached: () => void): void {
  afterEachCall(Element.prototype, 'attachShadow', (_host, _options, root) => {
    remember(root as ShadowRoot);
    onAttached();
  });
}

/** For those that the parser made, or a script that ran before the guest. */
export function findOpenShadowRoots(within: Root): void {
  for (const { shadowRoot } of within.querySelectorAll('*')) {
    // On a form, this may be a field of that name.
    if (!shadowRoot?.host) continue;
    remember(shadowRoot);
    findOpenShadowRoots(shadowRoot);
  }
}

export function connectedRoots(): Root[] {
  const roots: Root[] = [document];
  for (const reference of shadowRoots) {
    const root = reference.deref();
    if (!root) shadowRoots.delete(reference);
    else if (root.isConnected) roots.push(root);
  }
  return roots;
}
