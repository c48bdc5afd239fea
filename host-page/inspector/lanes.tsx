/** Draws the chart that the checker lays out. */

import { useMemo, useState } from 'preact/hooks';
import type { Chart, Interval } from '../../crates/check/js/index.js';
import { useVisibleRows } from './hooks.js';

type Range = Pick<Interval, 'from' | 'to'>;

const ROW_HEIGHT = 24;
/** Of the shapes of one kind that begin in the same step of a lane, the longest covers the rest, and alone is drawn. */
const STEPS = 300;
const RECENT = { all: 'All time', 60000: 'Last 60 s', 10000: 'Last 10 s' };

export function Lanes({ chart, select }: { chart: Chart; select(tool: string): void }) {
  /** A key of `RECENT`, or a document. */
  const [zoom, setZoom] = useState<string | number>('all');
  const page = chart.pages.find(({ document }) => document === zoom);
  const from =
    page?.from ?? Math.max(chart.from, typeof zoom === 'string' && zoom !== 'all' ? chart.to - Number(zoom) : 0);
  const range = { from, to: Math.max(page?.to ?? chart.to, from + 1) };
  const lanes = useMemo(
    () =>
      chart.lanes.filter(({ spans, marks }) => [spans, marks].some((all) => all.some((one) => overlaps(one, range)))),
    [chart, zoom],
  );
  const { visible, scroller, spacer } = useVisibleRows(lanes, ROW_HEIGHT);
  const pages = drawable(chart.pages, range, ({ nested }) => nested);
  const outer = pages.filter(({ item }) => !item.nested);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section {...scroller} class="lanes" aria-label="Tools over time" tabIndex={0}>
      <div class="ruler">
        <select
          aria-label="Time range"
          value={page ? 'page' : zoom}
          onChange={(event) => setZoom(event.currentTarget.value)}
        >
          {page && <option value="page">{page.path}</option>}
          {Object.entries(RECENT).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <div class="track">
          {ticks(range).map(({ at, label }) => (
            <span key={label} class="tick" style={{ left: `${share(at, range) * 100}%` }}>
              {label}
            </span>
          ))}
          {pages.map(({ item, style }) => (
            // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: a shortcut for the pointer, too small to be a button
            <span
              key={item.document}
              class={`page ${item.nested ? 'nested' : ''}`}
              style={style}
              title={`${item.label}\nClick to zoom ${page ? 'out' : 'in'}`}
              onClick={() => setZoom(page ? 'all' : item.document)}
            >
              {item.nested ? '' : item.path}
            </span>
          ))}
        </div>
      </div>
      <div {...spacer} class="lane-rows">
        <div class="track navigations">
          {outer.map(({ item, style }) => (
            <span key={item.document} style={{ left: style.left }} />
          ))}
        </div>
        {visible.map(({ row }) => (
          <div key={row.tool} class="lane">
            <button type="button" title={row.tool} onClick={() => select(row.tool)}>
              <bdi dir="ltr">{row.tool}</bdi>
            </button>
            <div class="track">
              {drawable(row.spans, range, ({ status }) => status).map(({ item, key, style }) => (
                <span key={key} class={`span ${item.status}`} style={style} title={item.label} />
              ))}
              {drawable(row.marks, range, ({ kind }) => kind).map(({ item, key, style }) => (
                <span key={`mark ${key}`} class={`mark ${item.kind}`} style={style} title={item.label} />
              ))}
            </div>
          </div>
        ))}
      </div>
    </section>
  );
}

const overlaps = (one: Range, other: Range) => one.from <= other.to && one.to >= other.from;
const share = (at: number, { from, to }: Range) => Math.min(1, Math.max(0, (at - from) / (to - from)));

function drawable<Item extends Range>(items: Item[], range: Range, kindOf: (item: Item) => string | boolean) {
  const longest = new Map<string, Item>();
  for (const item of items) {
    if (!overlaps(item, range)) continue;
    const key = `${kindOf(item)} ${Math.round(share(item.from, range) * STEPS)}`;
    if (item.to >= (longest.get(key)?.to ?? 0)) longest.set(key, item);
  }
  return [...longest].map(([key, item]) => {
    const [left, right] = [share(item.from, range), share(item.to, range)];
    return { item, key, style: { left: `${left * 100}%`, width: `${(right - left) * 100}%` } };
  });
}

/** A handful of round times. */
function ticks({ from, to }: Range): { at: number; label: string }[] {
  const magnitude = 10 ** Math.floor(Math.log10((to - from) / 7));
  const step = magnitude * ([1, 2, 5].find((factor) => (to - from) / (magnitude * factor) <= 7) ?? 10);
  const found = [];
  for (let at = Math.ceil(from / step) * step; at < to - (to - from) * 0.06; at += step) {
    found.push({ at, label: `${Number((at / 1000).toFixed(4))} s` });
  }
  return found;
}
