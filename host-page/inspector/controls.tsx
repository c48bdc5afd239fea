/** The small parts that several panels use. */

import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { clipped } from './format.js';

const ICONS = {
  back: 'M13 8H3m4.5-4.5L3 8l4.5 4.5',
  forward: 'M3 8h10M8.5 3.5 13 8l-4.5 4.5',
  reload: 'M13 8a5 5 0 1 1-1.5-3.6L13 6m0-3.5V6H9.5',
  close: 'm4 4 8 8m0-8-8 8',
  add: 'M8 3v10M3 8h10',
  save: 'M8 2.5v8m-3-3 3 3 3-3M3 13.5h10',
  copy: 'M6 6h7v7H6zM3 10V3h7',
  clock: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2m0 3v3.2l2 1.3',
  help: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5V11m0-5.8v.1',
  more: 'M3.5 8h.1M8 8h.1m4.3 0h.1',
  fold: 'm4 6 4 4 4-4',
  unfold: 'm4 10 4-4 4 4',
};

export function Icon({ name }: { name: keyof typeof ICONS }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

/** Stays focusable while disabled, so that focus is not lost when a press disables it. */
export function IconButton(props: { icon: keyof typeof ICONS; label: string; disabled?: boolean; onClick(): void }) {
  const { icon, label, disabled, onClick } = props;
  return (
    <button
      type="button"
      class="quiet square"
      title={label}
      aria-label={label}
      aria-disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

/** A row of buttons of which one is pressed. */
export function Choice<Value extends string>(props: {
  label: string;
  look: 'switch' | 'tabs';
  options: Record<Value, ComponentChildren>;
  value: Value | undefined;
  choose(value: Value): void;
}) {
  return (
    <fieldset class={props.look} aria-label={props.label}>
      {(Object.keys(props.options) as Value[]).map((value) => (
        <button key={value} type="button" aria-pressed={value === props.value} onClick={() => props.choose(value)}>
          {props.options[value]}
        </button>
      ))}
    </fieldset>
  );
}

export function Code({ text }: { text: string }) {
  return <pre class="code">{clipped(text)}</pre>;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** A button, and what it opens. With no `label` of its own, it needs a `name`. */
export function Popover(props: {
  label?: ComponentChildren;
  name?: string;
  icon?: keyof typeof ICONS;
  opens: 'up' | 'down';
  onOpen?(): void;
  children: ComponentChildren;
}) {
  const { label, name, icon, opens, onOpen, children } = props;
  const id = useId();
  return (
    <>
      <button type="button" class={`quiet ${label ? '' : 'square'}`} popovertarget={id} aria-label={name} title={name}>
        {label}
        {icon && <Icon name={icon} />}
      </button>
      <div
        id={id}
        class={`popover ${opens}`}
        popover="auto"
        onToggle={({ newState }) => newState === 'open' && onOpen?.()}
      >
        {children}
      </div>
    </>
  );
}

/** Closes the one that an event came from, which gives the focus back to its button. */
export function closePopover({ target }: Event): void {
  (target as Element).closest<HTMLElement>('[popover]')?.hidePopover();
}

/** A link to `#panel` would add to the history, which the site's Back shares. */
export function SkipLink({ children }: { children: string }) {
  const skip = (event: Event) => {
    event.preventDefault();
    document.getElementById('panel')?.focus();
  };
  return (
    // biome-ignore lint/a11y/useValidAnchor: it does lead to its target
    <a class="skip" href="#panel" onClick={skip}>
      {children}
    </a>
  );
}
