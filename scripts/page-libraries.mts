import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Plugin } from 'vite';
import { bundleAlone } from './bundle-as-text.mts';

const HIGHLIGHT = '@highlightjs/cdn-assets';

/** The files that their makers put on a CDN, by our names for them. shared/page-libraries.ts says which address gets which. */
const COPIED = {
  'tailwind-3.js': 'tailwindcss-cdn/tailwindcss.js',
  'tailwind-3-plugins.js': 'tailwindcss-cdn/tailwindcss-with-all-plugins.js',
  'tailwind-4.js': '@tailwindcss/browser/dist/index.global.js',
  'chart.js': 'chart.js/dist/chart.umd.min.js',
  'd3.js': 'd3/dist/d3.min.js',
  'mermaid.js': 'mermaid/dist/mermaid.min.js',
  'katex.js': 'katex/dist/katex.min.js',
  'katex-auto-render.js': 'katex/dist/contrib/auto-render.min.js',
  'katex-copy-tex.js': 'katex/dist/contrib/copy-tex.min.js',
  'katex-mhchem.js': 'katex/dist/contrib/mhchem.min.js',
  'highlight.js': `${HIGHLIGHT}/highlight.min.js`,
  'highlight.mjs': `${HIGHLIGHT}/es/highlight.min.js`,
};

/** These import other files. Each is made into one, so that a saved page can hold it. */
const BUNDLED = {
  'chart.mjs': 'chart.js/auto/auto.js',
  'd3.mjs': 'd3/dist/d3.mjs',
  'katex.mjs': 'katex/dist/katex.mjs',
  'katex-auto-render.mjs': 'katex/dist/contrib/auto-render.mjs',
  'indexeddb.js': 'fake-indexeddb/auto/index.mjs',
};

const installed = (path: string): string => resolve('node_modules', path);
const read = (path: string): string => readFileSync(installed(path), 'utf8');

/** The minified files in one of highlight.js's folders. */
function highlightFiles(from: string, to: string, ending: string): [string, string][] {
  return readdirSync(installed(`${HIGHLIGHT}/${from}`))
    .filter((name) => name.includes('.min.'))
    .map((name) => [`${to}/${name.split('.min.')[0]}.${ending}`, read(`${HIGHLIGHT}/${from}/${name}`)]);
}

/** With its fonts inside it, in the one format that is needed. */
function katexStyles(): string {
  return read('katex/dist/katex.min.css').replace(/src:url\((fonts\/[\w-]+\.woff2)\)[^;}]*/g, (_, font: string) => {
    return `src:url(data:font/woff2;base64,${readFileSync(installed(`katex/dist/${font}`), 'base64')})`;
  });
}

/** Puts the libraries that pages may load in `libraries/`, beside the main process's script. */
export function pageLibraries(): Plugin {
  return {
    name: 'page-libraries',
    async generateBundle() {
      const files: [name: string, source: string][] = [
        ...Object.entries(COPIED).map(([name, path]): [string, string] => [name, read(path)]),
        ...highlightFiles('styles', 'highlight-styles', 'css'),
        ...highlightFiles('styles/base16', 'highlight-styles/base16', 'css'),
        ...highlightFiles('languages', 'highlight-languages', 'js'),
        ...highlightFiles('es/languages', 'highlight-languages', 'mjs'),
        ['katex.css', katexStyles()],
        ['mermaid.mjs', `${read(COPIED['mermaid.js'])}\nexport default globalThis.mermaid;`],
      ];
      for (const [name, path] of Object.entries(BUNDLED))
        files.push([name, (await bundleAlone(installed(path), name.endsWith('.mjs') ? 'es' : 'iife')).code]);
      for (const [name, source] of files) this.emitFile({ type: 'asset', fileName: `libraries/${name}`, source });
    },
  };
}
