// Marks in a revision what has changed since an earlier one. `renderer/frame/changes.ts` draws and walks the marks.
import { html, serialize, type DefaultTreeAdapterTypes as Tree, defaultTreeAdapter as tree } from 'parse5';
import {
  alignBlocks,
  type Block,
  compare,
  comparingDeadline,
  type Pair,
  type Stretch,
  type Token,
  textIn,
} from './changes-blocks';
import { type Element, parseHtml } from './html-tree';

/** On a mark: "first" where a change begins. */
const MARK = 'data-recto-mark';
/** On a block: "changed" or "gone". */
const BLOCK = 'data-recto-block';

function element(
  tagName: string,
  attributes: Record<string, string>,
  ...content: (Tree.ChildNode | string)[]
): Element {
  const attrs = Object.entries(attributes).map(([name, value]) => ({ name, value }));
  const made = tree.createElement(tagName, html.NS.HTML, attrs);
  for (const each of content) {
    if (typeof each === 'string') tree.insertText(made, each);
    else tree.appendChild(made, each);
  }
  return made;
}

/** A row's cells follow each other with no space between. */
function removedText(tokens: Token[]): string {
  const cellOf = (token: Token | undefined): unknown => token?.node.parentNode;
  const isInCell = ({ node }: Token): boolean => /^t[dh]$/.test(node.parentNode?.nodeName ?? '');
  return tokens
    .map((token, at) => (at > 0 && isInCell(token) && cellOf(token) !== cellOf(tokens[at - 1]) ? ' ' : '') + token.text)
    .join('');
}

/** A space or comma that two changes happen to share would chop a rewritten phrase into single words. */
function joinOverSpaces(stretches: Stretch<Token>[]): Stretch<Token>[] {
  const joined: Stretch<Token>[] = [];
  for (const [at, stretch] of stretches.entries()) {
    const last = joined.at(-1);
    const isBridge = stretch.isSame && at < stretches.length - 1 && /^[ ,.;:]+$/.test(textIn(stretch.after));
    if (last && !last.isSame && (isBridge || !stretch.isSame)) {
      last.before = last.before.concat(stretch.before);
      last.after = last.after.concat(stretch.after);
    } else joined.push({ ...stretch });
  }
  return joined.flatMap(({ isSame, before, after }) => {
    let kept = 0;
    while (!isSame && kept < before.length && before.at(-1 - kept)?.key === after.at(-1 - kept)?.key) kept++;
    if (kept === 0) return { isSame, before, after };
    return [
      { isSame, before: before.slice(0, -kept), after: after.slice(0, -kept) },
      { isSame: true, before: before.slice(-kept), after: after.slice(-kept) },
    ];
  });
}

class Marker {
  changes = 0;
  private isInChange = false;
  private readonly deadline = comparingDeadline();
  /** What replaces each node that has a mark in or beside it. */
  private readonly pieces = new Map<Token['node'], (Element | string)[]>();

  mark(pairs: Pair[]): void {
    let previous: Block | undefined;
    for (const [at, { before, after }] of pairs.entries()) {
      // Blocks that came or went together are one change. An edited block is one by itself.
      const isInBoth = Boolean(before && after);
      if (isInBoth) this.isInChange = false;
      if (after && before?.key !== after.key) this.markWords(before?.tokens ?? [], after);
      if (before && !after)
        this.showGone(before, previous, pairs.find((pair, index) => index > at && pair.after)?.after);
      if (isInBoth) this.isInChange = false;
      previous = after ?? previous;
    }
    for (const [node, pieces] of this.pieces) this.replace(node, pieces);
  }

  private newMark(tagName: 'ins' | 'del', text = ''): Element {
    const isFirst = !this.isInChange;
    this.isInChange = true;
    if (isFirst) this.changes++;
    return element(tagName, { [MARK]: isFirst ? 'first' : '' }, ...(text ? [text] : []));
  }

  private put(node: Token['node'], piece: Element | string): void {
    if (!this.pieces.has(node)) this.pieces.set(node, []);
    this.pieces.get(node)?.push(piece);
  }

  private markWords(earlier: Token[], { element: block, tokens }: Block): void {
    if (block.tagName !== 'body') block.attrs.push({ name: BLOCK, value: 'changed' });
    // Between a row's cells there is no room for a mark.
    const takesMarks = ({ node }: Token): boolean => node.parentNode?.nodeName !== 'tr';
    let last: Token | undefined;
    for (const { isSame, before, after } of joinOverSpaces(
      compare(earlier.filter(takesMarks), tokens.filter(takesMarks), this.deadline),
    )) {
      const removed = isSame ? '' : removedText(before);
      const beside = after[0] ?? last ?? tokens.find(takesMarks);
      if (removed.trim() && beside) this.put(beside.node, this.newMark('del', removed));
      for (const [node, own] of Map.groupBy(after, (token) => token.node)) {
        if ('value' in node) this.put(node, isSame ? textIn(own) : this.newMark('ins', textIn(own)));
        else this.put(node, isSame ? node : this.newMark('ins'));
      }
      last = after.at(-1) ?? last;
    }
  }

  /** An empty mark wraps the node itself. */
  private replace(node: Token['node'], pieces: (Element | string)[]): void {
    const parent = node.parentNode;
    if (!parent) return;
    const nodes = pieces.map((piece) => (typeof piece === 'string' ? tree.createTextNode(piece) : piece));
    parent.childNodes = parent.childNodes.flatMap((child) => (child === node ? nodes : child));
    for (const each of nodes) {
      each.parentNode = parent;
      if (each !== node && 'tagName' in each && each.childNodes.length === 0) tree.appendChild(each, node);
    }
  }

  /** As text alone: a field or button that has gone must not be there to fill in or press. */
  private showGone(gone: Block, previous: Block | undefined, next: Block | undefined): void {
    const isAlike = (block: Block | undefined): boolean => block?.element.tagName === gone.element.tagName;
    const goesAfter = previous && (!next || (isAlike(previous) && !isAlike(next)));
    const neighbour = goesAfter ? previous : next;
    if (!neighbour) return;
    const mark = this.newMark('del', removedText(gone.tokens).trim() || '(an image)');
    const isBare = neighbour.element.tagName === 'body';
    const anchor = isBare ? (neighbour.tokens.at(goesAfter ? -1 : 0)?.node ?? neighbour.element) : neighbour.element;
    const shown = neighbour.element.tagName === 'tr' ? element('tr', {}, element('td', { colspan: '99' }, mark)) : mark;
    shown.attrs.push({ name: BLOCK, value: 'gone' });
    const parent = anchor.parentNode;
    if (!parent) return;
    let at = parent.childNodes.indexOf(anchor) + (goesAfter ? 1 : 0);
    const isGone = (node: Tree.ChildNode | undefined): boolean =>
      Boolean(node && 'attrs' in node && node.attrs.some(({ name, value }) => name === BLOCK && value === 'gone'));
    while (goesAfter && isGone(parent.childNodes[at])) at++;
    parent.childNodes.splice(at, 0, shown);
    shown.parentNode = parent;
  }
}

/** Takes and gives a rendered page's HTML. */
export function markChanges(earlier: string, later: string): { html: string; changes: number } {
  const [before, after] = [parseHtml(earlier), parseHtml(later)];
  const marker = new Marker();
  if (!before.tooDeep && !after.tooDeep) marker.mark(alignBlocks(before.document, after.document));
  return { html: marker.changes > 0 ? serialize(after.document) : later, changes: marker.changes };
}
