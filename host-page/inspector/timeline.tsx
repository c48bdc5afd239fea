import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Choice, closePopover, Empty, Icon, IconButton, Popover } from './controls.js';
import { STANDINGS } from './entries.js';
import { count, duration } from './format.js';
import { useVisibleRows } from './hooks.js';
import { Lanes } from './lanes.js';
import type { Observer, View } from './observer.js';

const { mirrored, gateway, dropped } = STANDINGS;
const LEGEND = {
  mirrored,
  gateway,
  dropped,
  call: { name: 'Call', meaning: 'It is striped while it runs.' },
  failed_call: { name: 'Failed', meaning: 'The call threw, returned isError, or did not run.' },
};
const ROW_HEIGHT = 24;

export function Timeline(props: { observer: Observer; select(tool: string): void; children: ComponentChildren }) {
  const { observer, select, children } = props;
  const { view } = observer;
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
          {Object.entries(LEGEND).map(([kind, { name, meaning }]) => (
            <li key={kind} title={meaning}>
              <span class={`swatch ${kind}`} />
              {name}
            </li>
          ))}
        </ul>
        <button
          type="button"
          class="quiet export"
          title="Save the timeline, without inputs or results"
          onClick={() => download(observer, false)}
        >
          <Icon name="save" />
          Export
        </button>
        <Popover name="More ways to export" icon="more" opens="up">
          <h2>Export leaves out inputs and results</h2>
          <p>
            If you add them, whatever looks like a password, key or token is hidden. No pattern knows every secret, so
            read the file before you share it.
          </p>
          <p>
            <button
              type="button"
              onClick={(event) => {
                closePopover(event);
                download(observer, true);
              }}
            >
              Export with inputs and results
            </button>
          </p>
        </Popover>
        <IconButton
          icon={isOpen ? 'fold' : 'unfold'}
          label={isOpen ? 'Hide the timeline' : 'Show the timeline'}
          onClick={() => setOpen(!isOpen)}
        />
      </div>
      {isOpen &&
        (!view || view.timeline.length + view.visits.length === 0 ? (
          <Empty title="Nothing has happened yet" />
        ) : tab === 'lanes' ? (
          <Lanes chart={view.chart} select={select} />
        ) : (
          <Records view={view} />
        ))}
    </section>
  );
}

async function download(observer: Observer, withPayloads: boolean): Promise<void> {
  const text = await observer.exportTimeline(withPayloads);
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: 'toolhoist-timeline.json' }).click();
  URL.revokeObjectURL(href);
}

/** Newest first. It is also the drawing's equivalent in words. */
function Records({ view }: { view: View }) {
  const rows = useMemo(() => {
    // The proxy has no record of how a page was answered.
    const unusual = view.visits.filter(({ ending, status = 0 }) => ending !== 'guest' || status >= 400);
    const pages = unusual.map((visit) => ({ type: 'page' as const, seq: -visit.at, ...visit }));
    return [...view.timeline, ...pages].sort((left, right) => left.at - right.at).reverse();
  }, [view]);
  type Row = (typeof rows)[number];
  const { visible, scroller, spacer } = useVisibleRows(rows, ROW_HEIGHT);
  const subject = (row: Row) => ('tool' in row ? row.tool : 'url' in row ? view.pathOf(row.url) : '');
  const particulars = (row: Row) =>
    Object.entries(row)
      .filter(([name, value]) => value !== undefined && !['seq', 'at', 'type', 'tool', 'url'].includes(name))
      .map(([name, value]) => (name === 'durationMs' ? duration(Number(value)) : `${name}: ${value}`))
      .join(' · ');
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section {...scroller} class="records" aria-label="Records" tabIndex={0}>
      <ol {...spacer}>
        {visible.map(({ row, index }) => (
          <li key={row.seq} aria-posinset={index + 1} aria-setsize={rows.length}>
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
