import { currentSession } from './session.js';

/** The login page has just set WordPress's test cookie. If the server does not get it back, no login can work. */
export async function explainBlockedCookies(): Promise<void> {
  const notice = document.getElementById('toolhoist-cookies');
  if (!notice || (await currentSession()).hasCookies) return;
  notice.hidden = false;
  console.warn(`Toolhoist: ${notice.firstElementChild?.textContent}`);
}
