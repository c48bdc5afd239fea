/** All that the inspector has seen: the proxy's records, the pages, and the clues of scripts and of PHP. */

import type { Clue, Visit } from '../../crates/check/js/index.js';
import type { TimelineRecord } from '../../crates/host/js/types.js';
import type { Site, Stage } from '../stage.js';

type CallRecord = Extract<TimelineRecord, { type: 'call' }>;

/** As many as the proxy keeps. */
const MOST_RECORDS = 10_000;
const MOST_CLUES = 5000;
const MOST_VISITS = 2000;

/** One timeline outlasts a sandbox that had to start again. Its clock is that of the first proxy. */
export class Evidence {
  readonly visits: Visit[] = [];
  /** When the plugins last changed. */
  freshFrom = 0;
  #records: TimelineRecord[] = [];
  /** The `performance.now()` of time 0. */
  #origin?: number;
  #lastSeq = 0;
  #lastDocument = 0;
  /** By their JSON, since a page tells the same each time that it is opened. */
  #clues = new Map<string, Clue>();
  /** What PHP has logged outside requests since `endTurn`. If plugins change next, this was their activation. */
  #ofActivation: Clue[] = [];

  constructor(
    stage: Stage,
    private readonly onChange: () => void,
  ) {
    const { state, config } = stage;
    state.onPage(({ url, status, contentType, hasGuest }) => {
      this.endTurn();
      this.addVisit({ url, status, contentType, ending: hasGuest ? 'guest' : 'no_guest' });
    });
    state.onChangeOf('plugins', () => {
      // A sandbox that starts again names the plugins that it had.
      if (!stage.site) return;
      this.freshFrom = this.now();
      this.#clues.clear();
      this.#addClues(this.#ofActivation.splice(0));
    });
    let lastLogged = 0;
    state.onChangeOf('log', () => {
      for (const { seq, level, message, file, line = 0, caller, url = '' } of state.log) {
        if (seq <= lastLogged) continue;
        lastLogged = seq;
        const clue: Clue = { page: url, type: 'php', level, message, at: file ? { file, line } : undefined, caller };
        if (!url) this.#ofActivation.push(clue);
        this.#addClues([clue]);
      }
    });
    addEventListener('message', ({ origin, data }) => {
      const isFromSite = origin === new URL(config.url).origin;
      if (isFromSite && Array.isArray(data?.toolhoistClues)) this.#addClues(data.toolhoistClues);
    });
  }

  get records(): TimelineRecord[] {
    this.#records.splice(0, this.#records.length - MOST_RECORDS);
    return [...this.#records];
  }

  get clues(): Clue[] {
    return [...this.#clues.values()];
  }

  now(): number {
    return Math.round((performance.now() - (this.#origin ?? 0)) * 1000) / 1000;
  }

  follow({ proxy, attachedAt }: Site): void {
    if (this.#origin === undefined) {
      this.#origin = attachedAt;
      // The first page opened before its proxy was known here.
      for (const visit of this.visits) visit.at = Math.max(0, visit.at - attachedAt);
    }
    const delay = attachedAt - this.#origin;
    const earlierDocuments = this.#lastDocument;
    const add = (given: TimelineRecord) => {
      const record = { ...given, seq: ++this.#lastSeq, at: given.at + delay };
      if ('document' in record && record.document) {
        record.document += earlierDocuments;
        this.#lastDocument = Math.max(this.#lastDocument, record.document);
      }
      this.#records.push(record);
      this.onChange();
    };
    proxy.timeline().forEach(add);
    proxy.addEventListener('record', ({ detail }) => add(detail));
  }

  addVisit(visit: Omit<Visit, 'at'>): void {
    if (this.visits.push({ ...visit, at: this.now() }) > MOST_VISITS) this.visits.shift();
    this.onChange();
  }

  endTurn(): void {
    this.#ofActivation = [];
  }

  /** The record of the `proxy.call` that has just resolved. */
  recordOfCall(tool: string): CallRecord | undefined {
    const record = this.#records.findLast((record) => record.type === 'call' && record.route !== 'agent');
    return record?.type === 'call' && record.tool === tool ? record : undefined;
  }

  /** For a call that the inspector made to fill its own panels. */
  forgetCall(tool: string): void {
    const isIt = (record: TimelineRecord) => record.type === 'call' && record.route === 'api' && record.tool === tool;
    const position = this.#records.findLastIndex(isIt);
    if (position < 0) return;
    this.#records.splice(position, 1);
    for (const later of this.#records.slice(position)) later.seq--;
    this.#lastSeq--;
  }

  #addClues(clues: Clue[]): void {
    for (const clue of clues) {
      if (this.#clues.size < MOST_CLUES) this.#clues.set(JSON.stringify(clue), clue);
    }
    this.onChange();
  }
}
