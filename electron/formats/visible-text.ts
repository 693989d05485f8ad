import { parse, type DefaultTreeAdapterTypes as Tree } from 'parse5';

const INLINE = /^(a|b|i|u|em|strong|span|code|mark|small|sub|sup)$/;

/** The words that a reader of this HTML sees. */
export function visibleText(html: string): string {
  let text = '';
  const stack: (Tree.Node | string)[] = [parse(html)];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (typeof node === 'string') text += node;
    else if ('value' in node) text += node.value;
    else if ('childNodes' in node && node.nodeName !== 'script' && node.nodeName !== 'style') {
      const gap = INLINE.test(node.nodeName) ? '' : '\n';
      for (const next of [gap, ...node.childNodes.toReversed(), gap]) stack.push(next);
    }
  }
  return text.replace(/\s*\n\s*/g, '\n').trim();
}
