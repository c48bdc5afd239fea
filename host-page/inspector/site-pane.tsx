import { useCallback } from 'preact/hooks';
import type { Config } from '../config.js';
import type { State } from '../state.js';
import { Banners, News } from './banners.js';
import { SkipLink } from './controls.js';
import { useChanges } from './hooks.js';
import type { Observer } from './observer.js';
import { PluginPages } from './plugin-pages.js';

const SANDBOX_LINKS = {
  'Front page': '/',
  Post: '/hello-world/',
  Search: '/?s=hello',
  Login: '/wp-login.php',
  Dashboard: '/wp-admin/',
  Editor: '/wp-admin/post-new.php',
  Plugins: '/wp-admin/plugins.php',
  'REST API': '/wp-json/',
};

function usualLinks(config: Config): Record<string, string> {
  if (config.kind === 'sandbox') return SANDBOX_LINKS;
  const { adminUrl } = config;
  const ofWordPress = adminUrl && { Search: '/?s=hello', Dashboard: adminUrl, Editor: `${adminUrl}post-new.php` };
  return { 'Front page': '/', ...ofWordPress };
}

export function SitePane({ observer }: { observer: Observer }) {
  const { stage } = observer;
  const { state, iframe, config } = stage;
  useChanges(state);
  // Moving a frame reloads it, so it is put here once and never rendered.
  const hold = useCallback((holder: HTMLElement | null) => holder?.append(iframe), [iframe]);
  return (
    <section class="site" aria-label="Site">
      <nav class="bar" aria-label="Quick links">
        {config.kind === 'sandbox' && <PluginPages observer={observer} />}
        {Object.entries(usualLinks(config)).map(([label, path]) => (
          <button
            key={path}
            type="button"
            class="quiet"
            aria-current={path === state.path || path === state.page?.url ? 'page' : undefined}
            onClick={() => stage.open(path)}
          >
            {label}
          </button>
        ))}
      </nav>
      <Banners stage={stage} />
      <div class={`stage ${state.loading ? 'loading' : ''}`}>
        <SkipLink>Skip the site</SkipLink>
        <div ref={hold} />
        {config.kind === 'sandbox' && <Cover state={state} />}
        <News state={state} news={state.news} />
      </div>
    </section>
  );
}

/** What stands in for the site while it has no page. */
function Cover({ state: { progress, hasFailed, path, canGoBack, loading } }: { state: State }) {
  if (hasFailed) {
    return (
      <div class="cover">
        <strong>Reload this page to try again</strong>
      </div>
    );
  }
  if (progress.stage !== 'ready') {
    return (
      <div class="cover">
        <strong>Starting WordPress in this tab</strong>
        <progress aria-label="Starting WordPress" value={progress.fraction} />
        <p role="status">{progress.label}…</p>
        <p class="late">If this never ends, a plugin may loop as it loads. Saving a fix starts again.</p>
      </div>
    );
  }
  return path === undefined && !canGoBack && !loading ? (
    <div class="cover">
      <strong>No page is open</strong>
      <p>Choose one above.</p>
    </div>
  ) : null;
}
