import { splitScope } from '../layout.js';

/** Where the site's frame is. */
export interface Position {
  /** Absent on a page of another origin. */
  url?: string;
  canGoBack: boolean;
  canGoForward: boolean;
  /** Absent until the document is parsed. */
  answer?: Answer;
}

/** What the site answered a navigation with. */
export interface Answer {
  /** Differs from document to document. */
  id: number;
  /** Milliseconds since the navigation began. */
  age: number;
  status?: number;
  wasRedirected?: boolean;
  contentType?: string;
  hasGuest: boolean;
}

export const GUEST = Symbol.for('toolhoist.guest');

/** `arrived` marks the end of a navigation that loads no document. */
export type PositionReport = Position & { cause: 'opened' | 'rewritten' | 'arrived' };

/** Reports where a page is, now and whenever its address changes. */
export function followPosition(page: Window, report: (position: PositionReport) => void): void {
  const { navigation, location } = page;
  const send = (cause: PositionReport['cause']) => {
    // History can hold the pages of an earlier boot, whose site is gone.
    const hasEntry = (step: number) => {
      const url = navigation?.entries()[(navigation.currentEntry?.index ?? 0) + step]?.url;
      return Boolean(url && splitScope(new URL(url).pathname)?.scope === splitScope(location.pathname)?.scope);
    };
    report({ cause, url: location.href, canGoBack: hasEntry(-1), canGoForward: hasEntry(1), answer: answerOf(page) });
  };
  navigation?.addEventListener('currententrychange', () => send('rewritten'));
  page.addEventListener('popstate', () => send('arrived'));
  page.addEventListener('DOMContentLoaded', () => send('rewritten'));
  send('opened');
}

function answerOf(page: Window): Answer | undefined {
  const { document, performance } = page;
  if (document.readyState === 'loading') return undefined;
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return {
    id: performance.timeOrigin,
    age: performance.now(),
    status: load?.responseStatus || undefined,
    wasRedirected: Boolean(load?.redirectCount),
    contentType: document.contentType,
    hasGuest: GUEST in page,
  };
}
