import { LIMITS } from '@shared/limits';
import type { RenderedPage } from '@shared/page-format';
import { escapeHtml } from './escape';
import { attribute, type Element, elementsOf, type ParsedHtml, parseHtml, textOf } from './html-tree';
import { librariesForScripts, swapLibraries } from './libraries';
import { loadingAttributes } from './references';
import { fewWarnings, findWarnings } from './warnings';

const TOO_DEEP = `Elements are nested over ${LIMITS.htmlDepth} deep, so the rest is shown as plain text. Look for a tag that is not closed.`;
const RUNNABLE_TYPE = /^(module|(text|application)\/(x-)?(java|ecma)script)?$/i;

function runsScript(element: Element): boolean {
  if (element.tagName === 'script') return RUNNABLE_TYPE.test(attribute(element, 'type')?.trim() ?? '');
  return element.attrs.some(({ name }) => name.startsWith('on'));
}

/** What makes a page a whole document, after any comments. */
const DOCUMENT_START =
  /^(?:\s|<\?xml[^>]*>|<!--(?:(?!-->)[\s\S]){0,10000}-->){0,1000}<(?:!doctype|html|head|body)[\s>]/i;

function bringsStyles(element: Element): boolean {
  const { tagName, attrs } = element;
  return (
    tagName === 'style' ||
    (tagName === 'link' && loadingAttributes(element).length > 0) ||
    attrs.some(({ name }) => name === 'style' || name === 'bgcolor')
  );
}

function titleOf(elements: Element[]): string | undefined {
  return ['title', 'h1', 'h2']
    .map((tag) => elements.find(({ tagName, namespaceURI }) => tagName === tag && namespaceURI.endsWith('xhtml')))
    .map((element) => element && textOf(element).trim())
    .find(Boolean);
}

function cutAtDepth(html: string, { offset, openTags }: NonNullable<ParsedHtml['tooDeep']>): string {
  const closing = openTags.toReversed().map((tag) => `</${tag}>`);
  return `${html.slice(0, offset)}${closing.join('')}<pre class="plain">${escapeHtml(html.slice(offset))}</pre>`;
}

/** `warnings` are those that were found in making the HTML. */
export function inspectHtml(source: string, { mayHaveOwnLook = false, warnings = [] as string[] } = {}): RenderedPage {
  const { html, used: loaded } = swapLibraries(source);
  const { document, tooDeep } = parseHtml(html);
  const elements = elementsOf(document);
  const { head, used: imported } = librariesForScripts(elements);
  const libraries = [...loaded, ...imported];
  const uses = (name: string): boolean => libraries.some(({ file }) => file.startsWith(name));
  // Tailwind's classes assume a bare white page, even in a fragment.
  const hasOwnLook =
    mayHaveOwnLook && (uses('tailwind') || (DOCUMENT_START.test(source) && elements.some(bringsStyles)));
  const hasMermaidBlock = elements.some((element) => attribute(element, 'class')?.split(/\s+/).includes('mermaid'));
  return {
    html: head + (tooDeep ? cutAtDepth(html, tooDeep) : html),
    title: titleOf(elements),
    hasForm: elements.some(({ tagName }) => tagName === 'form'),
    hasScripts: elements.some(runsScript),
    hasDiagram: hasMermaidBlock && !(hasOwnLook && uses('mermaid')),
    hasOwnLook,
    warnings: fewWarnings([
      ...(tooDeep ? [TOO_DEEP] : []),
      ...warnings,
      ...libraries.flatMap(({ warning }) => warning ?? []),
      ...findWarnings(elements),
    ]),
  };
}
