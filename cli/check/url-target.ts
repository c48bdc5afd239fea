/** `--url`: a running site, framed from a top page that exists only in this browser. */

import type { Browser, BrowserContext, Frame, Page, Request } from 'playwright-core';
import type { Run, Survey } from '../../crates/check/js/run.js';
import type { Settings } from './arguments.js';
import type { Target } from './driver.js';
import { causeOf, Refusal } from './errors.js';
import { frameSite, LOCAL_SITE_FLAG } from './framing.js';
import { surveyPage } from './in-page.js';
import { logIn, type Session, VISITOR } from './login.js';

/** A name and password in the address answer the server's own prompt, as on many staging sites. */
function siteContext(browser: Browser, address: string, session?: Session): Promise<BrowserContext> {
  const { username, password, origin } = new URL(address);
  const httpCredentials = { username: decodeURIComponent(username), password: decodeURIComponent(password), origin };
  // A service worker would answer with the framing headers still on.
  return browser.newContext({ serviceWorkers: 'block', storageState: session, ...(username && { httpCredentials }) });
}

async function survey(page: Page, address: string): Promise<Survey> {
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

/** Gives nothing if the run finds that it cannot check this site. */
export async function openSite(
  launch: (flags: string[]) => Promise<Browser>,
  { url, account }: Pick<Settings, 'account'> & { url: string },
  saved: Session | undefined,
  run: Run,
): Promise<Target | undefined> {
  const launchFor = (isLocal: boolean) => launch(isLocal ? [LOCAL_SITE_FLAG] : []);
  // A right guess saves starting a second browser.
  const seemsLocal = ['localhost', '127.0.0.1'].includes(new URL(url).hostname);
  const browser = await launchFor(seemsLocal);
  const scout = await (await siteContext(browser, url, saved)).newPage();
  const site = run.beginOnSite(await survey(scout, url));
  if (!site) return undefined;
  const session = site.loginPage && account ? await logIn(scout, site.loginPage, account) : saved;
  // Left open: Chromium may never answer a request to close a context whose page is between two documents.
  scout.goto('about:blank').catch(() => undefined);
  const context = await siteContext(site.isLocal === seemsLocal ? browser : await launchFor(site.isLocal), url);
  // The state is swapped, and WordPress never asked to log out, which would end a saved login for good.
  const become = (loggedIn: boolean) => context.setStorageState((loggedIn && session) || VISITOR);

  const page = await context.newPage();
  await page.goto(await frameSite(context, site.siteUrl));
  const devtools = await context.newCDPSession(page);
  const position = async () => (await devtools.send('Page.getNavigationHistory')).currentIndex;
  const first = await position();
  const frame = () => page.mainFrame().childFrames()[0];
  const reload = () => navigate(page, frame, async () => frame()?.evaluate(() => location.reload()));
  return {
    page,
    secrets: session?.origins.flatMap(({ localStorage }) => localStorage.map(({ value }) => value)),
    frame,
    reload,
    async open(url, logIn) {
      if (logIn) await become(true);
      await navigate(page, frame, () => page.$eval('iframe', (iframe, url) => iframe.setAttribute('src', url), url));
    },
    async login(loggedIn) {
      await become(loggedIn);
      if (frame()?.url().startsWith('http')) await reload();
    },
    async back() {
      if ((await position()) <= first) throw new Error('There is no earlier page to go back to.');
      await navigate(page, frame, () => page.evaluate(() => history.back()));
    },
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
