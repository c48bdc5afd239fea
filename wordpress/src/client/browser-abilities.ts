// The Abilities that scripts register with `@wordpress/abilities`.

import { type Ability, inputForRoute, type OfferedAbility, readAbility } from './ability.js';
import { judgeOptIns, type Session } from './session.js';

interface StoredAbility extends Omit<Ability, 'meta'> {
  meta: { webmcp?: unknown; annotations: Ability['meta']['annotations'] & { serverRegistered?: boolean } };
}

interface DataRegistry {
  select(store: string): { getAbilities(): StoredAbility[] } | undefined;
  subscribe(listener: () => void): unknown;
}

let stored: StoredAbility[] | undefined;
let candidates: { ability: Ability; optIn: string }[] = [];
let moduleUrl = '';

/** Calls `onChange` whenever the store's opted-in Abilities change, and resolves after the first time. */
export async function followStore(url: string, onChange: (session: Session) => void): Promise<void> {
  moduleUrl = url;
  const data: DataRegistry | undefined = Reflect.get(window, 'wp')?.data;
  const look = async () => {
    // The store exists only once some script has imported the module.
    const abilities = data?.select('core/abilities')?.getAbilities();
    if (abilities === stored) return;
    stored = abilities;
    const hadAny = candidates.length > 0;
    candidates = (abilities ?? [])
      // Core copies the server's Abilities into this store, and the server has decided about those.
      .filter(({ meta }) => meta.webmcp && !meta.annotations.serverRegistered)
      .map((ability) => ({ ability: readAbility(ability), optIn: optInOf(ability) }));
    if (hadAny || candidates.length > 0) onChange(await judgeOptIns(candidates.map(({ optIn }) => optIn)));
  };
  // A script registers its Abilities one by one, and they should share a request.
  const lookSoon = () => Promise.resolve().then(look);
  data?.subscribe(() => lookSoon().catch((error) => console.error('Toolhoist could not list the Abilities.', error)));
  await look();
}

const optInOf = ({ name, meta: { webmcp, annotations } }: StoredAbility) =>
  JSON.stringify({ name, webmcp, annotations });

/** Those that this user may see. */
export function browserAbilities({ placements }: Session): OfferedAbility[] {
  return candidates.flatMap(({ ability, optIn }) => {
    const placement = placements[optIn];
    return placement ? [{ ...ability, ...placement, inBrowser: true }] : [];
  });
}

/** Through the module's own function, so that validation and `permissionCallback` stay WordPress's. */
export async function runInBrowser(ability: Ability, input: unknown): Promise<unknown> {
  const { executeAbility } = await import(new URL(moduleUrl, document.baseURI).href);
  const given = inputForRoute(ability, input);
  return executeAbility(ability.name, given === undefined ? ability.input_schema.default : given);
}
