/** A running site, framed from a top page that exists only in this browser. */

import { unescape as decode } from 'node:querystring';
import type { BrowserContextOptions, Frame, Page, Request } from 'playwright-core';
import { locateSite, type Survey, type User } from '../../crates/check/js/run.js';
import type { ToolMap } from '../tool-map.js';
import { LOCAL_SITE_FLAG, type Pages } from './browser.js';
import { causeOf, Refusal } from './errors.js';
import { builtFile } from './files.js';
import { frameSite } from './framing.js';
import { readRoles, surveyPage } from './in-page.js';
import { type Account, logIn, readLogin, VISITOR } from './login.js';
import type { Stage } from './stage.js';

export interface RunningSiteOptions {
  url: string;
  /** For WordPress's own login form. */
  account?: Account;
  /** The file of a login that Playwright saved. It takes the place of `account`. */
  storageState?: string;
  /** Tells agents of tools on other pages. */
  map?: ToolMap;
}

export interface RunningSite extends Stage {
  /** What was found at the given address. */
  survey: Survey;
  /** Gets the login ready, which `login` otherwise does when it first needs it. Rejects if there is none to be had. */
  authenticate(): Promise<unknown>;
  hasLogin(): boolean;
  /** Where the site is WordPress. */
  adminUrl?: string;
  /** A page on the site's origin that has the login, if there is one, and that the proxy does not see. */
  backstage(): Promise<Page>;
}

export const seemsLocal = (url: string) => ['localhost', '127.0.0.1'].includes(new URL(url).hostname);

/** A name and password in the address answer the server's own prompt, as on many staging sites. */
function contextOptions(address: string): BrowserContextOptions {
  const { username, password, origin } = new URL(address);
  const httpCredentials = { username: decodeURIComponent(username), password: decodeURIComponent(password), origin };
  return username ? { httpCredentials } : {};
}

async function surveySite(page: Page, address: string): Promise<Survey> {
  const given = Object.assign(new URL(address), { username: '', password: '' });
  const response = await page.goto(given.href, { waitUntil: 'domcontentloaded' }).catch((error) => {
    const cause = /net::\w+|Download is starting|Timeout \w+/.exec(causeOf(error))?.[0];
    throw cause ? new Refusal(`${given.origin}${given.pathname} could not be opened (${cause}).`) : error;
  });
  // A page that redirects by script may leave while it is being read.
  const signs = await page.evaluate(surveyPage).catch(async () => {
    await page.waitForLoadState('domcontentloaded');
    return page.evaluate(surveyPage);
  });
  const server = (await response?.serverAddr())?.ipAddress;
  return { given: given.href, url: page.url(), status: response?.status() ?? 200, server, ...signs };
}

export async function openRunningSite(pages: Pages, options: RunningSiteOptions): Promise<RunningSite> {
  const { url, account, storageState, map } = options;
  let login = storageState === undefined ? undefined : await readLogin(storageState);
  const flags = (isLocal: boolean) => (isLocal ? [LOCAL_SITE_FLAG] : []);
  // A right guess saves starting a second browser.
  const scout = await pages.spare(flags(seemsLocal(url)), { ...contextOptions(url), storageState: login });
  const survey = await surveySite(scout, url);
  const site = await locateSite(await builtFile('check.wasm'), survey);
  if ('Err' in site) throw new Refusal(site.Err);
  const { siteUrl, isLocal, loginPage } = site.Ok;
  // Left open: Chromium may never answer a request to close a context whose page is between two documents.
  const park = () => scout.goto('about:blank').catch(() => undefined);
  let parked = park();
  const authenticate = async () => {
    if (login) return login;
    if (!account) throw new Refusal('There is no login for this site: give an account or a storage state.');
    if ('Err' in loginPage) throw new Refusal(loginPage.Err);
    await parked;
    login = await logIn(scout, loginPage.Ok, account);
    parked = park();
    return login;
  };

  const adminUrl = site.Ok.adminUrl ?? undefined;
  const backstage = async () => {
    await parked;
    if (scout.url() !== 'about:blank') return scout;
    const blank = new URL('/.toolhoist-blank', siteUrl).href;
    await scout.route(blank, (route) =>
      route.fulfill({ contentType: 'text/html', body: '<link rel="icon" href="data:,">' }),
    );
    await scout.goto(blank);
    return scout;
  };

  const page = await pages.main(flags(isLocal), contextOptions(url));
  const framing = await frameSite(page, siteUrl, map);
  await page.goto(framing.url);
  const devtools = await page.context().newCDPSession(page);
  const position = async () => (await devtools.send('Page.getNavigationHistory')).currentIndex;
  let first = await position();
  const frame = () => page.mainFrame().childFrames()[0];
  const reload = () => navigate(page, frame, async () => frame()?.evaluate(() => location.reload()));
  const open = (url: string) =>
    navigate(page, frame, () => page.$eval('iframe', (iframe, url) => iframe.setAttribute('src', url), url));
  const roles = new Map<string, Promise<string[]>>();
  let hasLoggedIn = false;
  const user = async (): Promise<User | undefined> => {
    const cookie = (await page.context().cookies(siteUrl)).find(({ name }) => name.startsWith('wordpress_logged_in_'));
    // A site that is not WordPress shows no sign of a login.
    if (!cookie) return hasLoggedIn && !adminUrl ? { name: '', roles: [] } : undefined;
    const name = decode(cookie.value).split('|')[0] ?? '';
    if (!roles.has(name))
      roles.set(
        name,
        page.evaluate(readRoles, { adminUrl, restRoot: survey.restRoot }).catch(() => []),
      );
    return { name, roles: (await roles.get(name)) ?? [] };
  };
  // The state is swapped, and WordPress never asked to log out, which would end a saved login for good.
  const become = async (loggedIn: boolean) => {
    await page.context().setStorageState(loggedIn ? await authenticate() : VISITOR);
    hasLoggedIn = loggedIn;
  };
  return {
    page,
    siteUrl,
    adminUrl,
    survey,
    authenticate,
    hasLogin: () => login !== undefined,
    backstage,
    frame,
    open,
    reload,
    user,
    async login(who, url) {
      await become(who !== false);
      const { name = '', roles = [] } = (typeof who === 'string' && (await user())) || {};
      if (typeof who === 'string' && ![name, account?.user, ...roles].includes(who)) {
        await become(false);
        throw new Refusal(
          `A running site has only the login that was given, and that is not of the user or role "${who}".`,
        );
      }
      if (url !== undefined) await open(url);
      else if (frame()?.url().startsWith('http')) await reload();
    },
    async reset() {
      await open('about:blank');
      await become(false);
      await page.evaluate(() => sessionStorage.clear());
      first = await position();
    },
    async back() {
      if ((await position()) <= first) throw new Error('There is no earlier page to go back to.');
      await navigate(page, frame, () => page.evaluate(() => history.back()));
    },
    secrets: () => login?.origins.flatMap(({ localStorage }) => localStorage.map(({ value }) => value)) ?? [],
    close: framing.stop,
  };
}

/** Playwright's own `frame.goto` throws when the frame changes process, as it does around the block editor. */
async function navigate(page: Page, frame: () => Frame | undefined, start: () => Promise<unknown>): Promise<void> {
  let end = (_hasMoved: boolean) => {};
  const ended = new Promise<boolean>((resolve) => {
    end = resolve;
  });
  const onMove = (moved: Frame) => moved === frame() && end(true);
  const onFailure = (request: Request) => request.isNavigationRequest() && request.frame() === frame() && end(false);
  page.on('framenavigated', onMove).on('requestfailed', onFailure);
  try {
    // The page that was told to go may be gone before it can answer.
    await start().catch(() => undefined);
    if (await ended) await frame()?.waitForLoadState('load', { timeout: 0 });
  } finally {
    page.off('framenavigated', onMove).off('requestfailed', onFailure);
  }
}
