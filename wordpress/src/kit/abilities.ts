import type { AbilityOptions } from '../contract.js';
import { pluginPage } from '../page.js';
import { announce, supported } from './tools.js';

export type { AbilityOptions };

/** Runs an Ability as the current user. Rejects with an error that has WordPress's `code`, `message` and `status`. */
export async function runAbility(name: string, input?: unknown, options?: { signal?: AbortSignal }): Promise<unknown> {
  return (await pluginPage().client()).runAbility(name, input, options);
}

/**
 * Offers an opted-in Ability as a tool on this page, and passes its results to `onResult`.
 * Resolves with false where there is no WebMCP, or where this user may not see the tool.
 */
export async function registerAbility(name: string, options?: AbilityOptions): Promise<boolean> {
  if (!supported()) return false;
  const client = pluginPage().client();
  return announce(client.then((loaded) => loaded.registerAbility(name, options)));
}
