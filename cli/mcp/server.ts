/** Answers MCP's requests from the site. */

import { type CallToolResult, Server } from '@modelcontextprotocol/server';
import type { Checker } from '../../crates/check/js/index.js';
import manifest from '../../package.json' with { type: 'json' };
import { causeOf } from '../session/errors.js';
import { say } from '../terminal.js';
import type { Settings } from './arguments.js';
import { callInPage, fixedTools } from './fixed-tools.js';
import { describe, PageListing } from './listing.js';
import { failure, hidePassword, toResult, withNotices } from './results.js';
import { Site } from './site.js';

/** A navigation changes the list twice, and a client needs to hear of it once. */
const LIST_QUIET_MS = 150;

const INSTRUCTIONS =
  'A WordPress site is open in a browser. Its tools change with the page: playground_list_site_tools finds them on any page, and playground_call_site_tool runs them.';

export function createServer(settings: Settings, checker: Checker): { server: Server; site: Site } {
  const server = new Server(
    { name: manifest.name, version: manifest.version },
    { capabilities: { tools: { listChanged: true } }, instructions: INSTRUCTIONS },
  );
  const fixed = fixedTools(settings.url === undefined);
  const listing = new PageListing(checker);
  const password = settings.account?.password;
  let announcement: NodeJS.Timeout | undefined;
  const site = new Site(settings, (tools) => {
    if (!listing.update(tools)) return;
    clearTimeout(announcement);
    announcement = setTimeout(() => server.sendToolListChanged().catch(() => undefined), LIST_QUIET_MS);
  });
  let hasBegun = false;

  // A client may start the server only to ask which revisions it speaks, so the browser waits until tools are wanted.
  server.setRequestHandler('tools/list', () => {
    if (!hasBegun) site.ready().catch((error) => say(hidePassword(causeOf(error), password)));
    hasBegun = true;
    return hidePassword({ tools: [...fixed.map(describe), ...listing.tools] }, password);
  });

  async function run(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    hasBegun = true;
    const visit = await site.ready().catch((error) => {
      throw new Error(`The site did not start. ${causeOf(error)}\nThe next call tries again.`);
    });
    signal.throwIfAborted();
    const call = { input, signal, visit, checker };
    const tool = fixed.find((tool) => tool.name === name);
    if (tool) return toResult(await tool.run(call));
    return toResult(
      await callInPage('playground_call_site_tool', { tool: listing.ownName(name), arguments: input }, call),
    );
  }

  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const result = await run(params.name, params.arguments ?? {}, mcpReq.signal).catch((error) =>
      failure(causeOf(error)),
    );
    // A cancelled call gets no answer, so its notices wait for the next.
    return hidePassword(withNotices(result, mcpReq.signal.aborted ? [] : site.takeNotices()), password);
  });
  return { server, site };
}
