import { expect, test } from '@playwright/test';
import { startSandbox } from '../../cli/serve.js';
import { launchFirefox } from '../support/firefox.js';
import { LIFECYCLE_DEMO } from './sandbox.js';

test('in Firefox, the inspector lists a tool with its source, calls it, and labels a page of JSON', async () => {
  test.slow();
  const [sandbox, browser] = await Promise.all([startSandbox({ plugins: [LIFECYCLE_DEMO] }), launchFirefox()]);
  try {
    const page = await browser.newPage();
    await page.setViewport({ width: 1280, height: 720 });
    const click = (selector: string, text: string) => page.locator(`${selector}::-p-text(${text})`).click();
    const textOf = (selector: string) => page.$$eval(selector, (all) => all.map((one) => one.textContent).join());
    await page.goto(sandbox.url);
    await page.evaluate('toolhoist.then(() => {})');
    await click('[role=option] code', 'show_banner');
    await page.locator('.field textarea').fill('From Firefox');
    await page.keyboard.press('Enter');
    await expect.poll(() => textOf('.result pre')).toContain('"banner": "From Firefox"');
    expect(await textOf('.detail')).toContain('source: lifecycle-demo/front.js:19');

    await click('nav button', 'REST API');
    await expect.poll(() => textOf('.tick'), { timeout: 30_000 }).toContain('JSON');
    expect(await textOf('[role=alert]')).toBe('');
  } finally {
    await Promise.all([browser.close(), sandbox.close()]);
  }
});
