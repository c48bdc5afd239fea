// The words that a page puts beside its controls.

import * as globals from '../globals.js';
import { rootOf } from './members.js';

const LABELABLE = /^(button|input|meter|output|progress|select|textarea)$/;

export type LabelOf = (control: Element) => string;

function wordsIn(node: Node): string {
  if (node.nodeName === '#text') return node.nodeValue as string;
  return LABELABLE.test((node as Element).localName) ? '' : [...node.childNodes].map(wordsIn).join('');
}

/** Reads the trees of these forms once, where each control's own `labels` would search all of its tree again. */
export function readLabels(forms: HTMLFormElement[]): LabelOf {
  const all = [...new globals.Set(forms.map(rootOf))].flatMap((root) => [...root.querySelectorAll('label')]);
  const labels = globals.Map.groupBy(all, (label): Element | null => label.control);
  return (control) => (labels.get(control) ?? []).map((label) => wordsIn(label).trim()).join('; ');
}
