/** The open page's tools, as an MCP client gets them. */

import type { Tool as McpTool } from '@modelcontextprotocol/server';
import type { Checker } from '../../crates/check/js/index.js';
import type { Descriptor, Tool } from '../../crates/host/js/types.js';

/** No `outputSchema`: a client would throw away a result that breaks it, after the tool has run. */
export function describe({ name, title, description, inputSchema, annotations }: Descriptor): McpTool {
  const isReadOnly = annotations?.readOnlyHint === true;
  return {
    name,
    ...(title && { title }),
    description,
    inputSchema: { ...inputSchema, type: 'object' },
    ...(isReadOnly && { annotations: { readOnlyHint: true } }),
  };
}

export class PageListing {
  tools: McpTool[] = [];
  /** Kept across pages, since a client may call from a list that it got earlier. */
  readonly #ownNames = new Map<string, string>();

  constructor(private readonly checker: Checker) {}

  /** Returns whether the list is another than before. */
  update(tools: Tool[]): boolean {
    const listed = this.checker.portableNames(tools).flatMap(([index, name]) => {
      const tool = tools[index];
      if (!tool) return [];
      this.#ownNames.set(name, tool.name);
      return describe({ ...tool, name });
    });
    const hasChanged = JSON.stringify(listed) !== JSON.stringify(this.tools);
    this.tools = listed;
    return hasChanged;
  }

  /** What the page calls a tool that was listed under this name. */
  ownName(listed: string): string {
    return this.#ownNames.get(listed) ?? listed;
  }
}
