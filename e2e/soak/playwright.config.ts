import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../../test-results',
  globalSetup: '../support/global-setup.ts',
  timeout: 3_600_000,
  expect: { timeout: 90_000 },
  reporter: 'list',
});
