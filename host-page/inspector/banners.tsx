/** What is said above the site, and over it. */

import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Stage } from '../stage.js';
import type { State } from '../state.js';
import { Code, IconButton } from './controls.js';

const NEWS_MS = 5000;

export function Banners({ stage }: { stage: Stage }) {
  const { state } = stage;
  const url = state.stall?.url;
  const request = url?.replace(/^.*?\/scope:\w+/, '');
  return (
    <div id="banners" class="banners" role="alert" tabIndex={-1}>
      {state.stall && (
        <Banner tone="warning" title={`PHP has been busy for a while${request ? ` with ${request}` : ''}`}>
          <button type="button" onClick={keepingFocus(() => stage.stopPhp())}>
            Stop PHP
          </button>
          <p>It may be in a loop with no end. Saving a plugin’s file stops it too. The site keeps its content.</p>
        </Banner>
      )}
      {state.isServerGone && (
        <Banner tone="warning" title="The server has stopped, so changes to plugins are not followed">
          <p>
            Run <code>toolhoist serve</code> again, and this tab takes up the new code.
          </p>
        </Banner>
      )}
      {state.notice && (
        <Banner tone="warning" title={state.notice} dismiss={() => state.update({ notice: undefined })} />
      )}
      {state.problems.map((problem) => (
        <Banner
          key={problem.title + problem.detail}
          tone="error"
          title={problem.title}
          dismiss={() => state.removeProblems((other) => other === problem)}
        >
          <Code text={problem.detail} />
        </Banner>
      ))}
    </div>
  );
}

/** For a button that goes when it is pressed. */
const keepingFocus = (action: () => void) => () => {
  document.getElementById('banners')?.focus();
  action();
};

function Banner(props: { tone: 'warning' | 'error'; title: string; dismiss?(): void; children?: ComponentChildren }) {
  const { tone, title, dismiss, children } = props;
  return (
    <div class={`banner ${tone}`}>
      <strong>{title}</strong>
      {dismiss && <IconButton icon="close" label="Dismiss" onClick={keepingFocus(dismiss)} />}
      {children}
    </div>
  );
}

export function News({ state, news }: { state: State; news: State['news'] }) {
  useEffect(() => {
    const timer = news && setTimeout(() => state.update({ news: undefined }), NEWS_MS);
    return () => clearTimeout(timer);
  }, [news]);
  return (
    <p class="news" role="status">
      {news?.text}
    </p>
  );
}
