import { LIMITS } from '@shared/limits';
import type { RenderedPage } from '@shared/page-format';
import { escapeHtml } from './escape';
import { attribute, type Element, elementsOf, parseHtml, textOf } from './html-tree';
import { findWarnings } from './warnings';

const TOO_DEEP = `Elements are nested over ${LIMITS.htmlDepth} deep, so the rest is shown as plain text. Look for a tag that is not closed.`;
const RUNNABLE_TYPE = /^(module|(text|application)\/(x-)?(java|ecma)script)?$/i;

function runsScript(element: Element): boolean {
  if (element.tagName === 'script') return RUNNABLE_TYPE.test(attribute(element, 'type')?.trim() ?? '');
  return element.attrs.some(({ name }) => name.startsWith('on'));
}

function factsOf(elements: Element[]): Omit<RenderedPage, 'html'> {
  const heading = ['title', 'h1', 'h2']
    .map((tag) => elements.find(({ tagName, namespaceURI }) => tagName === tag && namespaceURI.endsWith('xhtml')))
    .map((element) => element && textOf(element).trim());
  return {
    title: heading.find(Boolean),
    hasForm: elements.some(({ tagName }) => tagName === 'form'),
    hasScripts: elements.some(runsScript),
    hasDiagram: elements.some((element) => attribute(element, 'class')?.split(/\s+/).includes('mermaid')),
    warnings: findWarnings(elements),
  };
}

export function inspectHtml(html: string): RenderedPage {
  const { document, tooDeep } = parseHtml(html);
  const facts = factsOf(elementsOf(document));
  if (!tooDeep) return { ...facts, html };
  const { offset, openTags } = tooDeep;
  const closing = openTags.toReversed().map((tag) => `</${tag}>`);
  return {
    ...facts,
    html: `${html.slice(0, offset)}${closing.join('')}<pre class="plain">${escapeHtml(html.slice(offset))}</pre>`,
    warnings: [TOO_DEEP, ...facts.warnings],
  };
}
