/** What is installed, and the two ways to add a plugin. */

import { useEffect, useRef } from 'preact/hooks';
import type { Stage } from '../stage.js';
import { Icon, Popover } from './controls.js';
import { useChanges } from './hooks.js';

async function install(files: FileList | null, stage: Stage): Promise<void> {
  for (const file of [...(files ?? [])]) {
    const isDone = await stage.command(`${file.name} was not installed`, (site) => site.installFile(file));
    if (isDone) stage.state.update({ news: { text: `Installed ${file.name}` } });
  }
}

export function RunningSiteBar({ url }: { url: string }) {
  const { hostname, protocol } = new URL(url);
  const sharesLogin = hostname === location.hostname && protocol === location.protocol;
  return (
    <footer class="status-bar">
      <p class="installed start">This is the running site at {url}, and calls act on it for real.</p>
      <Popover label="What differs from the sandbox" icon="help" opens="up">
        <h2>Your browser frames the site as it is</h2>
        <p>
          {sharesLogin
            ? 'The site shares this browser’s login. Log in or out on its own pages.'
            : 'Browsers keep a site’s login from a page on another domain, so here you are most likely a visitor.'}
        </p>
        <p>
          This page cannot look into the site’s scripts or PHP’s log. For those findings, and for any login, run{' '}
          <code>toolhoist check --url {url}</code>
        </p>
      </Popover>
    </footer>
  );
}

export function SandboxBar({ stage }: { stage: Stage }) {
  const { state } = stage;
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
      <button type="button" class="quiet" onClick={() => confirm('Discard all changes to this site?') && stage.reset()}>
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
          install(currentTarget.files, stage);
          currentTarget.value = '';
        }}
      />
    </footer>
  );
}

/** Covers the page during a drag, since the site's frame would otherwise take the drop. */
export function DropZone({ stage }: { stage: Stage }) {
  const { state } = stage;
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
      install(files, stage);
    });
    state.addEventListener('zipdrag', () => state.update({ dragging: true }));
    addEventListener('dragleave', ({ relatedTarget }) => relatedTarget || hide());
    // No pointer event fires during a drag, so this is one that ended unseen.
    addEventListener('pointermove', hide);
  }, [stage]);
  return state.dragging ? <div class="drop-zone">Drop a plugin's zip to install it</div> : null;
}
