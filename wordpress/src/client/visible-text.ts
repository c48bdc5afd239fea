// What a person can read on a page. Unlike `innerText`, it has the values of fields, enters shadow roots and the
// site's own frames, and stops at a limit.

/** WordPress shows passwords in plain text fields too, so a field's type is not enough to go by. */
const SECRET = /pass|pwd|secret|token|nonce|salt|_key\b|(api|private|licen[cs]e|access|auth).?key|one-time-code|\bcc-/i;
/** The menu is given as links. */
const SKIPPED = 'script, style, noscript, svg, .screen-reader-text, #adminmenumain';
/** From the narrowest. Where several meet, the widest stands. */
const GAPS = ['', ' ', '\t', '\n'];

interface Reading {
  text: string;
  /** The links among the text, in its order. */
  anchors: HTMLAnchorElement[];
  truncated: boolean;
}

export function readVisible(root: Element, maxLength: number): Reading {
  const anchors: HTMLAnchorElement[] = [];
  let text = '';
  /** What is to come between the text so far and any that follows. */
  let gap = '';
  const separate = (by: string) => {
    if (GAPS.indexOf(by) > GAPS.indexOf(gap)) gap = by;
  };
  const write = (words: string) => {
    if (!words) return;
    text += (text && gap) + words;
    gap = '';
  };
  const writeNode = (data: string, style: CSSStyleDeclaration) => {
    if (style.visibility !== 'visible') return;
    if (style.whiteSpace.startsWith('pre')) return write(data);
    if (/^\s/.test(data)) separate(' ');
    write(data.trim().replace(/\s+/g, ' '));
    if (/\s$/.test(data)) separate(' ');
  };

  const visit = (element: Element) => {
    const style = getComputedStyle(element);
    if (element.matches(SKIPPED) || !(style.display === 'contents' || element.checkVisibility())) return;
    const value = fieldValue(element);
    const edge = edgeOf(element, style, value !== undefined);
    separate(edge);
    if (element.matches('a[href]') && style.visibility === 'visible') anchors.push(element as HTMLAnchorElement);
    if (value !== undefined) writeNode(value, style);
    for (const node of value === undefined ? shownChildren(element) : []) {
      if (text.length > maxLength) return;
      if (node.nodeType === Node.TEXT_NODE) writeNode(node.nodeValue ?? '', style);
      else if (node.nodeType === Node.ELEMENT_NODE) visit(node as Element);
    }
    separate(edge);
  };
  visit(root);
  return { text: text.slice(0, maxLength).toWellFormed(), anchors, truncated: text.length > maxLength };
}

function edgeOf(element: Element, { display }: CSSStyleDeclaration, isField: boolean): string {
  if (display === 'table-cell') return '\t';
  if (element.localName === 'br' || !/^(inline|contents|ruby)/.test(display)) return '\n';
  return isField || display !== 'inline' ? ' ' : '';
}

// Elements are told apart by name, since those of a frame are no instances of this window's classes.
function shownChildren(element: Element): Iterable<Node> {
  switch (element.localName) {
    case 'iframe': {
      const body = (element as HTMLIFrameElement).contentDocument?.body;
      return body ? [body] : [];
    }
    case 'slot': {
      const assigned = (element as HTMLSlotElement).assignedNodes();
      return assigned.length > 0 ? assigned : element.childNodes;
    }
    case 'details':
      return element.hasAttribute('open') ? element.childNodes : element.querySelectorAll(':scope > summary');
    default:
      return (element.shadowRoot ?? element).childNodes;
  }
}

/** How a form control reads, or undefined for any other element. */
function fieldValue(element: Element): string | undefined {
  if (element.localName === 'select') {
    return `[${[...(element as HTMLSelectElement).selectedOptions].map(({ label }) => label).join(', ')}]`;
  }
  if (!element.matches('input, textarea')) return undefined;
  const { type, value, checked, name, id, labels } = element as HTMLInputElement;
  if (type === 'checkbox' || type === 'radio') return checked ? '[x]' : '[ ]';
  if (['submit', 'button', 'reset'].includes(type)) return value;
  const attributes = ['autocomplete', 'aria-label', 'placeholder'].map((attribute) => element.getAttribute(attribute));
  const clues = [type, name, id, ...attributes, labels?.[0]?.textContent];
  return value && SECRET.test(clues.join(' ')) ? '[hidden]' : `[${value}]`;
}
