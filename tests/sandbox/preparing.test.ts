import { expect, test } from '@playwright/test';
import { startSandbox } from '../../cli/serve.js';
import type { Facts } from '../../sandbox/site/facts.js';
import { unpackLayer } from '../../sandbox/site/image.js';
import { file } from '../check/command.js';

test('whoever waits for the site of a plugin that never ends gets that of the mended plugin', async () => {
  const save = (name: string, code: string) => file('stuck.php', `<?php /* Plugin Name: ${name} */ ${code}`);
  const sandbox = await startSandbox({ plugins: [save('Stuck', 'for (;;);')] });
  try {
    const { url } = await (await fetch(`${sandbox.url}config.json`)).json();
    const pluginOfSite = async () => {
      const bytes = await (await fetch(`${url}site/site.bin`)).arrayBuffer();
      return unpackLayer<Facts>(new Uint8Array(bytes), 0).notes.plugins.stuck;
    };
    const waiting = pluginOfSite();
    const stuck = sandbox.pluginsVersion();
    save('Mended', '');
    await expect.poll(sandbox.pluginsVersion).not.toBe(stuck);
    expect((await Promise.all([waiting, pluginOfSite()])).map(({ name }) => name)).toEqual(['Mended', 'Mended']);
  } finally {
    await sandbox.close();
  }
});
