// The WordPress plugin on a real site, beside a script like Playground's, which is printed where Playground prints its own.

import { mkdir, writeFile } from 'node:fs/promises';
import { servePlayground } from '../support/playground/index.js';
import { expect, test } from '../support/stage.js';
import { Agent } from '../wordpress/host.js';
import { startWordPress } from '../wordpress/site.js';

const MUST_USE_PLUGIN = `<?php
add_action('wp_head', function () {
  echo '<script>document.modelContext.registerTool({ name: "classic", description: "d", execute: () => "early" })</script>';
}, 9);
add_action('wp_head', fn () => print '<script src="/bridge.js"></script>');
add_action('wp_footer', fn () => print '<form toolname="find" tooldescription="d" toolautosubmit action="/"><input name="s"></form>');
add_action('wp_abilities_api_init', fn () => wp_register_ability('beside/echo', [
  'label' => 'Echo',
  'description' => 'Answers.',
  'category' => 'site',
  'execute_callback' => fn () => 'from PHP',
  'permission_callback' => '__return_true',
  'meta' => ['show_in_rest' => true, 'webmcp' => ['where' => 'front', 'visitors' => true]],
]));`;

test('Abilities, site-kit tools, early tools and forms all arrive, by either route', async ({ stage, web, page }) => {
  const site = await startWordPress({ allowedHosts: [web.host.url], examples: ['counter'] });
  try {
    const playground = await servePlayground(web);
    const remote = await (await fetch(playground.remotePage(`${site.url}counters/`))).text();
    await mkdir(`${site.root}/wp-content/mu-plugins`, { recursive: true });
    await writeFile(`${site.root}/wp-content/mu-plugins/bridge.php`, MUST_USE_PLUGIN);
    await writeFile(`${site.root}/bridge.js`, playground.script);
    await writeFile(`${site.root}/remote.js`, await (await fetch(`${web.site.url}/remote.js`)).text());
    await writeFile(`${site.root}/remote.html`, remote.replace(web.site.url, ''));

    const agent = new Agent(page);
    for (const route of ['attachPlayground(client)', 'attach(iframe)']) {
      await stage.openTop(playground.head);
      await page.evaluate(`(async () => {
        const iframe = addFrame('${site.url}remote.html');
        await connectPlayground(iframe);
        window.proxy = await ${route};
      })()`);
      const counters = ['counter_1_add', 'counter_1_state', 'counter_2_add', 'counter_2_state'];
      await stage.expectTop(['beside__echo', 'classic', 'find', ...counters]);
      expect(await agent.call('beside__echo')).toBe('from PHP');
      expect(await agent.call('classic')).toBe('early');
      expect(await agent.call('counter_1_add', { amount: 4 })).toEqual({ label: 'Apples', count: 4 });
    }
    expect(await agent.call('find', { s: 'pear' })).toMatchObject({ url: `${site.url}?s=pear`, status: 200 });
    expect(await site.log()).toBe('');
  } finally {
    await site.close();
  }
});
