/** Lets this one browser frame a site that has nothing installed. The site's server sees none of it. */

import type { Page } from 'playwright-core';
import { FRAME_RIGHTS } from '../../crates/host/js/frame-rights.js';
import type { ToolMap } from '../tool-map.js';
import { builtFile } from './files.js';
import { holdServiceWorkers } from './in-page.js';

const FOLDER = '/.toolhoist-check/';

/** The sandbox keeps a frame-busting script from replacing the top page, and forbids nothing else. */
const TOP_PAGE = `<!doctype html>
<meta charset="utf-8"><link rel="icon" href="data:,"><title>Toolhoist</title>
<iframe allow="tools 'none'" style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"
  sandbox="${FRAME_RIGHTS}"></iframe>
<script>
  window.toolhoist = Promise.all([import('./toolhoist.js'), fetch('options.json').then((file) => file.json())])
    .then(([{ attach }, options]) => attach(document.querySelector('iframe'), options))
    .then((proxy) => ({ proxy }));
</script>`;

interface Header {
  name: string;
  value: string;
}

/** The rest of a site's policy stays: a plugin's script that it blocks is blocked for real visitors too. */
function allowFraming(headers: Header[]): Header[] {
  const forbiddingAncestors = /(^|[;,])\s*frame-ancestors(?![^;,]*'self')[^;,]*/gi;
  return headers
    .filter(({ name, value }) => !/^x-frame-options$/i.test(name) || /^sameorigin$/i.test(value))
    .map(({ name, value }) => ({
      name,
      value: /^content-security-policy$/i.test(name) ? value.replace(forbiddingAncestors, '$1') : value,
    }));
}

/** Gives the address of a top page on the site's own origin, so that cookies are first-party in the frame. */
export async function frameSite(
  page: Page,
  siteUrl: string,
  map?: ToolMap,
): Promise<{ url: string; stop(): Promise<unknown> }> {
  const { origin } = new URL(siteUrl);
  const files = new Map([
    [FOLDER, { type: 'text/html', body: Buffer.from(TOP_PAGE) }],
    [
      `${FOLDER}options.json`,
      { type: 'application/json', body: Buffer.from(JSON.stringify({ builtins: { siteUrl }, map })) },
    ],
    [`${FOLDER}toolhoist.js`, { type: 'text/javascript', body: await builtFile('toolhoist.js') }],
    [`${FOLDER}toolhoist.wasm`, { type: 'application/wasm', body: await builtFile('toolhoist.wasm') }],
  ]);
  // Not in other origins' frames, such as a video's: their hello would be refused, and reported.
  const isSitePage = `location.href.startsWith(${JSON.stringify(`${origin}/`)})`;
  await page.addInitScript(`if (${isSitePage}) {\n${await builtFile('guest.js')}\n}`);
  await page.addInitScript(holdServiceWorkers);

  // Playwright's own routing cannot change a response and keep its redirects, and it turns the cache off.
  const session = await page.context().browser()?.newBrowserCDPSession();
  session?.on('Fetch.requestPaused', ({ requestId, request, responseStatusCode: status, responseHeaders = [] }) => {
    const fulfil = (responseCode: number, responseHeaders: Header[], body: Buffer) =>
      session.send('Fetch.fulfillRequest', { requestId, responseCode, responseHeaders, body: body.toString('base64') });
    const pass = () => session.send('Fetch.continueRequest', { requestId });
    const answer = async () => {
      const file = files.get(new URL(request.url).pathname);
      if (file) return fulfil(200, [{ name: 'Content-Type', value: file.type }], file.body);
      const headers = allowFraming(responseHeaders);
      if (!status || JSON.stringify(headers) === JSON.stringify(responseHeaders)) return pass();
      // Chromium has already parsed the old headers, and reads new ones only with a new body.
      const { body, base64Encoded } = await session.send('Fetch.getResponseBody', { requestId });
      return fulfil(status, headers, Buffer.from(body, base64Encoded ? 'base64' : 'utf8'));
    };
    // A redirect has no body, and a page that has moved on waits for no answer.
    answer()
      .catch(pass)
      .catch(() => undefined);
  });
  await session?.send('Fetch.enable', {
    patterns: [
      { urlPattern: `${origin}${FOLDER}*` },
      { urlPattern: `${origin}/*`, resourceType: 'Document', requestStage: 'Response' },
    ],
  });
  return { url: `${origin}${FOLDER}`, stop: async () => session?.detach() };
}
