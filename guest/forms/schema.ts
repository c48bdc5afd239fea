// A form's input schema, as Chromium writes it.

import type { Dictionary } from '../values.js';
import { type Choice, type Control, type Field, fieldsOf } from './fields.js';
import type { LabelOf } from './labels.js';

const DESCRIPTION = 'toolparamdescription';
const DATE_ADVICE = "Dates MUST be provided in 'YYYY-MM-DD' format.";
const HTML_NUMBER = /^-?(\d+|\d*\.\d+)(e[-+]?\d+)?$/i;
const YEAR_AND_MONTH = '[0-9]{4}-(0[1-9]|1[0-2])';

/** Members that are `undefined` do not reach the JSON. */
export function schemaOf(form: HTMLFormElement, labelOf: LabelOf): Dictionary {
  const fields = [...fieldsOf(form)];
  const property = (field: Field) => ({
    ...valuesOf(field, labelOf),
    description: describe(field, labelOf) || undefined,
  });
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map(([name, field]) => [name, property(field)])),
    required: fields.filter(([, { controls }]) => controls.some(({ required }) => required)).map(([name]) => name),
  };
}

function valuesOf({ first, choices, isList }: Field, labelOf: LabelOf): Dictionary {
  const { type } = first;
  if (choices) {
    const titleOf = (choice: Choice) =>
      choice.localName === 'option' ? choice.textContent : labelOf(choice) || undefined;
    const items = {
      type: 'string',
      anyOf: choices.map((choice) => ({ type: 'string', const: choice.value, title: titleOf(choice) })),
      enum: choices.map(({ value }) => value),
    };
    return isList ? { type: 'array', items, uniqueItems: true } : items;
  }
  if (type === 'checkbox') return { type: 'boolean' };
  const minimum = numberIn(first, 'min');
  const maximum = numberIn(first, 'max');
  if (type === 'range') {
    const least = minimum ?? 0;
    return { type: 'number', minimum: least, maximum: Math.max(least, maximum ?? 100), multipleOf: multipleOf(first) };
  }
  if (type === 'number') {
    const isStepless = first.step.toLowerCase() === 'any';
    return {
      type,
      minimum,
      maximum,
      multipleOf: isStepless ? undefined : multipleOf(first),
      pattern: patternOf(first),
    };
  }
  const format = formatOf(first);
  return { type: 'string', format, pattern: format ? undefined : patternOf(first) };
}

function numberIn(control: Control, attribute: string): number | undefined {
  const text = control.getAttribute(attribute) ?? '';
  return HTML_NUMBER.test(text) ? Number(text) : undefined;
}

function stepOf(control: Control, byDefault: number): number {
  const step = numberIn(control, 'step') ?? 0;
  return step > 0 ? step : byDefault;
}

/** Steps count from `min` or `value`, so they need not be multiples of anything. */
function multipleOf(control: Control): number | undefined {
  const step = stepOf(control, 1);
  const stepsFromZero = (numberIn(control, 'min') ?? numberIn(control, 'value') ?? 0) / step;
  // Rounded, since 0.3 / 0.1 is not quite 3.
  return Number(stepsFromZero.toFixed(9)) % 1 === 0 ? step : undefined;
}

function patternOf(control: Control): string | undefined {
  if (control.type === 'textarea' || !control.hasAttribute('pattern')) return undefined;
  try {
    RegExp(control.pattern, 'v');
    return control.pattern;
  } catch {
    // The browser ignores it too.
    return undefined;
  }
}

function formatOf(control: Control): string | undefined {
  const step = stepOf(control, 60);
  const fraction = step < 1 ? '(\\.[0-9]{1,3})?' : '';
  const time = `([01][0-9]|2[0-3]):[0-5][0-9]${step < 60 ? `(:[0-5][0-9]${fraction})?` : ''}`;
  const formats: Record<string, string> = {
    color: '^#[0-9a-zA-Z]{6}$',
    date: 'date',
    'datetime-local': `^${YEAR_AND_MONTH}-[0-9]{2}T${time}$`,
    month: `^${YEAR_AND_MONTH}$`,
    time: `^${time}$`,
    week: '^[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])$',
  };
  return formats[control.type];
}

function describe({ first, controls }: Field, labelOf: LabelOf): string | null | undefined {
  if (controls.length > 1) return fieldsetAround(controls, first.form)?.getAttribute(DESCRIPTION);
  const words = first.getAttribute(DESCRIPTION) || labelOf(first) || first.getAttribute('aria-description');
  if (first.type !== 'date') return words;
  return words ? `${words} (${DATE_ADVICE})` : DATE_ADVICE;
}

/** The nearest one within the form that holds them all. */
function fieldsetAround(controls: Control[], form: Element | null): Element | undefined {
  for (let outer = controls[0]?.parentElement; outer && outer !== form; outer = outer.parentElement) {
    const fieldset = outer;
    if (fieldset.localName === 'fieldset' && controls.every((control) => fieldset.contains(control))) return fieldset;
  }
}
