/** What the diagnostics script leaves on the window, for whoever can run code there. */
export interface Probe {
  /** Milliseconds until the page's next timer that could lead to a tool. */
  nextTimer(): number;
}

export const PROBE = Symbol.for('toolhoist.probe');
