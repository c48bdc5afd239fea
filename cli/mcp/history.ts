/** What has happened on the site since its plugins last changed, for the agent to ask about. */

import type { Budget, Clue } from '../../crates/check/js/run.js';
import type { TimelineRecord } from '../../crates/host/js/types.js';
import type { Change } from '../session/index.js';

const MOST_KEPT = 10_000;
const MOST_LOGGED = 50;
const LONGEST_MESSAGE = 1000;

export interface LogEntry {
  level: string;
  message: string;
  /** `file:line`, where that is known. */
  at?: string;
  page: string;
  /** How often it came, if more than once. */
  count?: number;
}

function entryOf(clue: Clue): LogEntry | undefined {
  const { page } = clue;
  switch (clue.type) {
    case 'php': {
      const place = clue.caller ?? clue.at;
      const message = clue.message.slice(0, LONGEST_MESSAGE);
      return { level: `php ${clue.level}`, message, at: place && `${place.file}:${place.line}`, page };
    }
    case 'error':
      return {
        level: 'script error',
        message: clue.message.slice(0, LONGEST_MESSAGE),
        at: `${clue.url}:${clue.line}`,
        page,
      };
    case 'missing_script':
      return { level: 'script error', message: 'The script did not load.', at: clue.url, page };
  }
}

export class History {
  records: TimelineRecord[] = [];
  clues: Clue[] = [];
  budget?: Budget;
  /** By level, message and place. */
  readonly #unread = new Map<string, LogEntry>();

  constructor(
    private readonly siteUrl: string,
    private readonly onFatal: (entry: LogEntry) => void,
  ) {}

  note(change: Change): void {
    if (change.type === 'proxy') {
      this.budget = change.budget;
      this.records = this.records.concat(change.records.filter(({ type }) => type !== 'call')).slice(-MOST_KEPT);
    } else if (change.type === 'clues') {
      this.clues = this.clues.concat(change.clues).slice(-MOST_KEPT);
      for (const entry of change.clues.map(entryOf)) if (entry) this.#log(entry);
    }
  }

  /** What was true of the old code says nothing of the new. */
  forget(): void {
    this.records = [];
    this.clues = [];
    this.#unread.clear();
  }

  takeUnread(): LogEntry[] {
    const entries = [...this.#unread.values()];
    this.#unread.clear();
    return entries;
  }

  #log(whole: LogEntry): void {
    const inSite = (url: string) => url.replace(this.siteUrl, '/');
    const entry = { ...whole, at: whole.at && inSite(whole.at), page: inSite(whole.page) };
    const key = JSON.stringify([entry.level, entry.message, entry.at]);
    const known = this.#unread.get(key);
    if (known) known.count = (known.count ?? 1) + 1;
    else this.#unread.set(key, entry);
    if (!known && entry.level === 'php fatal') this.onFatal(entry);
    const [oldest] = this.#unread.keys();
    if (oldest && this.#unread.size > MOST_LOGGED) this.#unread.delete(oldest);
  }
}
