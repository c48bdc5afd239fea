import { useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';
import type { Sandbox } from '../../sandbox/types.js';

/** Runs an action once the site is up, and shows its failure under `title`. */
export type Act = (title: string, action: (sandbox: Sandbox) => Promise<void>) => void;

/** Renders again on each `change` event. */
export function useChanges(source: EventTarget): void {
  const [, update] = useReducer<number, unknown>((count) => count + 1, 0);
  useLayoutEffect(() => {
    source.addEventListener('change', update);
    return () => source.removeEventListener('change', update);
  }, [source]);
}

const SPARE_ROWS = 6;

/**
 * For a long list of rows of one height: only those in sight exist. Spread `scroller` on the element that scrolls and
 * `spacer` on the rows' parent.
 */
export function useVisibleRows<Row>(rows: Row[], rowHeight: number) {
  const ref = useRef<HTMLElement | null>(null);
  const [top, setTop] = useState(0);
  const inSight = Math.ceil(Math.max(innerHeight, screen.height) / rowHeight);
  const first = Math.max(0, Math.min(Math.floor(top / rowHeight), rows.length - inSight) - SPARE_ROWS);
  const [attach] = useState(() => (element: HTMLElement | null) => {
    ref.current = element;
    setTop(0);
  });
  return {
    visible: rows.slice(first, first + inSight + 2 * SPARE_ROWS).map((row, offset) => ({ row, index: first + offset })),
    scroller: { ref: attach, onScroll: () => setTop(ref.current?.scrollTop ?? 0) },
    spacer: {
      style: {
        height: `${rows.length * rowHeight}px`,
        paddingTop: `${first * rowHeight}px`,
        '--row': `${rowHeight}px`,
      },
    },
    reveal(index: number) {
      const element = ref.current;
      if (!element) return;
      const lowest = (index + 1) * rowHeight - element.clientHeight;
      element.scrollTop = Math.min(index * rowHeight, Math.max(lowest, element.scrollTop));
    },
  };
}
