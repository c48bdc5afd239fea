import { defineConfig } from '@playwright/test';
import base from '../../playwright.config.js';

export default defineConfig(base, {
  testDir: '.',
  testMatch: '*.bench.ts',
  outputDir: '../../test-results',
  timeout: 6 * 60_000,
  globalTimeout: 40 * 60_000,
  workers: 1,
  reporter: 'list',
});
