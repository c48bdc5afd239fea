const KEY_STEP = 24;
/** What the site keeps of the window. */
const RESERVED = 260;

/** A handle on one edge of a pane, which resizes it by pointer or arrow keys. */
export function Splitter(props: {
  label: string;
  edge: 'left' | 'top';
  size: number;
  min: number;
  resize(size: number): void;
}) {
  const { label, edge, size, min } = props;
  const isLeft = edge === 'left';
  const max = Math.max(min, size, (isLeft ? innerWidth : innerHeight) - RESERVED);
  const resize = (wanted: number) => props.resize(Math.round(Math.min(max, Math.max(min, wanted))));
  return (
    <hr
      class={`splitter ${edge}`}
      tabIndex={0}
      aria-label={label}
      aria-orientation={isLeft ? 'vertical' : 'horizontal'}
      aria-valuenow={size}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        const pane = currentTarget.hasPointerCapture(pointerId) && currentTarget.parentElement?.getBoundingClientRect();
        if (pane) resize(isLeft ? pane.right - clientX : pane.bottom - clientY);
      }}
      onKeyDown={({ key }) => {
        if (key === (isLeft ? 'ArrowLeft' : 'ArrowUp')) resize(size + KEY_STEP);
        if (key === (isLeft ? 'ArrowRight' : 'ArrowDown')) resize(size - KEY_STEP);
      }}
    />
  );
}
