import { resolve } from 'node:path';
import { build, type Plugin, type Rolldown } from 'vite';

export const alias = { '@shared': resolve('shared') };

/**
 * `import text from './file?bundle=iife'` (or `es`) gives that file, bundled alone, as a string.
 * It is for code that runs somewhere else: inside a page, or inside an agent.
 */
export function bundleAsText(): Plugin {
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
