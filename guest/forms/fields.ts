// Which of a form's controls an agent may fill.

import * as globals from '../globals.js';
import { memberOf, rootOf } from './members.js';

/** An input, or a `<select>` or `<textarea>`, which have the members that are used on them. */
export type Control = HTMLInputElement;
export type Choice = Control | HTMLOptionElement;

/** The controls of one name. */
export interface Field {
  first: Control;
  controls: Control[];
  /** For a select, radio buttons, or several checkboxes. */
  choices?: Choice[];
  /** Whether it takes a list of its choices. */
  isList: boolean;
}

/** `hidden` is not among them: such a field holds the page's own state, as a nonce does. */
const FILLABLE =
  /^(text|textarea|email|search|tel|url|password|number|range|color|date|datetime-local|month|week|time|checkbox|radio|select-.+)$/;

const isEnabled = (control: Control) => !control.matches(':disabled');
const isReadOnly = ({ readOnly, type }: Control) =>
  readOnly && !/^(checkbox|radio|range|color|hidden|file)$/.test(type);
const isEditable = (control: Control) => control.localName !== 'object' && isEnabled(control) && !isReadOnly(control);

export const controlsOf = (form: HTMLFormElement) => [...memberOf(form, 'elements')] as Control[];
export const nameOf = (control: Control) => control.getAttribute('name')?.trim() ?? '';
export const isSubmitButton = ({ type }: Control) => type === 'submit' || type === 'image';

export function submitButtonOf(form: HTMLFormElement): Control | undefined {
  // The form's own list leaves out image buttons.
  const controls = [...rootOf(form).querySelectorAll<Control>('button, input')];
  return controls.find((control) => control.form === form && isSubmitButton(control) && isEnabled(control));
}

/** By name, in the form's order. */
export function fieldsOf(form: HTMLFormElement): Map<string, Field> {
  const fields = new globals.Map<string, Field>();
  for (const [name, controls] of globals.Map.groupBy(controlsOf(form).filter(isEditable), nameOf)) {
    const field = name && toField(controls);
    if (field) fields.set(name, field);
  }
  return fields;
}

function toField(controls: Control[]): Field | undefined {
  const first = controls[0] as Control;
  const { type } = first;
  if (!FILLABLE.test(type) || controls.some((control) => control.type !== type)) return;
  if (type === 'radio' || (type === 'checkbox' && controls.length > 1)) {
    return { first, controls, choices: controls, isList: type === 'checkbox' };
  }
  if (controls.length > 1) return;
  const { options } = first as { options?: HTMLOptionsCollection };
  return { first, controls, choices: options && [...options], isList: type === 'select-multiple' };
}
