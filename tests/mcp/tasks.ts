// Six jobs, done with the fixed tools alone and with nothing that an earlier result did not tell.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { edited, fromRoot } from '../check/command.js';
import type { Agent } from './agent.js';

export const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
export const BLOCKS = `<!-- wp:heading --><h2 class="wp-block-heading">Pears</h2><!-- /wp:heading -->
<!-- wp:paragraph --><p>Pick them firm.</p><!-- /wp:paragraph -->`;

export const REQUESTS = {
  post: {
    url: '/wp-json/wp/v2/posts?_fields=id,status,content.raw',
    method: 'POST',
    body: { title: 'Storing pears', content: BLOCKS },
  },
  title: { url: '/wp-json/wp/v2/settings?_fields=title', method: 'POST', body: { title: 'Orchard' } },
};

const FAULT = "add_action( 'load-tools.php', 'library_forgotten' );\n";

/** A copy of the library example, which has a fatal error on one page until it is mended. */
export function faultyLibrary() {
  const folder = edited(fromRoot('examples/library/library'), [['loans.php', /$/, FAULT]]);
  const faulty = join(folder, 'loans.php');
  return { folder, mend: () => writeFileSync(faulty, readFileSync(faulty, 'utf8').replace(FAULT, '')) };
}

const rest = async (agent: Agent, request: object) =>
  JSON.parse((await agent.call('playground_request', request)).value.text);

export const TASKS = {
  async 'Find and run a tool of another admin page'(agent: Agent) {
    const { elsewhere } = (await agent.call('playground_list_site_tools', { query: 'filter loans' })).value;
    const [{ name, pages }] = elsewhere;
    const { value } = await agent.call('playground_call_site_tool', {
      tool: name,
      page: pages[0],
      arguments: { text: 'x' },
    });
    expect(value).toEqual({ loans: [] });
  },

  async 'Write a post in blocks'(agent: Agent) {
    expect(await rest(agent, REQUESTS.post)).toMatchObject({ status: 'draft', content: { raw: BLOCKS } });
  },

  async 'Upload an image'(agent: Agent) {
    const headers = { 'Content-Type': 'image/png', 'Content-Disposition': 'attachment; filename=pixel.png' };
    const url = '/wp-json/wp/v2/media?_fields=id,source_url';
    const media = await rest(agent, { url, method: 'POST', headers, body: PIXEL, bodyEncoding: 'base64' });
    expect(media.source_url).toMatch(/pixel\.png$/);
    return media.source_url;
  },

  async "Change the site's title"(agent: Agent) {
    expect(await rest(agent, REQUESTS.title)).toEqual({ title: 'Orchard' });
  },

  async 'Recover from a wrong address'(agent: Agent) {
    const wrong = await agent.call('playground_navigate', { path: '/wp-admin/admin.php?page=loan' });
    expect(wrong.value).toMatchObject({ status: 403, note: expect.any(String) });
    expect((await agent.call('playground_navigate', { path: '/wp-admin/' })).value.status).toBe(200);
  },

  async "Mend a plugin's fatal error"(agent: Agent, { mend }: ReturnType<typeof faultyLibrary>) {
    const broken = await agent.call('playground_navigate', { path: '/wp-admin/tools.php' });
    expect(broken.value.status).toBe(500);
    expect(broken.text).toMatch(/PHP fatal error.*library_forgotten/s);
    mend();
    const mended = await agent.call('playground_navigate', { path: '/wp-admin/tools.php' });
    expect(mended.text).toContain('was reloaded');
    expect(mended.value).toMatchObject({ status: 200, tools: expect.arrayContaining(['library__add-book']) });
  },
};
