/** Notes the page's timers, so that a check waits for a late tool and no longer. */

import { wrap } from './tell.js';

/** Gives a function that says in how many milliseconds the next is due. */
export function watchTimers(): () => number {
  const due = new Map<unknown, number>();
  for (const [name, repeats] of Object.entries({ setTimeout: false, setInterval: true })) {
    wrap(window, name, (start, [handler, delay, ...rest]) => {
      if (typeof handler !== 'function') return start(handler, delay, ...rest);
      const schedule = () => due.set(id, performance.now() + (Number(delay) || 0));
      const run = () => {
        if (repeats) schedule();
        else due.delete(id);
        handler.apply(window, rest);
      };
      const id: unknown = start(run, delay);
      schedule();
      return id;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    wrap(window, name, (clear, [id]) => {
      due.delete(id);
      return clear(id);
    });
  }
  const soonest = () => [...due.values()].reduce((left, right) => Math.min(left, right), Number.MAX_SAFE_INTEGER);
  return () => Math.max(0, soonest() - performance.now());
}
