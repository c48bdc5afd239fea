import { guest, outerPage, type Place } from '../page.js';

/**
 * WordPress takes itself for the top page, so links such as "Activate Plugin" aim at `_parent`. In a host's frame
 * that would replace the host, so they open in the site's outermost frame.
 */
export function keepTargetsInFrame(place: Place): void {
  const retarget = (element: HTMLAnchorElement | HTMLFormElement | null, address: string) => {
    const target = element?.getAttribute('target')?.toLowerCase();
    if (!element || !(target === '_top' || (target === '_parent' && !outerPage(window)))) return;
    // Anyone may frame the front end, and a link may be meant to break out. Other sites may refuse to be framed.
    if (place === 'front' && !guest()?.hosts().length) return;
    if (URL.parse(element.getAttribute(address) ?? '', document.baseURI)?.origin !== origin) return;
    let outermost: Window = window;
    while (outerPage(outermost)) outermost = outermost.parent;
    if (outermost === top) return;
    if (outermost !== window) outermost.name ||= 'toolhoist-site';
    element.setAttribute('target', outermost === window ? '_self' : outermost.name);
  };
  addEventListener('click', ({ target }) => retarget((target as Element).closest?.('a'), 'href'), true);
  addEventListener('submit', ({ target }) => retarget(target as HTMLFormElement, 'action'), true);
}
