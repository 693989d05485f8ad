import { defineConfig } from 'vitest/config';
import { alias, bundleAsText } from './scripts/bundle-as-text.mts';
import { SkippedReporter } from './scripts/skipped-reporter.mts';
import { SlowFilesFirst } from './scripts/slow-files-first.mts';

const isQuick = Boolean(process.env.RECTO_TEST_QUICK);
// They read /proc, and take their tools from /usr/bin.
const runsCoreTests = process.platform === 'linux' && !isQuick;

export default defineConfig({
  resolve: { alias },
  define: { __APP_VERSION__: '"test"' },
  plugins: [bundleAsText()],
  test: {
    include: [
      '{electron,renderer,shared,scripts}/**/*.test.ts',
      ...(isQuick ? [] : ['e2e/{repository,stress}/*.test.ts']),
      ...(runsCoreTests ? ['e2e/{core,asks,forge,hosts,oracle}/*.test.ts'] : []),
    ],
    globalSetup: runsCoreTests ? ['e2e/support/global-setup.ts'] : [],
    maxWorkers: 3,
    // With every core busy, the collector's helper threads cost a tenth of the time and gain none.
    execArgv: ['--single-threaded-gc'],
    reporters: ['default', new SkippedReporter()],
    sequence: { sequencer: SlowFilesFirst },
    setupFiles: ['e2e/support/unit-setup.ts'],
    testTimeout: 150_000,
    // Deleting a test's files is slow on Windows.
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 40 } },
  },
});
