// A field named `elements`, `submit` or `action` hides the form's own member of that name, so the guest reads none directly.

import type { Root } from '../roots.js';

type Form = HTMLFormElement;

export function memberOf<Key extends keyof Form>(form: Form, key: Key): Form[Key] {
  const member = Reflect.get(Object.getPrototypeOf(form), key, form);
  return typeof member === 'function' ? member.bind(form) : member;
}

export const rootOf = (form: Form) => memberOf(form, 'getRootNode')() as Root;

export const attributeOf = (form: Form, name: string) => memberOf(form, 'getAttribute')(name);
