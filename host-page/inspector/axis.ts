/** Where times lie across the timeline's width. */

import type { Interval } from '../../crates/check/js/index.js';

export type Range = Pick<Interval, 'from' | 'to'>;

/** Of the shapes of one kind that begin in the same step of a lane, the longest covers the rest, and alone is drawn. */
const STEPS = 300;

/** Each stretch from one stop to the next is as wide as the others. With two stops, that is plain time. */
export class Axis {
  readonly from: number;
  readonly to: number;

  constructor(readonly stops: number[]) {
    this.from = stops[0] ?? 0;
    this.to = Math.max(stops.at(-1) ?? 0, this.from + 1);
  }

  shows({ from, to }: Range): boolean {
    return from < this.to && to >= this.from;
  }

  /** From 0 to 1. */
  share(at: number): number {
    const next = this.stops.findIndex((stop) => stop > at);
    if (next <= 0) return next === 0 ? 0 : 1;
    const [from = 0, to = 0] = this.stops.slice(next - 1);
    return (next - 1 + (at - from) / (to - from)) / (this.stops.length - 1);
  }

  place<Item extends Range>(items: Item[], kindOf: (item: Item) => string | boolean) {
    const longest = new Map<string, Item>();
    for (const item of items) {
      if (!this.shows(item)) continue;
      const key = `${kindOf(item)} ${Math.round(this.share(item.from) * STEPS)}`;
      if (item.to >= (longest.get(key)?.to ?? 0)) longest.set(key, item);
    }
    return [...longest].map(([key, item]) => {
      const [left, right] = [this.share(item.from), this.share(item.to)];
      return { item, key, style: { left: `${left * 100}%`, width: `${(right - left) * 100}%` } };
    });
  }

  /** A handful of round times. */
  ticks(): { at: number; label: string }[] {
    const { from, to } = this;
    const magnitude = 10 ** Math.floor(Math.log10((to - from) / 7));
    const step = magnitude * ([1, 2, 5].find((factor) => (to - from) / (magnitude * factor) <= 7) ?? 10);
    const found = [];
    for (let at = Math.ceil(from / step) * step; at < to - (to - from) * 0.06; at += step) {
      found.push({ at, label: `${Number((at / 1000).toFixed(4))} s` });
    }
    return found;
  }
}
