import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { build, type Plugin, type Rolldown } from 'vite';

const alias = { '@shared': resolve('shared') };

/**
 * `import text from './file?bundle=iife'` (or `es`) gives that file, bundled alone, as a string.
 * It is for code that runs somewhere else: inside a page, or inside an agent.
 */
function bundleAsText(): Plugin {
  return {
    name: 'bundle-as-text',
    enforce: 'pre',
    async load(id) {
      const [, entry, format] = /^(.*)\?bundle=(iife|es)$/.exec(id) ?? [];
      if (!entry) return;
      const [result] = (await build({
        configFile: false,
        logLevel: 'warn',
        resolve: { alias },
        build: {
          write: false,
          lib: { entry, name: 'recto', formats: [format as 'iife' | 'es'] },
          rolldownOptions: { external: /^node:/ },
        },
      })) as Rolldown.RolldownOutput[];
      for (const source of result?.output[0].moduleIds ?? []) this.addWatchFile(source);
      return { code: `export default ${JSON.stringify(result?.output[0].code)}`, moduleType: 'js' };
    },
  };
}

export default defineConfig({
  main: {
    resolve: { alias: { ...alias, 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
    plugins: [bundleAsText()],
    define: { __APP_VERSION__: JSON.stringify(JSON.parse(readFileSync('package.json', 'utf8')).version) },
    build: {
      target: 'node24',
      rolldownOptions: {
        input: {
          main: 'electron/main/main.ts',
          host: 'electron/host/host.ts',
          recto: 'electron/cli/recto.ts',
          webpane: 'electron/cli/webpane.ts',
          hook: 'electron/agents/claude/hook.ts',
          'render-worker': 'electron/pages/render/worker.ts',
        },
        // Chunks sit beside the entries, so that __dirname is the same folder in all of them.
        output: { format: 'cjs', chunkFileNames: 'chunk-[name]-[hash].js' },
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
    plugins: [react()],
    build: {
      target: 'chrome146',
      minify: true,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
