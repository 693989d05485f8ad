import { parse } from 'parse5';
import { attribute, type Element, elementsOf, textOf } from './html-tree';
import { findWarnings } from './warnings';

export interface PageFacts {
  title?: string;
  hasForm: boolean;
  /** If we miss one, it does not run: a page without scripts is served with a policy that admits only ours. */
  hasScripts: boolean;
  hasDiagram: boolean;
  warnings: string[];
}

const RUNNABLE_TYPE = /^(module|(text|application)\/(x-)?(java|ecma)script)?$/i;

function runsScript(element: Element): boolean {
  if (element.tagName === 'script') return RUNNABLE_TYPE.test(attribute(element, 'type')?.trim() ?? '');
  return element.attrs.some(({ name }) => name.startsWith('on'));
}

export function inspectHtml(html: string): PageFacts {
  const elements = [...elementsOf(parse(html))];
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
