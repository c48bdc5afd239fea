import { defineConfig } from '@playwright/test';
import type { WorkerOptions } from 'toolhoist/playwright';

export default defineConfig<object, WorkerOptions>({
  testDir: 'tests',
  fullyParallel: true,
  use: { toolhoist: { plugins: ['library'], blueprint: 'blueprint.json' } },
});
