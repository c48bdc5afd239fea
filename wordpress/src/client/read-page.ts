// The frame's half of `playground_read_page`.

import { confirmHosts } from './hosts.js';
import { isWithin } from './urls.js';
import { readVisible } from './visible-text.js';

const MAX_TEXT = 20_000;
/** Beside wp-admin's menu, which is given whole. */
const MAX_LINKS = 150;
const MAX_LABEL = 120;
const MAX_URL = 2000;

/** A parameter that proves something, by its name or by the look of a WordPress nonce. It may be in a nested URL. */
const PROOF = /(nonce|token|secret|password|[?&_]key)=|=(?!\d{10})[\da-f]{10}(&|$)/i;

export async function readPage({ siteUrl }: { siteUrl: string }) {
  await confirmHosts();
  if (document.readyState === 'loading') {
    await new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve));
  }
  const { text, anchors, truncated } = readVisible(document.body, MAX_TEXT);

  const links = new Map<string, string>();
  const add = (anchor: HTMLAnchorElement, label: string) => {
    const url = URL.parse(anchor.href);
    if (!url || !label || links.has(url.href) || anchor.getAttribute('href')?.startsWith('#')) return;
    const query = (url.search + url.hash).replace(/%(25)*(3[df]|26)/gi, (_, _twice, code) =>
      decodeURIComponent(`%${code}`),
    );
    if (isWithin(url, siteUrl) && !PROOF.test(query) && url.href.length <= MAX_URL) links.set(url.href, label);
  };
  for (const anchor of document.querySelectorAll<HTMLAnchorElement>('#adminmenu a[href]'))
    add(anchor, menuLabel(anchor));
  const most = links.size + MAX_LINKS;
  for (const anchor of anchors) if (links.size <= most) add(anchor, labelOf(anchor));

  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return {
    url: location.href,
    status: navigation?.responseStatus || null,
    title: shorten(document.title),
    text,
    links: [...links].slice(0, most).map(([url, text]) => ({ text, url })),
    truncated: truncated || links.size > most,
  };
}

const shorten = (text = '') => text.trim().replace(/\s+/g, ' ').slice(0, MAX_LABEL).toWellFormed();

function labelOf(anchor: HTMLAnchorElement): string {
  const label = readVisible(anchor, MAX_LABEL).text || anchor.ariaLabel || anchor.textContent?.trim();
  return shorten(label || anchor.querySelector('img')?.alt);
}

/** Such as "Settings › Reading". Most of the menu is folded away, so it is not judged by what is visible. */
function menuLabel(anchor: HTMLAnchorElement): string {
  const section = anchor.closest('.menu-top:not(a)')?.querySelector('.wp-menu-name');
  const names = anchor.closest('.wp-submenu') ? [section, anchor] : [section ?? anchor];
  // The rest of a name is a count of updates or comments.
  return names.map((name) => shorten(name?.firstChild?.textContent?.trim() || name?.textContent)).join(' › ');
}
