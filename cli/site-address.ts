/** The options that name a running site and its login. `check` and `mcp` share them. */

import { SITE_OPTIONS } from './site-options.js';

/** For `parseArgs`. */
export const ADDRESS_OPTIONS = { url: { type: 'string' }, 'storage-state': { type: 'string' } } as const;

type Values = { url?: string; 'storage-state'?: string };

export function accountIn({ TOOLHOIST_USER: user, TOOLHOIST_PASSWORD: password }: NodeJS.ProcessEnv) {
  return user && password ? { user, password } : undefined;
}

/** From what `parseArgs` made of the command line. In the sandbox there is no `url`, and `user` may name who logs in. */
export function siteAddress(values: Values, env: NodeJS.ProcessEnv) {
  const { url, 'storage-state': storageState } = values;
  const { TOOLHOIST_USER: user, TOOLHOIST_PASSWORD: password } = env;
  if (url === undefined) {
    if (storageState !== undefined) throw new Error('--storage-state goes with --url.');
    return { user: user || undefined };
  }
  const misplaced = Object.keys(SITE_OPTIONS).find((name) => name in values);
  if (misplaced) throw new Error(`--${misplaced} goes with the sandbox, not with --url.`);
  if (!(/^https?:\/\//i.test(url) && URL.canParse(url))) {
    throw new Error('--url takes a whole address that starts with https:// or http://.');
  }
  if (storageState === undefined && !user !== !password) {
    throw new Error('Set both TOOLHOIST_USER and TOOLHOIST_PASSWORD, or neither.');
  }
  return { url, storageState, account: accountIn(env) };
}
