// Shows the person which form an agent has filled in. The attributes stand for Chromium's pseudo-classes.

import type { Control } from './fields.js';
import { memberOf, rootOf } from './members.js';

const FORM = 'data-tool-form-active';
const BUTTON = 'data-tool-submit-active';

let sheet: CSSStyleSheet | undefined;

export function mark(form: HTMLFormElement, button: Control | undefined, isActive: boolean): void {
  if (isActive) addStyle(rootOf(form).adoptedStyleSheets);
  memberOf(form, 'toggleAttribute')(FORM, isActive);
  button?.toggleAttribute(BUTTON, isActive);
}

/** Unlike a `<style>`, a constructed sheet passes any Content Security Policy.  */
function addStyle(sheets: CSSStyleSheet[]): void {
  sheet ??= new CSSStyleSheet();
  sheet.replaceSync(
    `[${FORM}],[${BUTTON}]{outline:2px dashed #3b82f6;outline-offset:1px}[${FORM}]{outline-offset:6px}`,
  );
  if (!sheets.includes(sheet)) sheets.push(sheet);
}
