// Runs Abilities through core's own route, so that validation and permissions stay WordPress's.

import { toolError } from '../failure.js';
import { pluginPage } from '../page.js';
import { type Ability, inputForRoute, readAbility, restoreObjects } from './ability.js';
import { lostResponse, type Outgoing, send, textOf } from './http.js';
import { parseJson } from './json.js';
import { currentSession } from './session.js';
import { restUrl } from './urls.js';

type Caller = Pick<Outgoing, 'user' | 'signal'>;

/** Errors that WordPress raises after the Ability's callback has begun. */
const AFTER_RUNNING = ['ability_invalid_output', 'ability_callback_exception', 'internal_server_error'];

export function checkName(name: string): void {
  if (!/^[a-z0-9-]+(\/[a-z0-9-]+)+$/.test(name)) {
    throw new TypeError(`${JSON.stringify(name)} is not an Ability's name, which looks like "my-plugin/do-thing".`);
  }
}

export async function runAbility(name: string, input?: unknown, { signal }: { signal?: AbortSignal } = {}) {
  checkName(name);
  const { user, abilities } = await currentSession();
  const caller = { user, signal };
  // One that is no tool can still be run by a user to whom core describes it.
  const ability =
    abilities.find((known) => known.name === name) ?? readAbility((await ask(name, 'GET', caller)) as Ability);
  return run(ability, input, caller);
}

export async function run(ability: Ability, input: unknown, caller: Caller): Promise<unknown> {
  const { readonly, destructive, idempotent } = ability.meta.annotations;
  const method = readonly ? 'GET' : destructive && idempotent ? 'DELETE' : 'POST';
  const body = JSON.stringify({ input: inputForRoute(ability, input) }, refuseNonFinite);
  return restoreObjects(await ask(`${ability.name}/run`, method, caller, body), ability.output_schema);
}

function refuseNonFinite(key: string, value: unknown): unknown {
  if (typeof value === 'number' && !Number.isFinite(value))
    throw new TypeError(`JSON cannot carry ${value} in "${key}".`);
  return value;
}

async function ask(path: string, method: string, caller: Caller, body?: string): Promise<unknown> {
  const reply = await send({
    url: restUrl(`wp-abilities/v1/abilities/${path}`),
    method,
    headers: new Headers({ Accept: 'application/json', 'Content-Type': 'application/json' }),
    body,
    root: pluginPage().settings.homeUrl,
    ...caller,
  });
  const { status, redirected } = reply;
  const value = reply.body.length === 0 && redirected ? undefined : parseJson(textOf(reply));
  if (status < 300 && value !== undefined) return value;
  const { code, message } = Object(value);
  if (typeof code !== 'string')
    throw lostResponse(method, `The server answered ${status} without WordPress's JSON.`, status);
  const mayHaveWritten = method !== 'GET' && AFTER_RUNNING.includes(code);
  throw toolError(message, { code, status, outcome: mayHaveWritten ? 'unknown' : undefined });
}
