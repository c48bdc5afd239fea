import { fileURLToPath } from 'node:url';
import { defineConfig } from '@playwright/test';
import { withWebMcp } from './tests/support/browser.js';

process.env.TOOLHOIST_CACHE ??= fileURLToPath(new URL('.cache/downloads', import.meta.url));

export default defineConfig({
  testDir: 'tests',
  testMatch: '**/*.test.ts',
  grepInvert: process.env.TOOLHOIST_LONG ? undefined : /@long/,
  timeout: 60_000,
  globalTimeout: (process.env.TOOLHOIST_LONG ? 50 : 25) * 60_000,
  expect: { timeout: 10_000 },
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: process.env.CI ? 'dot' : 'list',
  use: { launchOptions: withWebMcp },
});
