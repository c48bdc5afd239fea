/** The two ways to a login on a running site. Each ends in a storage state, which is kept in memory only. */

import type { BrowserContext, Page } from 'playwright-core';
import { Refusal } from './errors.js';
import { readText } from './files.js';
import { submitLogin } from './in-page.js';

export interface Account {
  user: string;
  password: string;
}

export type Login = Awaited<ReturnType<BrowserContext['storageState']>>;

const STATE_LIMIT = 64 << 20;

export const VISITOR: Login = { cookies: [], origins: [] };

export async function readLogin(file: string): Promise<Login> {
  const text = await readText(file, STATE_LIMIT);
  try {
    const { cookies, origins = [] } = JSON.parse(text);
    if (Array.isArray(cookies) && Array.isArray(origins)) return { cookies, origins };
  } catch {
    // The parser's message would quote the file, which is full of secrets.
  }
  throw new Refusal(`${file} is not a storage state. Save one with: npx playwright open --save-storage=FILE URL`);
}

export async function logIn(page: Page, url: string, account: Account): Promise<Login> {
  const otherwise = 'For a custom login page, a captcha or a second factor, use --storage-state.';
  await page.goto(url, { waitUntil: 'domcontentloaded' });
  const isOnSite = new URL(page.url()).origin === new URL(url).origin;
  const answered = page
    .waitForResponse((response) => response.request().isNavigationRequest() && response.request().method() === 'POST')
    .catch(() => undefined);
  if (!isOnSite || !(await page.evaluate(submitLogin, account))) {
    throw new Refusal(`${url} does not show WordPress's login form. ${otherwise}`);
  }
  await answered;
  const login = await page.context().storageState();
  if (login.cookies.some(({ name }) => name.includes('logged_in'))) return login;
  throw new Refusal(`WordPress refused the login. Check TOOLHOIST_USER and TOOLHOIST_PASSWORD.\n${otherwise}`);
}
