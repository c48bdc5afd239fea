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
