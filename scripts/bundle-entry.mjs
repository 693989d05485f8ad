import { join } from 'node:path';
import { root } from './setup/run.mjs';

/**
 * Bundles one TypeScript file under e2e/, such as "bench/bench", so that plain Node or a window can run it.
 * @param {string} entry
 * @param {string} outDir
 * @param {{isForWindow?: boolean}} [options]
 * @returns {Promise<void>}
 */
export async function bundleEntry(entry, outDir, { isForWindow = false } = {}) {
  // Not at the top, since the caller may only just have installed it.
  const { build } = await import('vite');
  await build({
    configFile: false,
    logLevel: 'warn',
    resolve: { alias: { '@shared': join(root, 'shared') } },
    ssr: { noExternal: isForWindow || undefined },
    build: {
      ssr: join(root, 'e2e', `${entry}.ts`),
      outDir,
      emptyOutDir: false,
      rolldownOptions: { output: { format: isForWindow ? 'iife' : 'cjs', entryFileNames: '[name].js' } },
    },
  });
}
