// A stand-in for a hosted Playground. The Comlink boundary and the outer half are Playground's own, from npm; the two
// frames behind it are not published, so they are written here to behave as Playground's do.

import { bundle } from '../bundle.js';
import type { Web } from '../stage.js';
import type { Origin } from '../web.js';

export async function servePlayground(web: Web, on: Origin = web.site) {
  const [site, remote, outer] = await Promise.all(
    ['site', 'remote', 'outer'].map((part) => bundle(`support/playground/${part}.ts`)),
  );
  const scripts = { site: on.serve(site, { path: '/site.js' }), remote: on.serve(remote, { path: '/remote.js' }) };
  return {
    /** Gives the top page `connectPlayground(iframe)` and the exports of `@wp-playground/mcp/client`. */
    head: `<script src="${web.host.serve(outer, { path: '/outer.js' })}"></script>`,
    /** Playground's script for a WordPress document. */
    script: site,
    sitePage: (code, argument?) =>
      web.sitePage(code, { on, hosts: false, argument, head: `<script src="${scripts.site}"></script>` }),
    /** `release` is `current`, `newer` (unsubscribe, cancellation, early clearing) or `ancient` (no WebMCP). */
    remotePage: (siteUrl: string, release = 'current') =>
      on.serve(
        `<!doctype html><iframe></iframe><script src="${scripts.remote}" data-site="${siteUrl}" data-release="${release}"></script>`,
      ),
  };
}
