// Puts an agent's input into a form: all of it, or none.

import * as globals from '../globals.js';
import { type Dictionary, fail, isObject } from '../values.js';
import { type Choice, type Control, type Field, fieldsOf } from './fields.js';

type Write = () => void;

export function fill(form: HTMLFormElement, input: Dictionary): void {
  const fields = fieldsOf(form);
  const writes = Object.entries(input).map(([name, value]) => {
    const field = fields.get(name);
    if (!field) fail(`The form has no field "${name}" to fill.`);
    return prepare(field, value) ?? fail(`The field "${name}" cannot take that value.`);
  });
  for (const write of writes) write();
}

const toText = (value: unknown) => (value === null || isObject(value) ? undefined : `${value}`);

/** Gives nothing for a value that the field cannot take. */
function prepare(field: Field, value: unknown): Write | undefined {
  const { first, choices } = field;
  if (choices) return prepareChoice(field, choices, value);
  const text = toText(value);
  if (text === undefined) return;
  if (first.type !== 'checkbox') return canHold(first, text) ? () => change(first, 'value', text) : undefined;
  const word = Number.isInteger(value) ? `${value !== 0}` : text;
  if (/^(true|false|1|0)$/i.test(word)) return () => change(first, 'checked', /true|1/i.test(word));
}

function canHold({ type }: Control, text: string): boolean {
  if (!text) return type !== 'number' && type !== 'range';
  // An input empties itself of what it cannot hold.
  return type === 'textarea' || Object.assign(document.createElement('input'), { type, value: text }).value !== '';
}

function prepareChoice({ first, controls, isList }: Field, choices: Choice[], value: unknown): Write | undefined {
  if (Array.isArray(value) !== isList) return;
  const texts = (isList ? (value as unknown[]) : [value]).map(toText);
  const wanted = new globals.Set(texts);
  const offered = new globals.Set<unknown>(choices.map((choice) => choice.value));
  if (wanted.size < texts.length || !texts.every((text) => offered.has(text))) return;
  if (first.type === 'select-one') return () => change(first, 'value', texts[0]);
  return () => {
    if (first.type === 'select-multiple') {
      const changed = choices.filter((option) => set(option, 'selected', wanted.has(option.value)));
      if (changed.length > 0) announce(first);
      return;
    }
    for (const control of controls) {
      const isWanted = wanted.has(control.value);
      if (isWanted || isList) change(control, 'checked', isWanted);
    }
  };
}

/** Gives whether that changed it. React hooks the element's own setter, and ignores events for what went through it. */
function set(element: Choice, key: string, value: unknown): boolean {
  const before = Reflect.get(element, key);
  Reflect.set(Object.getPrototypeOf(element), key, value, element);
  return Reflect.get(element, key) !== before;
}

function change(control: Control, key: string, value: unknown): void {
  if (set(control, key, value)) announce(control);
  // Chromium says so even of a box that stays as it was.
  else if (key === 'checked') dispatchChange(control);
}

function announce(control: Control): void {
  control.dispatchEvent(new globals.Event('input', { bubbles: true, composed: true }));
  dispatchChange(control);
}

function dispatchChange(control: Control): void {
  control.dispatchEvent(new globals.Event('change', { bubbles: true }));
}
