import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'specs',
  outputDir: '../test-results',
  globalSetup: './support/global-setup.ts',
  fullyParallel: true,
  // Enough to keep two cores busy, since some tests mostly wait.
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  // These only bound a hang: two agents starting at once on two cores are slow.
  timeout: 180_000,
  expect: { timeout: Number(process.env.RECTO_TEST_WAIT_MS ?? 45_000) },
  reporter: [['list'], ['./support/no-skips-reporter.ts']],
});
