/**
 * Runs in each of the site's documents, ahead of its own scripts, and tells the top page what the proxy cannot see.
 * The top page gets `{ toolhoistClues: Clue[] }` as a window message. It judges nothing.
 */

import { watchErrors } from './errors.js';
import { PROBE, type Probe } from './probe.js';
import { watchRegistrations } from './registrations.js';
import { watchScripts } from './scripts.js';
import { watchTimers } from './timers.js';

if (window !== top && !(PROBE in window)) {
  Reflect.set(window, PROBE, { nextTimer: watchTimers() } satisfies Probe);
  watchRegistrations();
  watchErrors();
  watchScripts();
}
