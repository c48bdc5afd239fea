// One call of a form, from filling it in to its result.

import { afterEachCall } from '../after-each-call.js';
import * as globals from '../globals.js';
import type { CallContext } from '../registry.js';
import { SUBMITTED } from '../run.js';
import { type Dictionary, fail } from '../values.js';
import { type Control, controlsOf, isSubmitButton, nameOf, submitButtonOf } from './fields.js';
import { fill } from './fill.js';
import { mark } from './mark.js';
import { attributeOf, memberOf, rootOf } from './members.js';

/** The call that each form is filled in for. */
const calls = new Map<unknown, FormCall>();
let isWatchingSubmit = false;

class FormCall {
  readonly result = globals.Promise.withResolvers<unknown>();
  /** Resolves once the person has nothing more to do. */
  readonly decided = globals.Promise.withResolvers<void>();
  event?: SubmitEvent;
  #response?: Promise<unknown>;
  #isResponding = false;
  /** A handler may remove the form, and still respond. */
  #outlivesForm = false;

  constructor(
    readonly form: HTMLFormElement,
    readonly button?: Control,
  ) {
    calls.set(form, this);
    mark(form, button, true);
  }

  onSubmit(event: SubmitEvent): void {
    if (this.event) return;
    this.event = event;
    this.decided.resolve();
    const respondWith = (response: unknown) => {
      if (!event.defaultPrevented || !event.eventPhase) {
        fail('Call respondWith() during the event, after preventDefault()', 'InvalidStateError');
      }
      this.#response = globals.Promise.resolve(response);
      // It is awaited once the last handler has had its turn.
      this.#response.catch(() => {});
    };
    Object.defineProperties(event, { agentInvoked: { value: true }, respondWith: { value: respondWith } });
    globals.setTimeout(() => this.afterSubmit());
  }

  /** Once every handler of the submit event has run. */
  afterSubmit(): void {
    const { event } = this;
    if (!event || event.eventPhase || this.#isResponding) return;
    const isConnected = memberOf(this.form, 'isConnected');
    if (this.#response) {
      this.#isResponding = true;
      this.#outlivesForm = !isConnected;
      this.#response.then(
        (value) => this.resolve(value),
        (error) => this.reject(error),
      );
    } else if (isConnected && !event.defaultPrevented) this.onSent(event.submitter);
    else this.cancel('The page took over the form without calling respondWith(), so it gave no result.');
  }

  /** Without a submit event, the browser's validation stopped it. */
  afterAttempt(): void {
    if (this.event) return;
    const invalid = controlsOf(this.form).filter(({ willValidate, validity }) => willValidate && !validity.valid);
    const reasons = invalid.map((control) => ` ${nameOf(control)}: ${control.validationMessage}`);
    if (reasons.length > 0) this.cancel(`The form is not valid.${reasons.join('')}`);
  }

  onSent(submitter?: Element | null): void {
    const setting = (name: string) => submitter?.getAttribute(`form${name}`) ?? attributeOf(this.form, name);
    const target = setting('target') ?? document.querySelector('base[target]')?.getAttribute('target');
    const isForThisFrame = !target || target === '_self' || target === window.name;
    this.resolve(isForThisFrame && setting('method')?.toLowerCase() !== 'dialog' ? SUBMITTED : null);
  }

  cancel(message: string): void {
    if (!this.event) this.reject(new Error(message));
    // The page's handler has run, so the agent must check before it tries again.
    else if (!this.event.eventPhase && !this.#outlivesForm) this.reject({ message, outcome: 'unknown' });
  }

  resolve(value: unknown): void {
    this.result.resolve(value);
    this.#end();
  }

  reject(error: unknown): void {
    this.result.reject(error);
    this.#end();
  }

  #end(): void {
    this.decided.resolve();
    if (calls.get(this.form) !== this) return;
    calls.delete(this.form);
    mark(this.form, this.button, false);
  }
}

export function cancelCall(form: unknown, reason: string): void {
  calls.get(form)?.cancel(reason);
}

export function callForm(form: HTMLFormElement, input: Dictionary, context: CallContext): Promise<unknown> {
  const submitsItself = attributeOf(form, 'toolautosubmit') !== null;
  const button = submitButtonOf(form);
  if (!submitsItself && !button) fail('The form has neither toolautosubmit nor a submit button.');
  fill(form, input);
  if (!memberOf(form, 'isConnected')) fail('The form has left the page.');
  // An earlier call that has been sent still gets its own result.
  if (!calls.get(form)?.event) cancelCall(form, 'Another call filled in the form.');
  if (!isWatchingSubmit) afterEachCall(HTMLFormElement.prototype, 'submit', (sent) => calls.get(sent)?.onSent());
  isWatchingSubmit = true;

  // A form's events do not leave its shadow root.
  const root = rootOf(form);
  if (root !== document)
    for (const [type, listener] of Object.entries(formListeners)) root.addEventListener(type, listener, true);

  const call = new FormCall(form, button);
  context.signal.onabort = () => call.reject(context.signal.reason);
  if (submitsItself) {
    // Filling it in may have made the page draw another button.
    memberOf(form, 'requestSubmit')(button?.form === form ? button : submitButtonOf(form));
    call.afterAttempt();
    if (!call.event) call.cancel('The browser did not send the form. The frame may lack allow-forms.');
    call.afterSubmit();
  } else {
    button?.focus();
    context.requestUserInteraction(() => call.decided.promise);
  }
  return call.result.promise;
}

/** For the window to capture, ahead of the page's own listeners. */
export const formListeners: Record<string, (event: Event) => void> = {
  submit: (event) => event.isTrusted && calls.get(event.target)?.onSubmit(event as SubmitEvent),
  // The last word before a form navigates.
  formdata: ({ target }) => calls.get(target)?.afterSubmit(),
  reset(event) {
    const call = calls.get(event.target);
    if (call) globals.setTimeout(() => event.defaultPrevented || call.cancel('The form was reset.'));
  },
  // The Enter key clicks too.
  click(event) {
    if (calls.size === 0) return;
    const button = (event.composedPath() as Control[]).find(isSubmitButton);
    const call = calls.get(button?.form);
    if (call) globals.setTimeout(() => event.defaultPrevented || call.afterAttempt());
  },
};

/** So that a page's handler can ask of any submit event, in a browser without WebMCP too. */
export function completeSubmitEvent(): void {
  if ('agentInvoked' in SubmitEvent.prototype) return;
  Object.assign(SubmitEvent.prototype, {
    agentInvoked: false,
    respondWith: () => fail('No agent submitted this form', 'InvalidStateError'),
  });
}
