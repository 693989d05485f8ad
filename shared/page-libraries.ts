// The libraries that come with the app, and the CDN addresses that each stands in for. scripts/page-libraries.mts builds the files.

export interface Library {
  /** The library's name in the app's folder of libraries. */
  file: string;
  /** For a page that was written for a version too old to be like ours. */
  warning?: string;
}

/** What an address asks for, however its CDN spells that. */
interface Request {
  name: string;
  major?: number;
  path: string;
  query: string;
  isModule: boolean;
}

export const CDN_HOST =
  /(?:(?:cdn|fastly)\.jsdelivr\.net|unpkg\.com|cdnjs\.cloudflare\.com|ajax\.googleapis\.com|esm\.sh|esm\.run|cdn\.skypack\.dev|cdn\.tailwindcss\.com|d3js\.org)\b/i;

const ADDRESS = new RegExp(
  `^\\s*(?:https?:)?//(?:www\\.)?(${CDN_HOST.source})(?:/+([^?#\\s]*))?(\\?[^#\\s]*)?(?:#\\S*)?\\s*$`,
  'i',
);
/** cdnjs has `name/version/path`; the others `name@version/path`, or a repository in place of the name. */
const PACKAGE =
  /^(?:ajax\/libs\/([^/]+)\/([^/]+)|(?:npm\/|v\d+\/|gh\/(?=highlightjs\/))?((?:@[^/]+\/|highlightjs\/)?[^/@]+)(?:@([^/]+))?)\/?(.*)$/;
const MODULE = /\+esm|\.mjs$|\besm?\b|\?module/;
const D3_PART =
  /^d3(js|-(array|axis|brush|chord|color|contour|delaunay|dispatch|drag|dsv|ease|fetch|force|format|geo|hierarchy|interpolate|path|polygon|quadtree|random|scale|scale-chromatic|selection|shape|time|time-format|timer|transition|zoom))?$/;

export function libraryPath(file: string): string {
  return `/recto/libraries/${file}`;
}

function requestOf(address: string): Request | undefined {
  const [, host, route = '', query = ''] = ADDRESS.exec(address.toLowerCase()) ?? [];
  if (!host) return undefined;
  const request = (name: string, version = '', path = ''): Request => ({
    name,
    major: Number(/^[v^~]?(\d+)/.exec(version)?.[1]) || undefined,
    path,
    query,
    isModule: /^esm\.|skypack/.test(host) || MODULE.test(path + query),
  });
  if (host === 'cdn.tailwindcss.com') return request('tailwindcss', route);
  if (host === 'd3js.org') return request(route.split('.')[0] ?? '', route.split('.')[1]);
  const [, listedName, listedVersion, name = '', version, path] = PACKAGE.exec(route) ?? [];
  return request(listedName ?? name, listedVersion ?? version, path);
}

function highlighterFile({ path }: Request, ending: string): string | undefined {
  const theme = /styles\/(base16\/)?([\w-]+)(?:\.min)?\.css$/.exec(path);
  if (theme) return `highlight-styles/${theme[1] ?? ''}${theme[2]}.css`;
  const language = /languages\/([\w-]+)/.exec(path);
  if (language) return `highlight-languages/${language[1]}.${ending}`;
  return path.endsWith('.css') ? undefined : `highlight.${ending}`;
}

function katexFile({ path }: Request, ending: string): string | undefined {
  if (path.endsWith('.css')) return 'katex.css';
  if (path.includes('auto-render')) return `katex-auto-render.${ending}`;
  const extension = /contrib\/(mhchem|copy-tex)[\w.]*\.js$/.exec(path);
  if (extension) return `katex-${extension[1]}.js`;
  return /contrib|fonts/.test(path) ? undefined : `katex.${ending}`;
}

function fileFor(request: Request): string | undefined {
  const { name, major = 0, path, query, isModule } = request;
  const ending = isModule ? 'mjs' : 'js';
  if (name === 'katex') return katexFile(request, ending);
  if (/^(highlight\.js|@highlightjs\/cdn-assets|highlightjs\/cdn-release)$/.test(name))
    return highlighterFile(request, ending);
  if (/^(@tailwindcss\/browser|tailwindcss-browser)$/.test(name)) return 'tailwind-4.js';
  if (name === 'tailwindcss')
    return major >= 4 ? 'tailwind-4.js' : query.includes('plugins=') ? 'tailwind-3-plugins.js' : 'tailwind-3.js';
  if (path.endsWith('.css')) return undefined;
  if (name === 'chart.js') return path.includes('helpers') ? undefined : `chart.${ending}`;
  if (name === 'mermaid') return `mermaid.${ending}`;
  return D3_PART.test(name) ? `d3.${ending}` : undefined;
}

/** The first version of each whose pages mostly work unchanged with ours. */
const ALIKE_SINCE = new Map([
  ['chart.js', { since: 3, ours: 'Chart.js 4' }],
  ['d3', { since: 6, ours: 'D3 7' }],
]);

/** The library that is served in place of an address, if one is. */
export function libraryAt(address: string): Library | undefined {
  const request = requestOf(address);
  const file = request && fileFor(request);
  if (!file) return undefined;
  const { since = 0, ours } = ALIKE_SINCE.get(request.name) ?? {};
  if (!request.major || request.major >= since) return { file };
  return {
    file,
    warning: `${ours} is served in place of version ${request.major}, and its API differs. Write for ${ours}.`,
  };
}
