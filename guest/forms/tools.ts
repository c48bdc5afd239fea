// Keeps one tool for each `<form toolname>`.

import { fire } from '../events.js';
import * as globals from '../globals.js';
import { takeNote } from '../notes.js';
import { VALID_NAME } from '../register-tool.js';
import { findByName, type Registration, register, type Tool, unregister } from '../registry.js';
import { type Dictionary, toJson } from '../values.js';
import { callForm, cancelCall } from './call.js';
import { type LabelOf, readLabels } from './labels.js';
import { attributeOf, memberOf } from './members.js';
import { schemaOf } from './schema.js';

const DESCRIPTION = 'tooldescription';

interface FormTool extends Tool {
  /** Everything whose change makes it another tool. */
  definition: string;
}

const registered = new Map<HTMLFormElement, { registration: Registration; definition: string }>();

export function followForms(forms: HTMLFormElement[], browserListsForms: boolean): void {
  const wanted = new globals.Map<HTMLFormElement, FormTool>();
  const labelOf = readLabels(forms);
  for (const form of forms) {
    if (browserListsForms) hideFromBrowser(form);

    const tool = toolOf(form, labelOf);
    if (tool) wanted.set(form, tool);
  }
  // First, so that a form can take the name of one that it replaces.
  for (const [form, { registration, definition }] of registered) {
    if (wanted.get(form)?.definition === definition) continue;
    registered.delete(form);
    cancelCall(form, 'The form changed or went away during the call.');
    unregister(registration);
  }
  for (const [form, tool] of wanted) {
    if (registered.has(form)) continue;
    if (findByName(tool.name)) takeNote({ type: 'form', name: tool.name, attribute: 'toolname' });
    else {
      registered.set(form, { registration: register(tool), definition: tool.definition });
      globals.queueMicrotask(() => fire('toolchange'));
    }
  }
}

function toolOf(form: HTMLFormElement, labelOf: LabelOf): FormTool | undefined {
  const name = attributeOf(form, 'toolname') ?? '';
  const description = attributeOf(form, DESCRIPTION);
  if (!description || !VALID_NAME.test(name)) {
    takeNote({ type: 'form', name, attribute: description ? 'toolname' : DESCRIPTION });
    return;
  }
  const title = attributeOf(form, 'tooltitle') ?? undefined;
  const descriptor = toJson({ name, title, description, inputSchema: schemaOf(form, labelOf) });
  return {
    name,
    descriptor,
    definition: descriptor + (attributeOf(form, 'toolautosubmit') !== null),
    exposedTo: [],
    isForm: true,
    execute: (input, context) => callForm(form, input as Dictionary, context),
  };
}

/**
 * Chromium would list the form a second time, past the host's policy. It overlooks an attribute in a namespace, which
 * `getAttribute`, `setAttribute` and `removeAttribute` still find.
 */
function hideFromBrowser(form: HTMLFormElement): void {
  const description = memberOf(form, 'getAttributeNS')(null, DESCRIPTION);
  if (description === null) return;
  memberOf(form, 'removeAttributeNS')(null, DESCRIPTION);
  memberOf(form, 'setAttributeNS')('urn:toolhoist', DESCRIPTION, description);
}
