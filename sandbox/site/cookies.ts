/** A service worker can neither read nor set cookie headers, so each site keeps its cookies here, by name alone. */
export class CookieJar {
  #cookies = new Map<string, { value: string; expires: number }>();

  remember(setCookieHeaders: string[] = []): void {
    for (const header of setCookieHeaders) {
      const [, name, value = ''] = /^([^=;]+)=([^;]*)/.exec(header) ?? [];
      const maxAge = /;\s*max-age=(-?\d+)/i.exec(header)?.[1];
      const date = /;\s*expires=([^;]+)/i.exec(header)?.[1];
      const expires = maxAge ? Date.now() + Number(maxAge) * 1000 : date ? Date.parse(date) : Number.POSITIVE_INFINITY;
      if (name) this.#cookies.set(name, { value, expires });
    }
  }

  clear(): void {
    this.#cookies.clear();
  }

  get header(): string {
    const live = [...this.#cookies].filter(([, { expires }]) => expires > Date.now());
    return live.map(([name, { value }]) => `${name}=${value}`).join('; ');
  }

  /** The login name in WordPress's cookie, or null for a visitor. */
  get user(): string | null {
    return /(?:^|; )wordpress_logged_in_\w+=(.+?)%7C/.exec(this.header)?.[1] ?? null;
  }
}
