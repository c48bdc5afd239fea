import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as PreviousClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as PreviousTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { test } from '@playwright/test';
import { fromRoot, offlineEnvironment } from '../check/command.js';

export const CURRENT = '2026-07-28';
export const PREVIOUS = '2025-11-25';
const INFO = { name: 'toolhoist-tests', version: '0' };
const LIMIT = { timeout: 120_000 };

export const mcpCommand = (args: string[], env: object = {}) => ({
  command: process.execPath,
  args: [fromRoot('dist/cli.js'), 'mcp', ...args],
  env: { ...offlineEnvironment(), ...env },
  cwd: test.info().outputPath(),
});

export interface Options {
  revision?: string;
  /** Whether the client lists the tools again when it is told that they changed. */
  followsChanges?: boolean;
}

export type Agent = Awaited<ReturnType<typeof connect>>;

/** One of the official clients on a server. It counts its calls, and the bytes that a model would be given. */
export async function connect(server: ReturnType<typeof mcpCommand>, options: Options = {}) {
  const { revision = PREVIOUS, followsChanges = false } = options;
  const state = { tools: [], log: '', calls: 0, bytes: 0, heard: [] };
  const list = async () => {
    state.tools = (await client.listTools()).tools;
    return state.tools;
  };
  const isCurrent = revision === CURRENT;
  const client = isCurrent
    ? new Client(INFO, {
        versionNegotiation: { mode: { pin: revision } },
        ...(followsChanges && {
          listChanged: { tools: { autoRefresh: false, onChanged: () => list().catch(() => {}) } },
        }),
      })
    : new PreviousClient(INFO);
  if (followsChanges && !isCurrent)
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => list().catch(() => {}));
  const transport = new (isCurrent ? StdioClientTransport : PreviousTransport)({ ...server, stderr: 'pipe' });
  transport.stderr.on('data', (chunk) => {
    state.log += chunk;
  });
  await client.connect(transport);
  const definitions = JSON.stringify(await list()).length + (client.getInstructions() ?? '').length;

  /** `text` is every text block, and `value` the structured result. */
  async function call(name: string, input: object = {}, signal?: AbortSignal) {
    const request = { name, arguments: input };
    const result = await (isCurrent
      ? client.callTool(request, { ...LIMIT, signal })
      : client.callTool(request, undefined, { ...LIMIT, signal }));
    const text = result.content.map((block) => block.text ?? '').join('\n');
    state.calls++;
    state.bytes += Buffer.byteLength(text);
    state.heard.push(result);
    return { ...result, text, value: result.structuredContent };
  }
  const names = () => state.tools.map(({ name }) => name);
  return { client, transport, state, definitions, list, names, call, close: () => client.close() };
}
