import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { TimelineRecord } from '../../crates/host/js/types.js';
import { Choice, Empty, Icon, IconButton } from './controls.js';
import { count, duration } from './format.js';
import { useVisibleRows } from './hooks.js';
import { Lanes } from './lanes.js';
import type { View } from './observer.js';

const LEGEND = { mirrored: 'Mirrored', gateway: 'Gateway', dropped: 'Dropped', call: 'Call', failed_call: 'Failed' };
const ROW_HEIGHT = 24;

export function Timeline(props: { view?: View; select(tool: string): void; children: ComponentChildren }) {
  const { view, select, children } = props;
  const [tab, setTab] = useState<'lanes' | 'records'>('lanes');
  const [isOpen, setOpen] = useState(true);
  return (
    <section class={`timeline ${isOpen ? 'open' : ''}`} aria-label="Timeline">
      {isOpen && children}
      <div class="bar">
        <Choice
          label="Timeline view"
          look="tabs"
          options={{
            lanes: 'Timeline',
            records: (
              <>
                Records <span class="badge">{count(view?.timeline.length ?? 0)}</span>
              </>
            ),
          }}
          value={tab}
          choose={(chosen) => {
            setTab(chosen);
            setOpen(true);
          }}
        />
        <ul class="legend" hidden={!isOpen || tab !== 'lanes'}>
          {Object.entries(LEGEND).map(([kind, label]) => (
            <li key={kind}>
              <span class={`swatch ${kind}`} />
              {label}
            </li>
          ))}
        </ul>
        <button type="button" class="quiet export" aria-disabled={!view} onClick={() => view && download(view)}>
          <Icon name="save" />
          Export
        </button>
        <IconButton
          icon={isOpen ? 'fold' : 'unfold'}
          label={isOpen ? 'Hide the timeline' : 'Show the timeline'}
          onClick={() => setOpen(!isOpen)}
        />
      </div>
      {isOpen &&
        (!view?.timeline.length ? (
          <Empty title="Nothing has happened yet" />
        ) : tab === 'lanes' ? (
          <Lanes chart={view.chart} select={select} />
        ) : (
          <Records view={view} />
        ))}
    </section>
  );
}

async function download({ checker, sandbox: { proxy, siteUrl } }: View): Promise<void> {
  const text = await checker.exportTimeline({ timeline: proxy.timeline(), tools: proxy.tools, siteUrl });
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: 'toolhoist-timeline.json' }).click();
  URL.revokeObjectURL(href);
}

/** Newest first. It is also the drawing's equivalent in words. */
function Records({ view }: { view: View }) {
  const { visible, scroller, spacer } = useVisibleRows(view.timeline.toReversed(), ROW_HEIGHT);
  const subject = (record: TimelineRecord) =>
    'tool' in record ? record.tool : 'url' in record ? (view.sandbox.proxy.site?.pathOf(record.url) ?? record.url) : '';
  const particulars = (record: TimelineRecord) =>
    Object.entries(record)
      .filter(([name]) => !['seq', 'at', 'type', 'tool', 'url'].includes(name))
      .map(([name, value]) => (name === 'durationMs' ? duration(Number(value)) : `${name}: ${value}`))
      .join(' · ');
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section {...scroller} class="records" aria-label="Records" tabIndex={0}>
      <ol {...spacer}>
        {visible.map(({ row, index }) => (
          <li key={row.seq} aria-posinset={index + 1} aria-setsize={view.timeline.length}>
            <span class="muted">{(row.at / 1000).toFixed(3)} s</span>
            <span class={'error' in row || 'remedy' in row ? 'invalid' : undefined}>{row.type}</span>
            <code>{subject(row)}</code>
            <span class="muted" title={particulars(row)}>
              {particulars(row)}
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}
