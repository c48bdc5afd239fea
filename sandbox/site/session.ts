/** The tab's cookies and login, as PHP and the site's scripts both see them. */

import { type Cookie, type PageNews, pagesChannel, type SiteRequest, type SiteResponse } from '../layout.js';
import type { Login, User } from '../types.js';
import { CookieJar, forPages, parseCookie } from './cookies.js';
import type { WordPress } from './wordpress.js';

export class Session {
  onScriptCookie = () => {};
  readonly #pages: BroadcastChannel;
  #jar = new CookieJar();
  #user: string | null = null;

  constructor(
    readonly wordpress: WordPress,
    readonly onUser: (name: string | null) => void,
  ) {
    this.#pages = new BroadcastChannel(pagesChannel(wordpress.url.pathname));
    this.#pages.onmessage = ({ data }: MessageEvent<PageNews>) => {
      if ('unsupported' in data)
        return wordpress.onLog([{ level: 'unsupported', message: data.unsupported, url: data.url }]);
      for (const cookie of data.cookies) this.#jar.setFromScript(cookie);
      this.onScriptCookie();
    };
  }

  get cookies(): Cookie[] {
    return this.#jar.all;
  }

  /** The `Cookie` header of the front page. */
  get homeCookies(): string {
    return this.#jar.header(this.wordpress.url.pathname);
  }

  restore(cookies: Cookie[]): void {
    this.#jar = new CookieJar(cookies);
    this.#noteUser();
  }

  /** From a copy of the site at another address, whose cookies have other names and paths. */
  async inherit(cookies: Cookie[]): Promise<void> {
    await this.logIn(new CookieJar(cookies).user ?? false).catch(() => {});
  }

  /** Another user is another person, so no cookie stays. Resolves with whether the user changed. */
  async logIn(who: Login): Promise<boolean> {
    const headers = who
      ? await this.wordpress.logIn(who === true ? 'administrator' : String(who), this.homeCookies)
      : [];
    if (who ? headers.length === 0 : this.#user === null) return false;
    this.#jar = new CookieJar();
    this.#remember(headers, this.wordpress.url.pathname);
    return true;
  }

  async currentUser(): Promise<User | null> {
    return this.#user === null ? null : this.wordpress.currentUser(this.homeCookies);
  }

  /** The `Cookie` header of a request. */
  cookiesFor({ url, withCookies }: SiteRequest): string {
    return withCookies ? this.#jar.header(new URL(url).pathname) : '';
  }

  /** Runs a request with its `Cookie` header, and takes in the cookies of the answer. */
  async exchange(request: SiteRequest, run: (cookie: string) => Promise<SiteResponse>): Promise<SiteResponse> {
    const response = await run(this.cookiesFor(request));
    const headers = response.headers.filter(([name]) => name === 'set-cookie').map(([, value]) => value);
    if (request.withCookies && headers.length > 0) this.#remember(headers, new URL(request.url).pathname);
    return response;
  }

  #remember(headers: string[], requestPath: string): void {
    const cookies = headers.flatMap((header) => parseCookie(header, requestPath) ?? []);
    this.#jar.set(cookies);
    this.#pages.postMessage({ cookies: forPages(cookies) } satisfies PageNews);
    this.#noteUser();
  }

  #noteUser(): void {
    if (this.#jar.user === this.#user) return;
    this.#user = this.#jar.user;
    this.onUser(this.#user);
  }
}
