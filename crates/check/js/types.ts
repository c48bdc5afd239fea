import type { Status, TimelineRecord, Tool } from '../../host/js/types.js';

/** An error fails a check; a warning and a note do not. */
export type Severity = 'error' | 'warning' | 'note';

/** One fault, however many pages had it. Every string may hold site text, so show it as text. */
export interface Finding {
  /** A stable name, listed in docs/findings.md. */
  code: string;
  severity: Severity;
  /** The tools it concerns; none for a fault of the page. */
  tools: string[];
  message: string;
  remedy: string;
  /** Paths of the pages where it was seen. */
  pages: string[];
}

/** What a proxy holds: `{ timeline: proxy.timeline(), tools: proxy.tools }`. */
export interface Snapshot {
  timeline: TimelineRecord[];
  tools: Tool[];
  /** Pages are named by their path within this address. Default: by their whole path. */
  siteUrl?: string;
}

/** A stretch of the timeline. Times are the records' own: milliseconds since `attach`. */
export interface Interval {
  from: number;
  to: number;
  /** A line for a tooltip or a screen reader. */
  label: string;
}

/** The life of one document. Its `from` is a navigation. */
export interface PageSpan extends Interval {
  document: number;
  path: string;
  /** Whether it sits inside another page, as the Customizer's preview does. */
  nested: boolean;
}

export interface Lane {
  tool: string;
  /** When the tool was on offer, and with what status. */
  spans: (Interval & { status: Status })[];
  /** Calls last from `from` to `to`; the other kinds are instants. */
  marks: (Interval & { kind: 'call' | 'failed_call' | 'dropped' | 'rejected' | 'repaired' | 'form' })[];
}

/** A timeline laid out for drawing. Whatever is still open ends at `to`. */
export interface Chart {
  from: number;
  to: number;
  pages: PageSpan[];
  /** One for each tool name, in order of first appearance. */
  lanes: Lane[];
}

export interface Checker {
  /** Errors first, then warnings, then notes. */
  findings(snapshot: Snapshot): Finding[];
  /** The `result_mismatch` finding, if a call's result breaks the tool's `outputSchema`. A failure breaks nothing. */
  resultFindings(tool: Tool, result: unknown): Finding[];
  /** `now` extends the chart past its last record. */
  chart(snapshot: Omit<Snapshot, 'tools'>, now?: number): Chart;
  /** The text of a timeline file. */
  exportTimeline(snapshot: Snapshot): string;
}
