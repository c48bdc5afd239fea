/** What is installed, and the two ways to add a plugin. */

import { useEffect, useRef } from 'preact/hooks';
import type { State } from '../state.js';
import { Icon } from './controls.js';
import { type Act, useChanges } from './hooks.js';

function install(files: FileList | null | undefined, act: Act): void {
  for (const file of files ?? []) act(`${file.name} was not installed`, (site) => site.installFile(file));
}

export function StatusBar({ state, act }: { state: State; act: Act }) {
  useChanges(state);
  const picker = useRef<HTMLInputElement>(null);
  const plugins = Object.values(state.plugins).join(', ');
  return (
    <footer class="status-bar">
      <p class="temporary">
        <Icon name="clock" />
        This site is temporary: it lasts as long as this tab.
      </p>
      <p class="installed" title={plugins}>
        {state.versions && `WordPress ${state.versions.wordpress} · PHP ${state.versions.php} · ${plugins}`}
      </p>
      <button
        type="button"
        class="quiet"
        onClick={() =>
          confirm('Discard all changes to this site?') && act('The site was not reset', (site) => site.reset())
        }
      >
        <Icon name="reload" />
        Reset site
      </button>
      <button type="button" class="quiet" title="Or drop a zip on this page" onClick={() => picker.current?.click()}>
        <Icon name="add" />
        Add plugin
      </button>
      <input
        ref={picker}
        type="file"
        accept=".zip,.php"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          install(currentTarget.files, act);
          currentTarget.value = '';
        }}
      />
    </footer>
  );
}

/** Covers the page during a drag, since the site's frame would otherwise take the drop. */
export function DropZone({ state, act }: { state: State; act: Act }) {
  useChanges(state);
  useEffect(() => {
    const hide = () => state.dragging && state.update({ dragging: false });
    const onFiles = (type: 'dragenter' | 'dragover' | 'drop', handle: (files: FileList) => void) =>
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle(event.dataTransfer.files);
      });
    for (const type of ['dragenter', 'dragover'] as const) {
      onFiles(type, () => state.dragging || state.update({ dragging: true }));
    }
    onFiles('drop', (files) => {
      hide();
      install(files, act);
    });
    state.addEventListener('zipdrag', () => state.update({ dragging: true }));
    addEventListener('dragleave', ({ relatedTarget }) => relatedTarget || hide());
    // No pointer event fires during a drag, so this is one that ended unseen.
    addEventListener('pointermove', hide);
  }, [state, act]);
  return state.dragging ? <div class="drop-zone">Drop a plugin's zip to install it</div> : null;
}
