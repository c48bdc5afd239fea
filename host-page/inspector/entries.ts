/** The rows of the tool list, and the words for where a tool can stand. */

import type { Descriptor, Status, Tool } from '../../crates/host/js/types.js';
import type { View } from './observer.js';

export type Standing = Status | 'elsewhere' | 'built-in';

export type Entry = Descriptor &
  Pick<Partial<Tool>, 'url' | 'reason' | 'remedy'> & { key: string; status: Standing; pages?: string[] };

/** In the order of the list. `brief` follows the name there, and `meaning` stands with a chosen tool. */
export const STANDINGS: Record<Standing, { name: string; brief: string; meaning: string }> = {
  mirrored: {
    name: 'Mirrored',
    brief: 'copied to this top page, where agents look',
    meaning: 'Copied from the site’s frame to this top page, where a browser’s agent finds it.',
  },
  gateway: {
    name: 'Gateway',
    brief: 'past the budget, so agents must search for them',
    meaning:
      'The top page is full, so an agent reaches it only through the gateway: playground_list_site_tools and playground_call_site_tool.',
  },
  dropped: { name: 'Dropped', brief: 'refused, so no agent can call them', meaning: 'No agent can call it.' },
  elsewhere: {
    name: 'On other pages',
    brief: 'click one to go there',
    meaning: 'The open page does not have it. An agent can name its page to playground_call_site_tool.',
  },
  'built-in': {
    name: 'Built-in',
    brief: 'Toolhoist’s own, on every page',
    meaning: 'Toolhoist’s own tool, which agents have on every page.',
  },
};

/** Two documents can offer one name, so a later one's key is numbered. */
export function entriesOf({ tools, elsewhere, builtins }: View): Entry[] {
  const here = new Set(tools.map(({ name }) => name));
  const all = [
    ...tools,
    ...elsewhere.filter(({ name }) => !here.has(name)).map((tool) => ({ ...tool, status: 'elsewhere' as const })),
    ...builtins.map((tool) => ({ ...tool, status: 'built-in' as const })),
  ];
  const order = Object.keys(STANDINGS);
  const seen = new Map<string, number>();
  return all
    .sort((left, right) => order.indexOf(left.status) - order.indexOf(right.status))
    .map((tool) => {
      const earlier = seen.get(tool.name) ?? 0;
      seen.set(tool.name, earlier + 1);
      return { ...tool, key: earlier ? `${tool.name} ${earlier}` : tool.name };
    });
}
