import { readFileSync } from 'node:fs';
import { defineConfig } from 'electron-vite';
import { alias, bundleAsText } from './scripts/bundle-as-text.mts';
import { pageLibraries } from './scripts/page-libraries.mts';
import { withoutShiki } from './scripts/without-shiki.mts';

/** Compiling is much of each process's start-up, and `webpane` starts for every page. */
const KEEP_COMPILED_CODE = `if (process.env.RECTO_HOME && require('node:fs').existsSync(process.env.RECTO_HOME)) require('node:module').enableCompileCache(process.env.RECTO_HOME + '/electron/compiled');`;

export default defineConfig({
  main: {
    resolve: { alias: { ...alias, 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
    plugins: [bundleAsText(), pageLibraries()],
    define: { __APP_VERSION__: JSON.stringify(JSON.parse(readFileSync('package.json', 'utf8')).version) },
    build: {
      target: 'node24',
      rolldownOptions: {
        input: {
          main: 'electron/main/boot.ts',
          'preview-proxy': 'electron/main/preview/proxy-process.ts',
          core: 'electron/core/core.ts',
          fleet: 'electron/remote/fleet.ts',
          phones: 'electron/phone/phones.ts',
          host: 'electron/pty-host/host.ts',
          recto: 'electron/cli/recto.ts',
          webpane: 'electron/cli/webpane.ts',
          'tool-server': 'electron/cli/tool-server.ts',
          bridge: 'electron/cli/bridge.ts',
          askpass: 'electron/cli/askpass.ts',
          hook: 'electron/agents/claude/hook.ts',
          'render-worker': 'electron/core/pages/render-worker.ts',
          history: 'electron/core/recall/worker.ts',
          origins: 'electron/core/origins/worker.ts',
          runner: 'electron/core/results/runner.ts',
          check: 'electron/core/checks/check-process.ts',
        },
        // Chunks sit beside the entries, so that __dirname is the same folder in all of them.
        output: {
          format: 'cjs',
          // Apart, or the PTY host would load these tables along with a helper that it shares with their users.
          codeSplitting: { groups: [{ name: 'encodings', test: /@exodus|encoding-sniffer|text-encoding\.ts/ }] },
          chunkFileNames: 'chunk-[name]-[hash].js',
          banner: ({ name }) =>
            ['host', 'webpane', 'tool-server', 'history', 'bridge', 'check'].includes(name) ? KEEP_COMPILED_CODE : '',
        },
      },
    },
  },
  preload: {
    resolve: { alias },
    build: {
      target: 'node24',
      rolldownOptions: { input: { preload: 'electron/preload/preload.ts' }, output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'renderer',
    resolve: { alias },
    plugins: [withoutShiki()],
    build: {
      target: 'chrome146',
      minify: true,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: {
        input: 'renderer/index.html',
        // "use client" means something only to a server.
        onLog: (level, log, show) => (log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : show(level, log)),
      },
    },
  },
});
