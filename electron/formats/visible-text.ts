import type { DefaultTreeAdapterTypes as Tree } from 'parse5';
import { parseHtml } from './html-tree';

const INLINE = /^(a|b|i|u|em|strong|span|code|mark|small|sub|sup)$/;

/** The words that a reader of this HTML sees. */
export function visibleText(html: string): string {
  const { document, tooDeep } = parseHtml(html);
  let text = '';
  const stack: (Tree.Node | string)[] = [document];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (typeof node === 'string') text += node;
    else if ('value' in node) text += node.value;
    else if ('childNodes' in node && node.nodeName !== 'script' && node.nodeName !== 'style') {
      const gap = INLINE.test(node.nodeName) ? '' : '\n';
      for (const next of [gap, ...node.childNodes.toReversed(), gap]) stack.push(next);
    }
  }
  if (tooDeep) text += html.slice(tooDeep.offset);
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join('\n');
}
