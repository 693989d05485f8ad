// The phone app. It is built apart from the window, so that neither loads what only the other needs.
import { resolve } from 'node:path';
import { defineConfig, type Plugin } from 'vite';
import { alias, bundleAlone } from './scripts/bundle-as-text.mts';
import { withoutShiki } from './scripts/without-shiki.mts';

/** Its name must never change, and not every browser takes a module for one. */
function serviceWorker(): Plugin {
  return {
    name: 'service-worker',
    async generateBundle() {
      const { code } = await bundleAlone(resolve('renderer/phone/worker/worker.ts'), 'iife');
      this.emitFile({ type: 'asset', fileName: 'worker.js', source: code });
    },
  };
}

export default defineConfig({
  root: 'renderer/phone',
  logLevel: 'warn',
  resolve: { alias },
  plugins: [withoutShiki(), serviceWorker()],
  build: {
    outDir: resolve('out/phone'),
    emptyOutDir: true,
    target: ['chrome123', 'safari17.5', 'firefox128'],
    chunkSizeWarningLimit: 2000,
    rolldownOptions: {
      // "use client" means something only to a server.
      onLog: (level, log, show) => (log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : show(level, log)),
    },
  },
});
