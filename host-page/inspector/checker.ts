/** A worker, because judging 10,000 records takes longer than a frame. */

import { expose } from 'comlink';
import { type Found, loadChecker, type Snapshot } from '../../crates/check/js/index.js';
import type { Tool } from '../../crates/host/js/types.js';

const loaded = loadChecker(new URL('/check.wasm', location.href));

const checker = {
  /** What happened before `freshFrom` is drawn but not judged: a fault that was fixed since must not stay listed. */
  async review(snapshot: Snapshot, freshFrom: number, now: number) {
    const { chart, findings, origins } = await loaded;
    const fresh = <Item extends { at: number }>(items: Item[] = []) => items.filter(({ at }) => at >= freshFrom);
    return {
      chart: chart(snapshot, now),
      findings: findings({ ...snapshot, timeline: fresh(snapshot.timeline), visits: fresh(snapshot.visits) }),
      origins: origins(snapshot),
    };
  },
  links: async (found: Found[], siteUrl: string) => (await loaded).links(found, siteUrl),
  resultFindings: async (tool: Tool, result: unknown) => (await loaded).resultFindings(tool, result),
  exportTimeline: async (snapshot: Snapshot) => (await loaded).exportTimeline(snapshot),
};

export type CheckerWorker = typeof checker;

expose(checker);
