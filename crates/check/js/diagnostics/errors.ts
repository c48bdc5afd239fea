/** Scripts that did not load, what nothing caught, and the complaints of Toolhoist's own scripts. */

import type { Fact } from '../generated/types.js';
import { tell, wrap } from './tell.js';

/** A page that throws on every frame must not fill the report. */
const MOST_ERRORS = 20;
const LEFT_OUT = /^Toolhoist: The Ability (\S+) is not offered as a tool\. (.*)/s;

export function watchErrors(): void {
  const told = new Set<string>();
  let isLeaving = false;
  const tellOnce = (fact: Fact) => {
    const key = JSON.stringify(fact);
    if (!isLeaving && told.size < MOST_ERRORS && !told.has(key)) tell(fact);
    if (told.size < MOST_ERRORS) told.add(key);
  };
  const uncaught = (thrown: unknown, url = '', line = 0) => {
    const { name, message = thrown, stack = '' } = Object(thrown);
    const text = typeof message === 'object' ? Object.prototype.toString.call(message) : String(message);
    tellOnce({ type: 'error', message: name ? `${name}: ${text}` : text, url, line, stack: String(stack) });
  };

  const onError = (event: Event) => {
    if (event.target instanceof HTMLScriptElement)
      tellOnce({ type: 'missing_script', url: event.target.src || location.href });
    else if (event instanceof ErrorEvent && event.target === window)
      uncaught(event.error ?? event.message, event.filename, event.lineno);
  };
  addEventListener('error', onError, true);
  addEventListener('unhandledrejection', ({ reason }) => uncaught(reason));
  // Leaving cuts the page's requests short, which is no fault of the page.
  for (const type of ['pagehide', 'pageshow']) {
    addEventListener(type, () => {
      isLeaving = type === 'pagehide';
    });
  }
  wrap(console, 'warn', (warn, parameters) => {
    const [, name, cause] = (typeof parameters[0] === 'string' && LEFT_OUT.exec(parameters[0])) || [];
    if (name && cause) tellOnce({ type: 'ability_left_out', name, cause });
    return warn(...parameters);
  });
}
