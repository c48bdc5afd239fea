import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Empty } from './controls.js';
import { useVisibleRows } from './hooks.js';
import type { View } from './observer.js';
import { type Entry, ToolDetail } from './tool-detail.js';

const ROW_HEIGHT = 32;

/** Two documents can offer one name, so a later one's key is numbered. */
function entriesOf({ tools, builtins }: View): Entry[] {
  const seen = new Map<string, number>();
  const own = builtins.map((tool) => ({ ...tool, status: 'built-in' as const }));
  return [...tools, ...own].map((tool) => {
    const earlier = seen.get(tool.name) ?? 0;
    seen.set(tool.name, earlier + 1);
    return { ...tool, key: earlier ? `${tool.name} ${earlier}` : tool.name };
  });
}

export function Tools({ view, selected, select }: { view: View; selected?: string; select(key?: string): void }) {
  const [filter, setFilter] = useState('');
  const entries = useMemo(() => entriesOf(view), [view]);
  const matches = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/);
    return entries.filter(({ name, title, description, status, reason }) => {
      const text = [name, title, description, status, reason].join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    });
  }, [entries, filter]);
  const { visible, scroller, spacer, reveal } = useVisibleRows(matches, ROW_HEIGHT);
  const position = matches.findIndex(({ key }) => key === selected);
  useEffect(() => {
    if (position >= 0) reveal(position);
  }, [selected]);

  // A call may withdraw its tool or leave the page, and its result must stay in sight.
  const live = entries.find(({ key }) => key === selected);
  const shown = useRef<Entry | undefined>(undefined);
  if (live || shown.current?.key !== selected) shown.current = live;

  const onKeyDown = (event: KeyboardEvent) => {
    const inList = event.target === event.currentTarget && !(event.target instanceof HTMLInputElement);
    const jumps = inList ? { Home: 0, End: matches.length - 1, PageUp: position - 10, PageDown: position + 10 } : {};
    const target = ({ ArrowDown: position + 1, ArrowUp: position - 1, ...jumps } as Record<string, number>)[event.key];
    if (target === undefined || matches.length === 0) return;
    event.preventDefault();
    select(matches[Math.max(0, Math.min(matches.length - 1, target))]?.key);
  };

  return (
    <>
      <input
        type="search"
        aria-label="Filter tools"
        placeholder="Filter by name, description or status"
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {view.tools.length === 0 && <p class="hint">This page offers no tools of its own.</p>}
      {matches.length === 0 && filter && <Empty title="No tool matches" />}
      <div
        {...scroller}
        class="tool-list"
        role="listbox"
        aria-label="Tools"
        tabIndex={0}
        hidden={matches.length === 0}
        aria-activedescendant={visible.some(({ index }) => index === position) ? `tool-${position}` : undefined}
        onKeyDown={onKeyDown}
      >
        <div {...spacer}>
          {visible.map(({ row, index }) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
            <div
              key={row.key}
              id={`tool-${index}`}
              role="option"
              aria-selected={index === position}
              aria-posinset={index + 1}
              aria-setsize={matches.length}
              onClick={() => select(row.key)}
            >
              <span class={`dot ${row.status}`} />
              <code>{row.name}</code>
              <span class="muted">{row.title || row.description}</span>
              <span class={`state ${row.status}`}>{row.status}</span>
            </div>
          ))}
        </div>
      </div>
      {shown.current ? (
        <ToolDetail key={selected} tool={shown.current} isLive={Boolean(live)} view={view} close={() => select()} />
      ) : (
        <p class="hint last">Choose a tool to see its schema and call it.</p>
      )}
    </>
  );
}
