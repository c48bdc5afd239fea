// The WordPress plugin on a real site, beside a script like Playground's, which is printed where Playground prints its own.

import { readdir, readFile, writeFile } from 'node:fs/promises';
import { servePlayground } from '../support/playground/index.js';
import { snippet } from '../support/snippets.js';
import { expect, importMap, test } from '../support/stage.js';
import { Agent } from '../wordpress/host.js';
import { type Site, startWordPress } from '../wordpress/site.js';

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

/** Gives the site Playground's two scripts, and the address of the frame around it. */
async function makePlayground(site, playground, web): Promise<string> {
  const remote = await (await fetch(playground.remotePage(`${site.url}counters/`))).text();
  await writeFile(`${site.root}/wp-content/mu-plugins/bridge.php`, MUST_USE_PLUGIN);
  await writeFile(`${site.root}/bridge.js`, playground.script);
  await writeFile(`${site.root}/remote.js`, await (await fetch(`${web.site.url}/remote.js`)).text());
  await writeFile(`${site.root}/remote.html`, remote.replace(web.site.url, ''));
  return `${site.url}remote.html`;
}

test('Abilities, site-kit tools, early tools and forms all arrive, by either route', async ({ stage, web, page }) => {
  const site = await startWordPress({ allowedHosts: [web.host.url], examples: ['counter'] });
  try {
    const playground = await servePlayground(web);
    const remote = await makePlayground(site, playground, web);
    const agent = new Agent(page);
    for (const route of ['attachPlayground(client)', 'attach(iframe)']) {
      await stage.openTop(playground.head);
      await page.evaluate(`(async () => {
        const iframe = addFrame('${remote}');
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

test("the manual's Blueprint is valid, and its two steps bring the tools and the built-ins", async ({
  stage,
  web,
  page,
}) => {
  const playground = await servePlayground(web);
  const zip = await readFile(new URL('../../dist/toolhoist-wordpress.zip', import.meta.url));
  web.host.serve(zip, { path: '/toolhoist-wordpress.zip' });
  const published = new URL('../../node_modules/@wp-playground/client/', import.meta.url);
  for (const file of (await readdir(published)).filter((name) => name.endsWith('.js')))
    web.host.serve(await readFile(new URL(file, published)), { path: `/client/${file}` });
  let site: Site;
  // Playground's own runner needs its remote, so the steps are carried out here.
  await page.exposeFunction('boot', async (blueprint) => {
    const [{ consts }, { pluginData }] = blueprint.steps;
    site = await startWordPress({ allowedHosts: consts.TOOLHOIST_ALLOWED_HOSTS, toolhoist: false, examples: [] });
    await writeFile(`${site.root}/plugin.zip`, await (await fetch(pluginData.url)).arrayBuffer().then(Buffer.from));
    await site.php(`WP_Filesystem(); unzip_file(ABSPATH . 'plugin.zip', WP_PLUGIN_DIR);
      return activate_plugin('toolhoist/toolhoist.php');`);
    return [await makePlayground(site, playground, web), site.url];
  });
  const client = `import { validateBlueprint } from '/client/index.js';
  export async function startPlaygroundWeb({ iframe, blueprint }) {
    const { valid, errors } = validateBlueprint(blueprint);
    if (!valid) throw new Error(JSON.stringify(errors));
    const [remote, absoluteUrl] = await boot(blueprint);
    iframe.src = remote;
    await connectPlayground(iframe);
    return { absoluteUrl };
  }`;
  try {
    const imports = { '@wp-playground/client': web.host.serve(client, { path: '/playground-client.js' }) };
    await stage.openTop(importMap(imports) + playground.head);
    const content = `const iframe = addFrame(); ${snippet('docs/playground.md', 'blueprint:')}`;
    await page.addScriptTag({ type: 'module', content });
    await expect.poll(() => stage.topNames(), { timeout: 30_000 }).toContain('beside__echo');
    expect(await stage.agentJson('playground_navigate', { path: '/hello-world/' })).toMatchObject({ status: 200 });
    expect(await stage.agentCall('beside__echo')).toBe('from PHP');
  } finally {
    await site?.close();
  }
});
