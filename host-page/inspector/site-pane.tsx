import { useCallback } from 'preact/hooks';
import type { State } from '../state.js';
import { Code, IconButton } from './controls.js';
import { type Act, useChanges } from './hooks.js';

const QUICK_LINKS = {
  'Front page': '/',
  Post: '/hello-world/',
  Search: '/?s=hello',
  Login: '/wp-login.php',
  Dashboard: '/wp-admin/',
  Editor: '/wp-admin/post-new.php',
  Plugins: '/wp-admin/plugins.php',
  'REST API': '/wp-json/',
};

export function SitePane({ iframe, state, act }: { iframe: HTMLIFrameElement; state: State; act: Act }) {
  useChanges(state);
  // Moving a frame reloads it, so it is put here once and never rendered.
  const hold = useCallback((holder: HTMLElement | null) => holder?.append(iframe), [iframe]);
  return (
    <section class="site" aria-label="Site">
      <nav class="bar" aria-label="Quick links">
        {Object.entries(QUICK_LINKS).map(([label, path]) => (
          <button
            key={path}
            type="button"
            class="quiet"
            aria-current={path === state.path ? 'page' : undefined}
            onClick={() => act('The page did not load', (site) => site.goto(path))}
          >
            {label}
          </button>
        ))}
      </nav>
      <div class="problems" role="alert">
        {state.notice && (
          <div class="problem">
            <strong>{state.notice}</strong>
            <IconButton icon="close" label="Dismiss" onClick={() => state.update({ notice: undefined })} />
          </div>
        )}
        {state.problems.map((problem) => (
          <div key={problem.title + problem.detail} class="problem">
            <strong>{problem.title}</strong>
            <IconButton
              icon="close"
              label="Dismiss"
              onClick={() => state.removeProblems((other) => other === problem)}
            />
            <Code text={problem.detail} />
          </div>
        ))}
      </div>
      <div class={`stage ${state.loading ? 'loading' : ''}`}>
        <div ref={hold} />
        {state.progress.stage !== 'ready' && <BootProgress state={state} />}
      </div>
    </section>
  );
}

function BootProgress({ state: { progress, hasFailed } }: { state: State }) {
  return (
    <div class="boot">
      {hasFailed ? (
        <strong>Reload this page to try again</strong>
      ) : (
        <>
          <strong>Starting WordPress in this tab</strong>
          <progress aria-label="Starting WordPress" value={progress.fraction} />
          <p role="status">{progress.label}…</p>
        </>
      )}
    </div>
  );
}
