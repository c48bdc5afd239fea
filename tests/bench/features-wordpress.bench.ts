import { expect, test } from '../wordpress/fixtures.js';
import { printRange } from './support/figures.js';

test.setTimeout(180_000);

for (const count of [1, 200]) {
  test(`Abilities: ${count}`, async ({ wp, page }) => {
    await wp.start('editor', '/sample-page/', { many: String(count) });
    const samples = { firstByte: [], listed: [], bootstrap: [], call: [], bare: [] };
    for (let round = 0; round < 9; round++) {
      await wp.goto('/wp-login.php');
      const listedAt = await page.evaluate(async (count) => {
        const { proxy, goto } = toolhoist;
        const { promise, resolve } = Promise.withResolvers<number>();
        const check = () => {
          const offered = proxy.tools.filter(({ name, status }) => name.startsWith('probe__') && status !== 'dropped');
          if (offered.length === count) resolve(performance.timeOrigin + performance.now());
        };
        proxy.addEventListener('change', check);
        await goto('/sample-page/');
        return promise.finally(() => proxy.removeEventListener('change', check));
      }, count);
      const { start, firstByte, bootstrap } = await wp.frame.evaluate(() => ({
        start: performance.timeOrigin,
        firstByte: performance.getEntriesByType('navigation')[0].responseStart,
        bootstrap: performance.getEntriesByType('resource').find(({ name }) => name.endsWith('bootstrap')).duration,
      }));
      samples.firstByte.push(firstByte);
      samples.listed.push(listedAt - start - firstByte);
      samples.bootstrap.push(bootstrap);
    }

    const bootstrapUrl = `${wp.url}wp-admin/admin-ajax.php?action=toolhoist_bootstrap`;
    const { nonce } = await (await page.request.get(bootstrapUrl)).json();
    for (let n = 0; n < 21; n++) {
      const [call, result] = await page.evaluate(async (n) => {
        const tool = (await document.modelContext.getTools()).find(({ name }) => name === 'probe__many-1');
        const start = performance.now();
        const text = await document.modelContext.executeTool(tool, { n });
        return [performance.now() - start, JSON.parse(text)];
      }, n);
      const [bare, bareResult] = await wp.frame.evaluate(
        async ([url, nonce]) => {
          const start = performance.now();
          const result = await (await fetch(url, { headers: { 'X-WP-Nonce': nonce } })).json();
          return [performance.now() - start, result];
        },
        [`${wp.url}wp-json/wp-abilities/v1/abilities/probe/many-1/run?input[n]=${n}`, nonce],
      );
      expect([result.input, bareResult.input]).toEqual([{ n }, { n }]);
      samples.call.push(call);
      samples.bare.push(bare);
    }
    const label = `Abilities (${count}), php -S`;
    printRange(`${label}, navigation to first byte`, samples.firstByte);
    printRange(`${label}, first byte until all are listed`, samples.listed);
    printRange(`${label}, of which the bootstrap request`, samples.bootstrap);
    printRange(`${label}, a call from the top page`, samples.call);
    printRange(`${label}, the same route by a bare fetch in the frame`, samples.bare);
  });
}

/** Runs in the frame: 20,000 elements, of which `components` have two tools each. */
async function buildPage({ types, components }) {
  const rows = Array.from({ length: 2000 }, (_, row) => {
    const attribute = row < components ? `data-kind-${row % types}` : '';
    return `<div ${attribute}>${'<span class="cell"></span>'.repeat(9)}</div>`;
  });
  // Hidden, so that layout does not drown the kit's share.
  document.body.innerHTML = `<main hidden>${rows.join('')}</main>`;
  window.kit = await import(new URL('/wp-content/plugins/toolhoist/assets/site-kit.js', location.href).href);
  const start = performance.now();
  for (let type = 0; type < types; type++) {
    kit.registerComponent(`kind${type}`, `main [data-kind-${type}]`, ({ registerTool }) => {
      for (const name of ['read', 'write']) registerTool({ name, description: name, execute: () => name });
    });
  }
  const mounted = await kit.reconcile();
  return { mountMs: performance.now() - start, tools: mounted.flatMap(({ tools }) => tools).length };
}

/** Runs in the frame: changes 20 elements in every task for a second, and counts the tasks. */
function churn() {
  const cells = [...document.querySelectorAll('.cell')];
  const { port1, port2 } = new MessageChannel();
  const end = performance.now() + 1000;
  let tasks = 0;
  return new Promise<number>((resolve) => {
    port1.onmessage = () => {
      for (let change = 0; change < 20; change++) {
        const cell = cells[(tasks * 20 + change) % cells.length];
        if (change % 2) cell.toggleAttribute('data-on');
        else cell.parentNode.append(cell);
      }
      tasks++;
      if (performance.now() < end) port2.postMessage(0);
      else resolve(tasks);
    };
    port2.postMessage(0);
  });
}

/** Runs in the frame: how long a new element waits to be ready. */
async function insertionDelay() {
  await new Promise((resolve) => setTimeout(resolve, Math.random() * 100));
  const element = document.createElement('div');
  element.toggleAttribute('data-kind-0');
  const start = performance.now();
  document.querySelector('main').append(element);
  await new Promise((resolve) => document.addEventListener('toolhoist:ready', resolve, { once: true }));
  return performance.now() - start;
}

async function timeReconcile() {
  const start = performance.now();
  await kit.reconcile();
  return performance.now() - start;
}

for (const [types, components] of [
  [1, 10],
  [20, 1000],
]) {
  test(`site kit: ${components} components of ${types} types`, async ({ wp }) => {
    const samples = { mount: [], scan: [], slowdown: [], delay: [] };
    for (let round = 0; round < 5; round++) {
      await wp.start('visitor', '/sample-page/', { none: '1' });
      const { mountMs, tools } = await wp.frame.evaluate(buildPage, { types, components });
      expect(tools).toBe(components * 2);
      await wp.page.evaluate(() => toolhoist.proxy.settled());
      const withKit = await wp.frame.evaluate(churn);
      const busy = wp.frame.evaluate(churn);
      samples.delay.push(await wp.frame.evaluate(insertionDelay), await wp.frame.evaluate(insertionDelay));
      samples.scan.push(await wp.frame.evaluate(timeReconcile));
      await busy;
      expect(await wp.frame.evaluate(() => kit.components().length)).toBe(components + 2);

      // The same page with no component registered, so that the kit watches nothing.
      await wp.goto('/sample-page/');
      await wp.frame.evaluate(buildPage, { types: 0, components: 0 });
      samples.mount.push(mountMs);
      samples.slowdown.push(100 * (1 - withKit / (await wp.frame.evaluate(churn))));
    }
    const label = `Site kit, 20,000 elements, ${components} components of ${types} types`;
    printRange(`${label}, mounting all`, samples.mount);
    printRange(`${label}, reconcile()`, samples.scan);
    printRange(`${label}, work that the changing page loses`, samples.slowdown, '%');
    printRange(`${label}, a new element until ready, while the page changes`, samples.delay);
  });
}

/** Runs in the frame: how long one of the plugin's services takes there. */
async function timeService([name, input]) {
  const start = performance.now();
  await window[Symbol.for(`toolhoist.${name}`)](input);
  return performance.now() - start;
}

async function sample(rounds: number, time: () => Promise<number>): Promise<number[]> {
  const samples = [];
  while (samples.length < rounds) samples.push(await time());
  return samples;
}

test('reading a page', async ({ wp }) => {
  const read = () => wp.frame.evaluate(timeService, ['readPage', { siteUrl: wp.url }]);
  for (const path of ['/wp-admin/', '/wp-admin/edit.php']) {
    await wp.start('admin', path);
    printRange(`readPage, ${path}`, await sample(9, read));
    const html = (await wp.service('request', { url: wp.url + path.slice(1) })).text;
    console.log(`  ${JSON.stringify(await wp.service('readPage')).length} characters, against ${html.length} of HTML`);
  }
  await wp.frame.evaluate(() => document.body.setHTMLUnsafe('<p><a href="?p=1"><i></i></a><b></b></p>'.repeat(25_000)));
  printRange('readPage, 100,000 elements with no text', await sample(5, read));
});

test('bytes up and back', async ({ wp }) => {
  await wp.start('editor', '/');
  for (const kib of [1, 6000]) {
    const body = Buffer.alloc(kib * 1024, 7).toString('base64');
    const input = {
      url: `${wp.url}?probe=bytes&type=application/zip`,
      siteUrl: wp.url,
      method: 'POST',
      body,
      bodyEncoding: 'base64',
    };
    printRange(
      `request, ${kib} KiB each way`,
      await sample(7, () => wp.frame.evaluate(timeService, ['request', input])),
    );
  }
});

for (const count of [10, 1000]) {
  test(`editor tools: ${count} blocks`, async ({ wp, page }) => {
    const markup = '<!-- wp:paragraph --><p>Some <em>words</em> about pears.</p><!-- /wp:paragraph -->';
    await wp.start('editor', '/');
    const { id } = (
      await wp.rest('wp/v2/posts?_fields=id', { method: 'POST', body: { content: markup.repeat(count) } })
    ).json;
    await wp.start('editor', `/wp-admin/post.php?post=${id}&action=edit`, { editor: '1' });
    await expect(wp.frame.frameLocator('[name="editor-canvas"]').locator('p em')).toHaveCount(count, {
      timeout: 90_000,
    });
    let revision: string;
    const time = async (tool: string, input: object) => {
      const [ms, result] = await page.evaluate(
        async ([tool, input]) => {
          const start = performance.now();
          const result = await toolhoist.proxy.call(tool, input);
          return [performance.now() - start, result];
        },
        [tool, input] as const,
      );
      expect(result).toHaveProperty('revision');
      revision = result.revision;
      return ms;
    };
    printRange(`Editor, ${count} blocks, outline`, await sample(7, () => time('editor_get_outline', {})));
    printRange(
      `Editor, ${count} blocks, insert one`,
      await sample(7, () => time('editor_insert_blocks', { markup, revision })),
    );
    const bare = () =>
      wp.frame.evaluate(async (markup) => {
        const start = performance.now();
        window.wp.data.dispatch('core/block-editor').insertBlocks(window.wp.blocks.parse(markup));
        await new Promise((resolve) => setTimeout(resolve));
        return performance.now() - start;
      }, markup);
    printRange(`Editor, ${count} blocks, the same by the store alone`, await sample(7, bare));
  });
}

test('noting where Abilities come from', async ({ sites }) => {
  const site = await sites.server();
  const time = (code: string) =>
    site.php(`${code} add_filter('pre_option_probe', fn () => ['many' => '200']);
      $start = hrtime(true); wp_get_abilities(); return (hrtime(true) - $start) / 1e6;`);
  printRange('Registering 200 Abilities', await sample(9, () => time('')));
  printRange(
    'Registering 200 Abilities, with nothing noted',
    await sample(9, () => time("remove_all_filters('wp_register_ability_args');")),
  );
});
