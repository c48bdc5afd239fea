// Clients that this project did not write, against real WordPress on another origin than the host.

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { devtoolsMcpCommand } from '../support/devtools-mcp.js';
import { expect, test } from '../support/stage.js';
import { type Site, startWordPress } from '../wordpress/site.js';

interface Agent {
  open(url: string): Promise<void>;
  names(): Promise<string[]>;
  /** All that the client shows of the result, as text. */
  call(name: string, input: object): Promise<string>;
}

let site: Site;

test.beforeAll(async ({ web }) => {
  site = await startWordPress({ allowedHosts: [web.host.url] });
});
test.afterAll(() => site.close());

async function useWordPress(agent: Agent, web, title: string) {
  await agent.open(
    web.host.serve(`<!doctype html><iframe src="${site.url}" allow="tools 'none'"></iframe><script type="module">
      import { attach } from '/dist/toolhoist.js';
      attach(document.querySelector('iframe'), { builtins: { siteUrl: '${site.url}' } });
    </script>`),
  );
  const own = ['call_site_tool', 'get_current_url', 'list_site_tools', 'navigate', 'read_page', 'request'];
  const builtins = own.map((name) => `playground_${name}`);
  await expect
    .poll(async () => (await agent.names()).sort())
    .toEqual(['claim_coupon', 'list_headings', ...builtins, 'show_banner']);

  const headers = { 'Content-Type': 'application/x-www-form-urlencoded' };
  await agent.call('playground_request', {
    url: '/wp-login.php',
    method: 'POST',
    headers,
    body: `log=admin&pwd=password&redirect_to=${site.url}`,
  });
  expect(await agent.call('playground_navigate', { path: '/wp-admin/' })).toContain('save_draft');
  await expect
    .poll(async () => (await agent.names()).sort())
    .toEqual(['events__create-draft', ...builtins, 'save_draft']);

  await agent.call('save_draft', { title, content: 'Written by an agent.' });
  expect(
    await site.php(
      `return wp_list_pluck(get_posts(['post_status' => 'draft', 'title' => '${title}']), 'post_content');`,
    ),
  ).toEqual([expect.stringContaining('Written by an agent.')]);
  expect(await agent.call('events__create-draft', {})).toContain('title is a required property');
}

async function useManyTools(agent: Agent, web) {
  const url = web.sitePage(() => Array.from({ length: 296 }, (_, index) => tool(`t${index}`)));
  await agent.open(
    web.host.serve(
      `<script type="module" src="/dist/element.js"></script><toolhoist-frame src="${url}"></toolhoist-frame>`,
    ),
  );
  await expect.poll(async () => new Set(await agent.names()).size).toBe(80);
  const mirrored = await agent.names();
  expect(mirrored).toHaveLength(80);
  for (let index = 0; index < 296; index++) {
    const name = `t${index}`;
    const result = await (mirrored.includes(name)
      ? agent.call(name, {})
      : agent.call('playground_call_site_tool', { tool: name }));
    expect(result).toContain(`${name} ran`);
  }
}

test("Playwright's page.webmcp", async ({ page, web }) => {
  const agent: Agent = {
    open: async (url) => void (await page.goto(url)),
    names: async () => (await page.webmcp.tools()).map((tool) => tool.name),
    call: async (name, input) => JSON.stringify(await page.webmcp.callTool(name, input)),
  };
  await useWordPress(agent, web, 'From Playwright');
  await useManyTools(agent, web);
});

test('an MCP client through chrome-devtools-mcp', async ({ web }) => {
  test.setTimeout(120_000);
  const client = new Client({ name: 'toolhoist-tests', version: '0' });
  await client.connect(new StdioClientTransport({ ...devtoolsMcpCommand(process.env), stderr: 'ignore' }));
  const use = async (name, given = {}) =>
    (await client.callTool({ name, arguments: { pageId: 1, ...given } })).content[0].text;
  const agent: Agent = {
    open: (url) => use('navigate_page', { url }),
    names: async () => [...(await use('list_webmcp_tools')).matchAll(/^name="([^"]+)"/gm)].map(([, name]) => name),
    call: (toolName, input) => use('execute_webmcp_tool', { toolName, input: JSON.stringify(input) }),
  };
  try {
    await useWordPress(agent, web, 'From MCP');
    await useManyTools(agent, web);
  } finally {
    await client.close();
  }
});
