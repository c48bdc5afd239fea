import { EDITOR_TOOLS } from '../editor/descriptors.js';
import { HOSTS_FRESH_MS, pluginPage } from '../page.js';
import { describeTool } from './ability.js';
import { confirmHosts } from './hosts.js';
import { recentSession } from './session.js';

/** The tools that this user has on other kinds of page, each with a page of every such kind. */
export async function elsewhere(): Promise<object[]> {
  await confirmHosts();
  // A site that cannot say who is logged in offers no Ability anywhere.
  const session = await recentSession(HOSTS_FRESH_MS).catch(() => undefined);
  if (!session) return [];
  const { place } = pluginPage().settings;
  const abilities = session.abilities
    .filter(({ where }) => !where.includes(place))
    .map((ability) => {
      const { name, title, description, inputSchema, annotations } = describeTool(ability);
      const pages = ability.where.flatMap((other) => session.pages[other] ?? []);
      return { name, title, description, inputSchema, annotations, pages };
    });
  const { editor } = session.pages;
  const hasEditorTools = document.getElementById('toolhoist-editor-js');
  const editorTools =
    editor && !hasEditorTools ? Object.values(EDITOR_TOOLS).map((tool) => ({ ...tool, pages: [editor] })) : [];
  return [...abilities, ...editorTools].filter(({ pages }) => pages.length > 0);
}
