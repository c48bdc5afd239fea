/** A service worker can neither read nor set cookie headers, so each site keeps its own cookies. */

import type { Cookie } from '../layout.js';

/** `text` is a `Set-Cookie` header, or what a script gives `document.cookie`, at `requestPath`. */
export function parseCookie(text: string, requestPath: string): Cookie | undefined {
  const [[name, value] = ['', ''], ...rest] = text.split(';').map((part): [string, string] => {
    const [key = '', ...values] = part.split('=');
    return [key.trim(), values.join('=').trim()];
  });
  if (!name) return undefined;
  const attributes = new Map(rest.map(([key, value]) => [key.toLowerCase(), value]));
  const lifetime = Number.parseInt(attributes.get('max-age') ?? '', 10) * 1000;
  const expires = Number.isNaN(lifetime) ? Date.parse(attributes.get('expires') ?? '') : Date.now() + lifetime;
  const path = attributes.get('path');
  return {
    name,
    value,
    path: path?.startsWith('/') ? path : requestPath.slice(0, requestPath.lastIndexOf('/')) || '/',
    expires: Number.isNaN(expires) ? undefined : expires,
    httpOnly: attributes.has('httponly'),
  };
}

export class CookieJar {
  #cookies = new Map<string, Cookie>();

  constructor(cookies: Cookie[] = []) {
    this.set(cookies);
  }

  set(cookies: Cookie[]): void {
    for (const cookie of cookies) this.#cookies.set(keyOf(cookie), cookie);
  }

  /** A script can neither make nor replace a cookie that it may not read. Returns whether it was set. */
  setFromScript(cookie: Cookie): boolean {
    const isHidden = cookie.httpOnly || this.all.some((known) => known.httpOnly && keyOf(known) === keyOf(cookie));
    if (!isHidden) this.set([cookie]);
    return !isHidden;
  }

  get all(): Cookie[] {
    return [...this.#cookies.values()].filter(({ expires }) => expires === undefined || expires > Date.now());
  }

  /** The `Cookie` header for a request, with longer paths first as browsers send it. */
  header(requestPath: string, reader: 'server' | 'script' = 'server'): string {
    return this.all
      .filter(({ httpOnly }) => reader === 'server' || !httpOnly)
      .filter(({ path }) => requestPath === path || requestPath.startsWith(path.endsWith('/') ? path : `${path}/`))
      .sort((a, b) => b.path.length - a.path.length)
      .map(({ name, value }) => `${name}=${value}`)
      .join('; ');
  }

  /** The login name in WordPress's cookie, or null for a visitor. */
  get user(): string | null {
    const cookie = this.all.find(({ name }) => name.startsWith('wordpress_logged_in_'));
    return new URLSearchParams(`value=${cookie?.value ?? ''}`).get('value')?.split('|')[0]?.trim() || null;
  }
}

/** What a page is told: that an `HttpOnly` cookie exists, but not its value. */
export const forPages = (cookies: Cookie[]) =>
  cookies.map((cookie) => (cookie.httpOnly ? { ...cookie, value: '' } : cookie));

const keyOf = ({ name, path }: Cookie) => `${name};${path}`;
