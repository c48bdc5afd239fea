import type { Budget, Clue } from '../../crates/check/js/run.js';
import type { TimelineRecord, Tool } from '../../crates/host/js/types.js';

/** The proxy's records since the last such change. */
export interface ProxyChange {
  type: 'proxy';
  records: TimelineRecord[];
  /** The whole list, where it may have changed. */
  tools?: Tool[];
  /** Beside `tools`, the names that the browser's own WebMCP lists on the top page. */
  listed?: string[];
  budget: Budget;
}

/** What a session tells its listeners, in the order that it learns of them. */
export type Change =
  | ProxyChange
  /** The site's frame got a page. It has no status if the answer left the old page open, as a download does. */
  | { type: 'response'; status?: number }
  | { type: 'unreachable'; reason: string }
  /** A request of the page that could lead to a tool has begun or ended. */
  | { type: 'requests' }
  /** What scripts and PHP did that the proxy cannot see. */
  | { type: 'clues'; clues: Clue[] }
  /** The browser or its page is gone, and the session can only be closed. */
  | { type: 'crashed'; reason: string };
