import { useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';

/** Renders again on each `change` event. */
export function useChanges(source: EventTarget): void {
  const [, update] = useReducer<number, unknown>((count) => count + 1, 0);
  useLayoutEffect(() => {
    source.addEventListener('change', update);
    return () => source.removeEventListener('change', update);
  }, [source]);
}

/** A `ref`, and the width of its element. */
export function useWidth() {
  const [width, setWidth] = useState(0);
  const [measure] = useState(() => (element: HTMLElement | null) => {
    if (!element) return;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  });
  return [measure, width] as const;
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
    element: ref,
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
