import type { Followed, PageAnchor } from '@shared/page';
import { alignBlocks, type Block, type Pair, textIn } from './changes-blocks';
import { attribute, type Element, parseHtml } from './html-tree';

const QUOTE_CHARACTERS = 300;
const PLAIN_ID = /^[a-z][\w-]*$/i;

function squashed(text: string): string {
  return text.replace(/\s+/g, '');
}

/** In the form that the frame gives a comment's selector. */
function selectorOf(element: Element): string {
  const parent = element.parentNode;
  if (!parent || !('tagName' in parent) || element.tagName === 'body') return 'body';
  const id = attribute(element, 'id') ?? '';
  if (PLAIN_ID.test(id)) return `#${id}`;
  const alike = parent.childNodes.filter(({ nodeName }) => nodeName === element.nodeName);
  const nth = alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : '';
  return `${selectorOf(parent)} > ${PLAIN_ID.test(element.tagName) ? element.tagName : '*'}${nth}`;
}

function anchorOf({ element, tokens }: Block): PageAnchor {
  return { selector: selectorOf(element), quote: textIn(tokens).trim().slice(0, QUOTE_CHARACTERS) };
}

/** The blocks of one revision as one text, in which a quote may run over several. */
class Reading {
  private text = '';
  private readonly ends: { pair: Pair; end: number }[] = [];

  constructor(pairs: Pair[]) {
    for (const pair of pairs) {
      this.text += squashed(textIn(pair.before?.tokens ?? []));
      this.ends.push({ pair, end: this.text.length });
    }
  }

  /** If several passages have these words, gives the one that the selector names. */
  pairsQuoted(quote: string, selector: string): Pair[] | undefined {
    let first: Pair[] | undefined;
    for (let at = quote ? this.text.indexOf(quote) : -1; at >= 0; at = this.text.indexOf(quote, at + 1)) {
      const [from, to] = [at, at + quote.length - 1].map((offset) => this.ends.findIndex(({ end }) => end > offset));
      const pairs = this.ends.slice(from, (to ?? 0) + 1).map(({ pair }) => pair);
      const own = pairs[0]?.before && selectorOf(pairs[0].before.element);
      if (own && `${selector} `.startsWith(`${own} `)) return pairs;
      first ??= pairs;
    }
    return first;
  }
}

/** Finds in a later revision's HTML the passages that comments on an earlier one point at. */
export function followComments(earlier: string, later: string, comments: PageAnchor[]): (Followed | null)[] {
  const all = alignBlocks(parseHtml(earlier).document, parseHtml(later).document);
  const reading = new Reading(all);
  return comments.map((comment) => {
    // A diff is compared as a whole, so the frame looks for its lines.
    if (comment.line) return null;
    const quote = squashed(comment.quote.replace(/…$/, ''));
    const pairs = reading.pairsQuoted(quote, comment.selector);
    if (!pairs?.[0]) return null;
    const now = pairs.flatMap(({ after }) => after ?? []);
    if (!now[0]) {
      const above = all.slice(0, all.indexOf(pairs[0])).findLast(({ after }) => after)?.after;
      return { fate: 'gone', anchor: above && anchorOf(above) };
    }
    // A comment on a whole block is about all of it, and one on some words about those alone.
    const quoted = squashed(textIn(pairs.flatMap(({ before }) => before?.tokens ?? [])));
    const isIntact =
      comment.point || comment.quote.endsWith('…') || quoted === quote
        ? pairs.every(({ before, after }) => before?.key === after?.key)
        : squashed(textIn(now.flatMap(({ tokens }) => tokens))).includes(quote);
    if (!isIntact) return { fate: 'changed', anchor: anchorOf(now[0]) };
    return {
      fate: 'unchanged',
      anchor: comment.point ? comment : { ...comment, selector: selectorOf(now[0].element) },
    };
  });
}
