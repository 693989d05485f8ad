import { defineConfig } from 'vitest/config';
import { alias, bundleAsText } from './scripts/bundle-as-text.mts';

export default defineConfig({
  resolve: { alias },
  plugins: [bundleAsText()],
  test: {
    include: ['{electron,renderer,shared,scripts}/**/*.test.ts'],
    setupFiles: ['e2e/support/unit-setup.ts'],
    testTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
