import type { RenderedPage } from '@shared/page-format';
import pageStyles from '../../resources/page.css?raw';
import codeStyles from '../../resources/page-code.css?raw';
import proseStyles from '../../resources/page-prose.css?raw';

/** The stylesheet that gives a page the pane's look, unless it has its own. */
export function lookOf({ hasOwnLook }: RenderedPage): string {
  return hasOwnLook ? '' : pageStyles + codeStyles + proseStyles;
}

/** For where nothing of ours can be loaded. Without KaTeX's stylesheet, a formula is left to its MathML. */
export function stillLookOf(page: RenderedPage): string {
  return `${lookOf(page)}.katex-html { display: none }`;
}
