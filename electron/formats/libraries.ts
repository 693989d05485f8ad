// Points a page at our copies of the libraries that it asks a CDN for.
import { CDN_HOST, type Library, libraryAt, libraryPath } from '@shared/page-libraries';
import { applyEdits, type Edit } from './edits';
import { attribute, type Element, elementsOf, parseHtml } from './html-tree';
import { CSS_REFERENCE, loadingAttributes } from './references';
import { importsOf, scriptOf } from './scripts';

type Swap = Edit & { library?: Library };

function edit(span: { startOffset: number; endOffset: number }, text: string, library?: Library): Swap {
  return { start: span.startOffset, end: span.endOffset, text, library };
}

function tagSwaps(element: Element): Swap[] {
  const location = element.sourceCodeLocation;
  const [name = ''] = ['script', 'link'].includes(element.tagName) ? loadingAttributes(element) : [];
  const [library, span] = [libraryAt(attribute(element, name) ?? ''), location?.attrs?.[name]];
  if (!library || !span || !location) return [];
  const path = libraryPath(library.file);
  // Tailwind 2 came as a stylesheet of every class. Its successors are scripts.
  if (/stylesheet/i.test(attribute(element, 'rel') ?? '') && library.file.endsWith('.js'))
    return [edit(location, `<script src="${path}"></script>`, library)];
  // The digest is of the version that the page named.
  const integrity = location.attrs?.integrity;
  return [edit(span, `${name}="${path}"`, library), ...(integrity ? [edit(integrity, '')] : [])];
}

function styleSwaps({ tagName, sourceCodeLocation: location }: Element, html: string): Swap[] {
  if (tagName !== 'style' || !location?.startTag || !location.endTag) return [];
  const offset = location.startTag.endOffset;
  return [...html.slice(offset, location.endTag.startOffset).matchAll(CSS_REFERENCE)].flatMap((match) => {
    const library = libraryAt(match.slice(1).find(Boolean) ?? '');
    if (!library?.file.endsWith('.css')) return [];
    const start = offset + match.index;
    return [{ start, end: start + match[0].length, text: ` url("${libraryPath(library.file)}")`, library }];
  });
}

/** A policy of the page's own would name the CDN, and so refuse our copy. Ours holds with or without it. */
function policySwaps(element: Element): Swap[] {
  const isPolicy = attribute(element, 'http-equiv')?.toLowerCase() === 'content-security-policy';
  return isPolicy && element.sourceCodeLocation?.attrs?.content
    ? [edit(element.sourceCodeLocation.attrs.content, '')]
    : [];
}

/** Changes the addresses in tags and stylesheets. One that the page only shows, or links to, stays as it is. */
export function swapLibraries(html: string): { html: string; used: Library[] } {
  if (!CDN_HOST.test(html)) return { html, used: [] };
  const swaps = elementsOf(parseHtml(html, { withLocations: true }).document).flatMap((element) => [
    ...tagSwaps(element),
    ...styleSwaps(element, html),
    ...policySwaps(element),
  ]);
  return { html: applyEdits(html, swaps), used: swaps.flatMap(({ library }) => library ?? []) };
}

/**
 * Markup to put before the page, for what its scripts need. They are left as written: the first import map to give a
 * name wins, so ours overrides the page's own.
 */
export function librariesForScripts(elements: Element[]): { head: string; used: Library[] } {
  const found = [...importsOf(elements)].flatMap(([name, address]) => {
    const library = libraryAt(address);
    return library ? [{ name, library }] : [];
  });
  const imports = Object.fromEntries(found.map(({ name, library }) => [name, libraryPath(library.file)]));
  const map = `<script type="importmap">${JSON.stringify({ imports }).replaceAll('<', '\\u003c')}</script>`;
  // A frame with no origin is refused the browser's own.
  const database = `<script src="${libraryPath('indexeddb.js')}"></script>`;
  const usesDatabase = elements.some((element) => /\bindexedDB\b/.test(scriptOf(element)));
  return {
    head: (found.length > 0 ? map : '') + (usesDatabase ? database : ''),
    used: found.map(({ library }) => library),
  };
}
