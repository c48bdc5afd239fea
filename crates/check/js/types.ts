import type { Tool } from '../../host/js/types.js';
import type { Chart, Finding, Found, Link, Origin, Snapshot, Span } from './generated/types.js';

export type * from './generated/types.js';

/** A stretch of the timeline, with a line for a tooltip or a screen reader. */
export type Interval = Omit<Span, 'status'>;

export interface Checker {
  /** Errors first, then warnings, then notes. */
  findings(snapshot: Snapshot): Finding[];
  /** The `result_mismatch` finding, if a call's result breaks the tool's `outputSchema`. A failure breaks nothing. */
  resultFindings(tool: Tool, result: unknown): Finding[];
  /** `now` extends the chart past its last record. */
  chart(snapshot: Omit<Snapshot, 'tools'>, now?: number): Chart;
  /** Where each tool on offer is written, as far as the snapshot's `clues` and `account` tell. */
  origins(snapshot: Snapshot): Map<string, Origin>;
  /** The pages that a sandbox's plugins added, as a tour would choose and name them. */
  links(found: Found[], siteUrl: string): Link[];
  /** The tools that model APIs accept, each by its index and with the name to list it under. */
  portableNames(tools: Tool[]): [index: number, name: string][];
  /** What is wrong with the text of a tool map, in words that follow its file's name. */
  mapFault(text: string): string | undefined;
  /** The text of a timeline file. The `input` and `result` of its records are cleaned by their keys, and then cut. */
  exportTimeline(snapshot: Snapshot): string;
}
