import { resolve } from 'node:path';
import { build, type Plugin, type Rolldown } from 'vite';

export const alias = { '@shared': resolve('shared') };

/** A file and all that it imports, as one script. */
export async function bundleAlone(entry: string, format: 'iife' | 'es'): Promise<Rolldown.OutputChunk> {
  const [result] = (await build({
    configFile: false,
    logLevel: 'warn',
    resolve: { alias },
    build: {
      write: false,
      lib: { entry, name: 'recto', formats: [format] },
      rolldownOptions: { external: /^node:/ },
    },
  })) as [Rolldown.RolldownOutput];
  return result.output[0];
}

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
      const { code, moduleIds } = await bundleAlone(entry, format as 'iife' | 'es');
      for (const source of moduleIds) this.addWatchFile(source);
      return { code: `export default ${JSON.stringify(code)}`, moduleType: 'js' };
    },
  };
}
