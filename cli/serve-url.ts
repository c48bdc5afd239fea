/** The inspector for a running site. The person's own browser frames that site, and nothing passes through here. */

import { locateSite, type Survey } from '../crates/check/js/run.js';
import type { RunningConfig } from '../host-page/config.js';
import { hostPage } from './host-page.js';
import { listen } from './loopback.js';
import { builtFile } from './session/files.js';
import { readToolMap } from './tool-map.js';

const ANSWER_LIMIT_MS = 20_000;

export async function inspectSite(options: { url: string; map?: string; port?: number | number[] }) {
  const given = new URL(options.url);
  if (given.username || given.password) {
    throw new Error(
      'Leave the name and password out of --url: browsers refuse them in a frame. Log in in the browser.',
    );
  }
  const map = await readToolMap(options.map);
  const survey = await surveySite(given);
  const site = await locateSite(await builtFile('check.wasm'), survey);
  if ('Err' in site) throw new Error(site.Err);
  const { siteUrl, adminUrl } = site.Ok;
  // The survey has no login, so it may have been led to a login page that the person will not see.
  const firstUrl = given.origin === new URL(siteUrl).origin ? given.href : survey.url;
  const config: RunningConfig = { kind: 'running', url: siteUrl, firstUrl, adminUrl: adminUrl ?? undefined, map };
  const { port, close } = await listen(
    [options.port ?? 0].flat(),
    hostPage(() => config),
  );
  // Cookies are shared between the ports of one name.
  const name = new URL(siteUrl).hostname === '127.0.0.1' ? '127.0.0.1' : 'localhost';
  return { url: `http://${name}:${port}/`, siteUrl, close };
}

async function surveySite({ href, origin, pathname }: URL): Promise<Survey> {
  // A browser may trust a development certificate, or have a staging site's password, where this process does not.
  const unseen = { given: href, url: href, status: 200, files: [] };
  try {
    const response = await fetch(href, { signal: AbortSignal.timeout(ANSWER_LIMIT_MS) });
    const { url, status, headers } = response;
    const files = (await response.text()).match(/https?:\/\/[^\s"'<>]{1,500}?\/wp-includes\//g) ?? [];
    const restRoot = /<([^>]+)>; *rel="https:\/\/api\.w\.org\/"/.exec(headers.get('link') ?? '')?.[1];
    return status === 401 || status === 403 ? unseen : { given: href, url, status, restRoot, files };
  } catch (error) {
    const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const reason = cause?.code ?? cause?.message ?? message;
    if (/CERT|UNABLE_TO_VERIFY/.test(reason)) return unseen;
    throw new Error(`${origin}${pathname} could not be opened (${reason}).`);
  }
}
