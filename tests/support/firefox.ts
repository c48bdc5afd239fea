import { execFileSync } from 'node:child_process';
import puppeteer from 'puppeteer-core';

/** The system's Firefox, offline: `localhost` needs no DNS. */
export function launchFirefox(preferences = {}) {
  const executablePath = execFileSync('sh', ['-c', 'command -v firefox-esr || command -v firefox'], {
    encoding: 'utf8',
  }).trim();
  return puppeteer.launch({
    browser: 'firefox',
    executablePath,
    extraPrefsFirefox: { 'network.dns.disabled': true, ...preferences },
  });
}
