/** A worker, because judging 10,000 records takes longer than a frame. */

import { expose } from 'comlink';
import { loadChecker, type Snapshot } from '../../crates/check/js/index.js';
import type { Tool } from '../../crates/host/js/types.js';

const loaded = loadChecker(new URL('/check.wasm', location.href));

const checker = {
  /** Records up to `staleRecords` are drawn but not judged: a fault that was fixed since must not stay listed. */
  async review(snapshot: Snapshot, staleRecords: number) {
    const { chart, findings } = await loaded;
    const [first = 0, last = 0] = [snapshot.timeline[0]?.at, snapshot.timeline.at(-1)?.at];
    return {
      // Some room past the last record, so that what is still open can be seen.
      chart: chart(snapshot, last + Math.max(250, (last - first) * 0.05)),
      findings: findings({ ...snapshot, timeline: snapshot.timeline.filter(({ seq }) => seq > staleRecords) }),
    };
  },
  resultFindings: async (tool: Tool, result: unknown) => (await loaded).resultFindings(tool, result),
  exportTimeline: async (snapshot: Snapshot) => (await loaded).exportTimeline(snapshot),
};

export type CheckerWorker = typeof checker;

expose(checker);
