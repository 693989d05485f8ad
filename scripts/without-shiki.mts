import type { Plugin } from 'vite';

const UNUSED = /^(shiki\/(langs|wasm|themes|engine\/)|@shikijs\/themes)/;
const EMPTY = '\0without-shiki';

/** The diff library can colour code with Shiki, and so names its 14 MB of grammars and themes. We use its other highlighter. */
export function withoutShiki(): Plugin {
  return {
    name: 'without-shiki',
    enforce: 'pre',
    resolveId: (source) => (UNUSED.test(source) ? EMPTY : undefined),
    load: (id) => (id === EMPTY ? 'export default undefined;' : undefined),
  };
}
