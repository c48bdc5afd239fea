import { splitScope } from '../layout.js';

/** Where the site's frame is. */
export interface Position {
  /** Absent on a page of another origin. */
  url?: string;
  canGoBack: boolean;
  canGoForward: boolean;
}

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
    report({ cause, url: location.href, canGoBack: hasEntry(-1), canGoForward: hasEntry(1) });
  };
  navigation?.addEventListener('currententrychange', () => send('rewritten'));
  page.addEventListener('popstate', () => send('arrived'));
  send('opened');
}
