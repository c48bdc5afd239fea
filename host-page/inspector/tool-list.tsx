import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Empty } from './controls.js';
import { type Entry, entriesOf, STANDINGS, type Standing } from './entries.js';
import { useChanges, useVisibleRows } from './hooks.js';
import type { Observer, View } from './observer.js';
import { ToolDetail } from './tool-detail.js';
import { Welcome } from './welcome.js';

const ROW_HEIGHT = 28;

interface Props {
  observer: Observer;
  view: View;
  selected?: string;
  select(key?: string): void;
}

export function Tools({ observer, view, selected, select }: Props) {
  const { stage, calls } = observer;
  useChanges(calls);
  const [filter, setFilter] = useState('');
  const filterInput = useRef<HTMLInputElement>(null);
  const entries = useMemo(() => entriesOf(view), [view]);
  const matches = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/);
    return entries.filter(({ name, title, description, status, reason }) => {
      const text = [name, title, description, status, reason].join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    });
  }, [entries, filter]);
  /** A heading stands before the first tool of each standing. */
  const rows = useMemo(
    () =>
      matches.flatMap((tool, at): (Standing | { tool: Entry; at: number })[] =>
        tool.status === matches[at - 1]?.status ? [{ tool, at }] : [tool.status, { tool, at }],
      ),
    [matches],
  );
  const { visible, scroller, spacer, reveal, element } = useVisibleRows(rows, ROW_HEIGHT);
  const position = matches.findIndex(({ key }) => key === selected);
  const isChosen = (row: (typeof rows)[number]) => typeof row !== 'string' && row.at === position;
  useEffect(() => {
    if (position < 0) return;
    const row = rows.findIndex(isChosen);
    // The row above may be its heading.
    reveal(row - 1);
    reveal(row);
  }, [selected, matches[position]?.status]);

  // A call may withdraw its tool or leave the page, and its result must stay in sight.
  const live = entries.find(({ key }) => key === selected);
  const shown = useRef<Entry | undefined>(undefined);
  if (live || shown.current?.key !== selected) shown.current = live;

  const goThere = (tool?: Entry) => tool?.pages?.[0] && stage.open(tool.pages[0]);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Enter') return void goThere(matches[position]);
    const inList = !(event.target instanceof HTMLInputElement);
    const jumps = inList ? { Home: 0, End: matches.length - 1, PageUp: position - 10, PageDown: position + 10 } : {};
    const target = ({ ArrowDown: position + 1, ArrowUp: position - 1, ...jumps } as Record<string, number>)[event.key];
    if (target === undefined || matches.length === 0) return;
    event.preventDefault();
    select(matches[Math.max(0, Math.min(matches.length - 1, target))]?.key);
  };
  const isConnected = view.visits.at(-1)?.ending === 'guest';
  const noTools = isConnected ? 'This page offers no tools of its own.' : 'No page is connected, so no tools can come.';
  const close = () => {
    select();
    (matches.length > 0 ? element : filterInput).current?.focus();
  };

  return (
    <>
      <input
        ref={filterInput}
        type="search"
        aria-label="Filter tools"
        placeholder="Filter by name, description or status"
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {view.tools.length === 0 && <p class="hint">{noTools}</p>}
      {matches.length === 0 && filter && <Empty title="No tool matches" />}
      <div
        {...scroller}
        class="tool-list"
        role="listbox"
        aria-label="Tools"
        tabIndex={0}
        hidden={matches.length === 0}
        aria-activedescendant={visible.some(({ row }) => isChosen(row)) ? `tool-${position}` : undefined}
        onKeyDown={onKeyDown}
      >
        <div {...spacer}>
          {visible.map(({ row }) =>
            typeof row === 'string' ? (
              // A screen reader has the standing from each option, and its meaning from the chosen tool.
              <p key={`${row} heading`} class="standing" aria-hidden="true">
                <strong>{STANDINGS[row].name}</strong> {STANDINGS[row].brief}
              </p>
            ) : (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
              <div
                key={row.tool.key}
                id={`tool-${row.at}`}
                role="option"
                aria-selected={row.at === position}
                aria-posinset={row.at + 1}
                aria-setsize={matches.length}
                onClick={() => {
                  select(row.tool.key);
                  goThere(row.tool);
                }}
              >
                <span class={`dot ${row.tool.status}`} />
                <code>{row.tool.name}</code>
                <span class="muted">{row.tool.pages?.[0] ?? (row.tool.title || row.tool.description)}</span>
                {calls.deskOf(row.tool.name).running && <span class="badge running">running</span>}
                <span class="unseen">{row.tool.status}</span>
              </div>
            ),
          )}
        </div>
      </div>
      {shown.current ? (
        <ToolDetail
          key={selected}
          tool={shown.current}
          isLive={Boolean(live)}
          observer={observer}
          view={view}
          close={close}
        />
      ) : (
        <Welcome observer={observer} entries={entries} select={select} />
      )}
    </>
  );
}
