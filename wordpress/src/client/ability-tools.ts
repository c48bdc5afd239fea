// Keeps this document's Ability tools equal to what the current user may see.

import type {} from 'webmcp-types';
import type { AbilityOptions } from '../contract.js';
import { explainingFailure } from '../failure.js';
import { outerPage, pluginPage } from '../page.js';
import { describeTool, inputFromTool, type OfferedAbility } from './ability.js';
import { browserAbilities, followStore, runInBrowser } from './browser-abilities.js';
import { checkName, run } from './run-ability.js';
import { currentSession, onSession, type Session } from './session.js';

interface Registration {
  /** The user and the Ability that it was made for. While they stay the same, it is left alone. */
  key: string;
  controller: AbortController;
  accepted: Promise<boolean>;
}

const registrations = new Map<string, Registration>();
/** What scripts have asked for through `registerAbility`. */
const claims = new Set<AbilityOptions & { name: string }>();
const reported = new Set<string>();

onSession(synchronise);

export async function offerAbilities(): Promise<void> {
  synchronise(await currentSession());
  await allAccepted();
}

export async function offerBrowserAbilities(moduleUrl: string): Promise<void> {
  await followStore(moduleUrl, synchronise);
  await allAccepted();
}

const allAccepted = () => Promise.all([...registrations.values()].map(({ accepted }) => accepted));

export async function registerAbility(name: string, { signal, onResult }: AbilityOptions = {}): Promise<boolean> {
  checkName(name);
  if (signal?.aborted) return false;
  const claim = { name, onResult };
  claims.add(claim);
  signal?.addEventListener('abort', async () => {
    claims.delete(claim);
    if (registrations.has(name)) synchronise(await currentSession());
  });
  synchronise(await currentSession());
  return registrations.get(name)?.accepted ?? false;
}

function synchronise(session: Session): void {
  const { user, problems } = session;
  const context = document.modelContext;
  if (!context) return;
  const { place } = pluginPage().settings;
  // A page of this site that frames this one offers its own tools.
  const outer = outerPage(window)?.settings.place;
  const claimed = new Set([...claims].map(({ name }) => name));
  const wanted = new Map<string, OfferedAbility>();
  // Where both have a name, the server's comes last and is the one tool.
  for (const ability of [...browserAbilities(session), ...session.abilities]) {
    const { name, where, inBrowser } = ability;
    const isOfferedOutside = !inBrowser && outer && where.includes(outer);
    if (claimed.has(name) || (where.includes(place) && !isOfferedOutside)) wanted.set(name, ability);
  }
  const keyOf = (name: string) => JSON.stringify([user, wanted.get(name)]);

  for (const [name, { key, controller }] of registrations) {
    if (key === keyOf(name)) continue;
    registrations.delete(name);
    controller.abort();
  }
  for (const [name, ability] of wanted) {
    if (registrations.has(name)) continue;
    const controller = new AbortController();
    const accepted = register(context, ability, user, controller.signal);
    registrations.set(name, { key: keyOf(name), controller, accepted });
  }
  problems.forEach(warnOnce);
}

async function register(context: WebMCP.ModelContext, ability: OfferedAbility, user: number, signal: AbortSignal) {
  const execute = (given: Record<string, unknown>, call?: { signal?: AbortSignal }) =>
    explainingFailure(async () => {
      const input = inputFromTool(ability, given ?? {});
      const result = await (ability.inBrowser
        ? runInBrowser(ability, input)
        : run(ability, input, { user, signal: call?.signal }));
      await showResult(ability.name, result, input);
      return result;
    });
  try {
    await context.registerTool<object, object>({ ...describeTool(ability), execute }, { signal });
    return true;
  } catch (error) {
    if (!signal.aborted) warnOnce(`The Ability ${ability.name} is not offered as a tool. ${error}`);
    return false;
  }
}

/** The Ability has run, so a fault in the page must not look like a failure that is worth trying again. */
async function showResult(name: string, result: unknown, input: unknown): Promise<void> {
  for (const claim of [...claims]) {
    try {
      if (claim.name === name) await claim.onResult?.(result, input);
    } catch (error) {
      reportError(error);
    }
  }
}

function warnOnce(message: string): void {
  if (!reported.has(message)) console.warn(`Toolhoist: ${message}`);
  reported.add(message);
}
