/** Draws the chart that the checker lays out. */

import { useMemo, useState } from 'preact/hooks';
import type { Chart } from '../../crates/check/js/index.js';
import { Axis } from './axis.js';
import { IconButton } from './controls.js';
import { useVisibleRows, useWidth } from './hooks.js';

const ROW_HEIGHT = 24;
/** Enough for the end of a path, which is what tells pages apart. */
const COLUMN_WIDTH = 140;
const RANGES = new Map([
  ['pages', 'By page'],
  ['all', 'All time'],
  ['60000', 'Last 60 s'],
  ['10000', 'Last 10 s'],
]);

export function Lanes({ chart, select }: { chart: Chart; select(tool: string): void }) {
  /** A key of `RANGES`, or when the one page to show began. */
  const [zoom, setZoom] = useState<string | number>('pages');
  /** When the last page in sight began, unless that is the newest. */
  const [until, setUntil] = useState<number>();
  const [measure, width] = useWidth();

  const outer = chart.pages.filter(({ nested }) => !nested);
  const zoomed = outer.find(({ from }) => from === zoom);
  const isByPage = zoom === 'pages' || (typeof zoom === 'number' && !zoomed);
  const columns = Math.max(1, Math.floor(width / COLUMN_WIDTH));
  const wanted = until === undefined ? outer.length : outer.findLastIndex(({ from }) => from <= until) + 1;
  const end = Math.min(outer.length, Math.max(columns, wanted));
  const begin = Math.max(0, end - columns);
  const turn = (by: number) => setUntil(end + by < outer.length ? outer[Math.max(0, end + by - 1)]?.from : undefined);

  // By page, each has a column until the next begins, however short its life.
  const inColumns = outer
    .slice(begin, end)
    .map((page, at) => ({ ...page, to: outer[begin + at + 1]?.from ?? chart.to }));
  const axis = new Axis(
    zoomed
      ? [zoomed.from, zoomed.to]
      : isByPage
        ? [
            inColumns[0]?.from ?? chart.from,
            ...inColumns.slice(0, -1).map(({ to }) => to),
            inColumns.at(-1)?.to ?? chart.to,
          ]
        : [Math.max(chart.from, chart.to - (Number(zoom) || Number.POSITIVE_INFINITY)), chart.to],
  );
  const pages = axis.place(isByPage ? inColumns : outer, () => '');
  const nested = axis.place(
    chart.pages.filter(({ nested }) => nested),
    () => '',
  );
  const ticks = isByPage
    ? inColumns.map(({ from, note }) => ({
        at: from,
        label: [`${(from / 1000).toFixed(1)} s`, note].filter(Boolean).join(' · '),
      }))
    : axis.ticks();
  const lanes = useMemo(
    () => chart.lanes.filter(({ spans, marks }) => [spans, marks].some((all) => all.some((one) => axis.shows(one)))),
    [chart, axis.from, axis.to],
  );
  const { visible, scroller, spacer } = useVisibleRows(lanes, ROW_HEIGHT);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section {...scroller} class="lanes" aria-label="Tools over time" tabIndex={0}>
      <div class="ruler">
        <div class="range">
          <select
            aria-label="Time range"
            value={zoomed ? 'page' : isByPage ? 'pages' : zoom}
            onChange={(event) => setZoom(event.currentTarget.value)}
          >
            {zoomed && <option value="page">{zoomed.path}</option>}
            {[...RANGES].map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
          {isByPage && outer.length > columns && (
            <>
              <IconButton icon="back" label="Earlier pages" disabled={begin === 0} onClick={() => turn(-columns)} />
              <IconButton
                icon="forward"
                label="Later pages"
                disabled={end === outer.length}
                onClick={() => turn(columns)}
              />
            </>
          )}
        </div>
        <div ref={measure} class="track">
          {ticks.map(({ at, label }) => (
            <span key={at} class="tick" style={{ left: `${axis.share(at) * 100}%` }}>
              {label}
            </span>
          ))}
          {pages.map(({ item, style }) => (
            <button
              key={item.from}
              type="button"
              class={`page ${item.failed ? 'error' : item.note ? 'plain' : ''}`}
              style={style}
              // Over plain time there may be hundreds, each too small to read.
              tabIndex={isByPage || zoomed ? 0 : -1}
              aria-label={item.label}
              title={`${item.label}\nClick to zoom ${zoomed ? 'out' : 'in'}`}
              onClick={() => setZoom(zoomed ? 'pages' : item.from)}
            >
              <bdi dir="ltr">{isByPage ? item.path : item.label}</bdi>
            </button>
          ))}
          {nested.map(({ item, key, style }) => (
            <span key={key} class="nested" style={style} title={item.label} />
          ))}
        </div>
      </div>
      <div {...spacer} class="lane-rows">
        <div class="track navigations">
          {pages.map(({ key, style }) => (
            <span key={key} style={{ left: style.left }} />
          ))}
        </div>
        {visible.map(({ row }) => (
          <div key={row.tool} class="lane">
            <button type="button" title={row.tool} onClick={() => select(row.tool)}>
              <bdi dir="ltr">{row.tool}</bdi>
            </button>
            <div class="track">
              {axis
                .place(row.spans, ({ status }) => status)
                .map(({ item, key, style }) => (
                  <span key={key} class={`span ${item.status}`} style={style} title={item.label} />
                ))}
              {axis
                .place(row.marks, ({ kind }) => kind)
                .map(({ item, key, style }) => (
                  <span key={`mark ${key}`} class={`mark ${item.kind}`} style={style} title={item.label} />
                ))}
            </div>
          </div>
        ))}
      </div>
    </section>
  );
}
