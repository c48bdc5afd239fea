/** A running site, framed from a top page that exists only in this browser. */

import type { BrowserContextOptions, Frame, Page, Request } from 'playwright-core';
import { locateSite, type Survey } from '../../crates/check/js/run.js';
import { LOCAL_SITE_FLAG, type Pages } from './browser.js';
import { causeOf, Refusal } from './errors.js';
import { builtFile } from './files.js';
import { frameSite } from './framing.js';
import { surveyPage } from './in-page.js';
import { type Account, logIn, readLogin, VISITOR } from './login.js';
import type { Stage } from './stage.js';

export interface RunningSiteOptions {
  url: string;
  /** For WordPress's own login form. */
  account?: Account;
  /** The file of a login that Playwright saved. It takes the place of `account`. */
  storageState?: string;
}

export interface RunningSite extends Stage {
  /** What was found at the given address. */
  survey: Survey;
  /** Gets the login ready, which `login` otherwise does when it first needs it. Rejects if there is none to be had. */
  authenticate(): Promise<unknown>;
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
  const { url, account, storageState } = options;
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

  const page = await pages.main(flags(isLocal), contextOptions(url));
  const framing = await frameSite(page, siteUrl);
  await page.goto(framing.url);
  const devtools = await page.context().newCDPSession(page);
  const position = async () => (await devtools.send('Page.getNavigationHistory')).currentIndex;
  const first = await position();
  const frame = () => page.mainFrame().childFrames()[0];
  const reload = () => navigate(page, frame, async () => frame()?.evaluate(() => location.reload()));
  const open = (url: string) =>
    navigate(page, frame, () => page.$eval('iframe', (iframe, url) => iframe.setAttribute('src', url), url));
  return {
    page,
    siteUrl,
    survey,
    authenticate,
    frame,
    open,
    reload,
    async login(loggedIn, url) {
      // The state is swapped, and WordPress never asked to log out, which would end a saved login for good.
      await page.context().setStorageState(loggedIn ? await authenticate() : VISITOR);
      if (url !== undefined) await open(url);
      else if (frame()?.url().startsWith('http')) await reload();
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
