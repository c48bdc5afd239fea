// The other tests run on the pinned release. These run the plugin's main jobs on the older ones that npm has, and on
// the WordPress folder that TOOLHOIST_OTHER_WORDPRESS names.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { cached } from '../../cli/cache.js';
import { expect, test } from './fixtures.js';
import { Embedded } from './host.js';

/** Playground's builds, by the name that each has in its package. They have minified PHP, and scripts kept apart. */
const BUILDS = { '6.5.5': 'wp-6.5', '6.6-RC3': 'wp-beta' };

async function unpack(build: string, folder: string): Promise<string> {
  const pin = {
    label: 'older releases of WordPress (159 MB)',
    spec: '@wp-playground/wordpress-builds@0.9.19',
    sha256: 'e62ccde83c48571e7f38b46030f13a9a868e42086b1c7c80b54cde535edd114d',
    keep: Object.values(BUILDS).flatMap((name) => [`src/wordpress/${name}.zip`, `public/${name}`]),
  };
  const source = await cached(pin, console.error);
  cpSync(join(source, 'public', build), folder, { recursive: true });
  for (const [path, bytes] of Object.entries(unzipSync(readFileSync(join(source, `src/wordpress/${build}.zip`))))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (!path.endsWith('/')) writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

const other = process.env.TOOLHOIST_OTHER_WORDPRESS;

for (const release of [...Object.keys(BUILDS), ...(other ? [other] : [])]) {
  test(`tools, the kit, the built-ins and the editor work on WordPress ${release}`, async ({
    sites,
    host,
    page,
  }, info) => {
    test.setTimeout(240_000);
    const wordpress = release in BUILDS ? await unpack(BUILDS[release], info.outputPath('wordpress')) : release;
    const site = await sites.fresh({ wordpress, allowedHosts: host.origin, examples: ['counter', 'lifecycle-demo'] });
    expect(await site.php("return $GLOBALS['wp_version'];")).toEqual(release in BUILDS ? release : expect.any(String));
    const wp = await Embedded.open(page, host.origin, site.url);

    await wp.start('visitor', '/wp-login.php', { editor: '1' });
    await wp.logInByForm('admin');
    await expect.poll(() => wp.names(/^save/), { timeout: 30_000 }).toEqual(['save_draft']);
    expect((await wp.service('readPage')).links).toContainEqual({
      text: 'Settings › Toolhoist',
      url: `${site.url}wp-admin/options-general.php?page=toolhoist`,
    });
    await wp.goto('/wp-admin/options-general.php?page=toolhoist');
    await expect(wp.frame.getByLabel('Allowed hosts')).toHaveValue(host.origin);
    await wp.goto('/counters/');
    expect(await wp.call('counter_2_add')).toMatchObject({ count: 11 });
    await wp.goto('/wp-admin/admin.php?page=missing');
    expect(await wp.service('readPage')).toMatchObject({ status: 403 });

    await wp.goto('/wp-admin/post-new.php');
    const markup = (text: string) => `<!-- wp:paragraph --><p>${text}</p><!-- /wp:paragraph -->`;
    const inserted = await wp.call('editor_insert_blocks', { markup: markup('One') + markup('Two') });
    const replaced = await wp.call('editor_replace_blocks', {
      ids: [inserted.ids[0]],
      markup: markup('Three'),
      revision: inserted.revision,
    });
    const { revision } = await wp.call('editor_remove_blocks', { ids: [inserted.ids[1]], revision: replaced.revision });
    const { postId } = await wp.call('editor_save_draft', { revision });
    const { status, content } = (await wp.rest(`wp/v2/posts/${postId}`)).json;
    expect([status, content.rendered.replace(/<.*?>|\s/g, '')]).toEqual(['draft', 'Three']);
    expect(await site.log()).not.toContain('plugins/toolhoist');
  });
}
