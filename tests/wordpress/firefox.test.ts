import { launchFirefox } from '../support/firefox.js';
import { expect, test } from './fixtures.js';

test("in Firefox, loading Abilities leaves the site's import map working", async ({ sites, host }) => {
  const site = await sites.server();
  const browser = await launchFirefox();
  try {
    const page = await browser.newPage();
    await page.goto(host.origin);
    const results = await page.evaluate(async (siteUrl) => {
      const { attach } = await import('/dist/toolhoist.js');
      const iframe = document.body.appendChild(document.createElement('iframe'));
      const proxy = await attach(iframe, { origins: [new URL(siteUrl).origin], builtins: { siteUrl } });
      iframe.src = `${siteUrl}?probe=reset&to=/counters/`;
      await new Promise((loaded) => iframe.addEventListener('load', loaded));
      await proxy.settled();
      return Promise.all([
        proxy.call('counter_2_add'),
        proxy.call('probe__for-visitors'),
        proxy.call('playground_request', { url: '/?probe=redirect&to=/wp-json/wp/v2/users/me' }),
      ]);
    }, site.url);
    expect(results).toMatchObject([{ count: 11 }, { user: false }, { httpStatusCode: 401 }]);
  } finally {
    await browser.close();
  }
});
