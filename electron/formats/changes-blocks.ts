// A page as a list of blocks of text, and which blocks of two revisions are the same one.
import { diffArrays } from 'diff';
import { serializeOuter, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import { attribute, type Element, textOf } from './html-tree';

/** A table's row is one block, so its cells count as part of a line. */
const IN_A_LINE = new Set(
  'a abbr b bdi bdo br cite code data del dfn em font i ins kbd mark q s samp small span strong sub sup td th time u var'.split(
    ' ',
  ),
);
const UNSEEN = new Set(['head', 'script', 'style', 'template', 'noscript', 'datalist']);
/** A mark inside one of these would break it, or change what a form sends. */
const WHOLE_TAGS = new Set(['svg', 'math', 'img', 'video', 'audio', 'button', 'select', 'textarea']);
const WHOLE_CLASSES = /(^|\s)(mermaid|diff|katex|katex-display)(\s|$)/;
const WORDS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+|\s+|./gsu;
/** Past this, what is left counts as all new. */
const COMPARING_MS = 1000;
/** A block that shares fewer of its words with another is not a new version of it. */
const LEAST_SHARED = 0.3;
const BLOCKS_LOOKED_AHEAD = 12;

/** A word, a space or a sign; or an element that is compared as a whole. */
export interface Token {
  text: string;
  key: string;
  node: Tree.TextNode | Element;
}

/** A run of text that stands on lines of its own. */
export interface Block {
  element: Element;
  tokens: Token[];
  key: string;
}

/** One of the two is absent for a block that is new, or gone. */
export interface Pair {
  before?: Block;
  after?: Block;
}

export function textIn(tokens: Token[]): string {
  return tokens.map(({ text }) => text).join('');
}

function tokensOf(node: Tree.TextNode, isExact: boolean): Token[] {
  return (node.value.match(WORDS) ?? []).map((text) => ({ text, key: isExact || text.trim() ? text : ' ', node }));
}

function blocksOf(document: Tree.Document): Block[] {
  const runs: Omit<Block, 'key'>[] = [];
  const add = (element: Element, tokens: Token[]): void => {
    if (runs.at(-1)?.element !== element) runs.push({ element, tokens: [] });
    for (const token of tokens) runs.at(-1)?.tokens.push(token);
  };
  const visit = (node: Tree.ChildNode, block: Element): void => {
    if ('value' in node) add(block, tokensOf(node, block.tagName === 'pre'));
    if (!('tagName' in node) || UNSEEN.has(node.tagName)) return;
    if (WHOLE_TAGS.has(node.tagName) || WHOLE_CLASSES.test(attribute(node, 'class') ?? '')) {
      const isBlock = node.tagName === 'div' || node.tagName === 'pre';
      add(isBlock ? node : block, [{ text: attribute(node, 'alt') ?? textOf(node), key: serializeOuter(node), node }]);
    } else for (const child of node.childNodes) visit(child, IN_A_LINE.has(node.tagName) ? block : node);
  };
  for (const root of document.childNodes) if ('tagName' in root) visit(root, root);
  return runs
    .map((run) => ({
      ...run,
      key: run.tokens
        .map(({ key }) => key)
        .join('')
        .trim(),
    }))
    .filter(({ key }) => key);
}

function sharedPart(a: Block, b: Block): number {
  const [first, second] = [a, b].map(
    ({ tokens }) => new Set(tokens.map(({ key }) => key.toLowerCase()).filter((key) => /[\p{L}\p{N}]/u.test(key))),
  ) as [Set<string>, Set<string>];
  return (2 * [...first].filter((word) => second.has(word)).length) / (first.size + second.size || 1);
}

/** Among blocks that went and came at one spot, pairs those that are versions of each other, keeping their order. */
function pairUp(gone: Block[], come: Block[]): Pair[] {
  const [onlyGone, onlyCome] = [gone, come].map((blocks) => (blocks.length === 1 ? blocks[0] : undefined));
  if (onlyGone && onlyGone.element.tagName === onlyCome?.element.tagName)
    return [{ before: onlyGone, after: onlyCome }];
  const pairs: Pair[] = [];
  let next = 0;
  for (const before of gone) {
    const shares = come.slice(next, next + BLOCKS_LOOKED_AHEAD).map((after) => sharedPart(before, after));
    const best = Math.max(...shares);
    const skipped = best >= LEAST_SHARED ? shares.indexOf(best) : 0;
    for (const after of come.slice(next, next + skipped)) pairs.push({ after });
    next += skipped;
    pairs.push({ before, after: best >= LEAST_SHARED ? come[next++] : undefined });
  }
  return [...pairs, ...come.slice(next).map((after) => ({ after }))];
}

/** One stretch that is the same on both sides, or one that differs. */
export interface Stretch<T> {
  isSame: boolean;
  before: T[];
  after: T[];
}

export function compare<T extends { key: string }>(before: T[], after: T[], deadline: number): Stretch<T>[] {
  const keysOf = (items: T[]): string[] => items.map(({ key }) => key);
  const parts = diffArrays(keysOf(before), keysOf(after), { timeout: Math.max(1, deadline - Date.now()) });
  if (!parts) return [{ isSame: false, before, after }];
  const stretches: Stretch<T>[] = [];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    const isSame = !added && !removed;
    const last = stretches.at(-1);
    const stretch = last && !last.isSame && !isSame ? last : { isSame, before: [], after: [] };
    if (stretch !== last) stretches.push(stretch);
    if (!added) stretch.before = stretch.before.concat(before.slice(from, from + count));
    if (!removed) stretch.after = stretch.after.concat(after.slice(to, to + count));
    from += added ? 0 : count;
    to += removed ? 0 : count;
  }
  return stretches;
}

export function comparingDeadline(): number {
  return Date.now() + COMPARING_MS;
}

/** Every block of both revisions, in the order of reading. */
export function alignBlocks(earlier: Tree.Document, later: Tree.Document): Pair[] {
  return compare(blocksOf(earlier), blocksOf(later), comparingDeadline()).flatMap(({ isSame, before, after }) =>
    isSame ? before.map((block, at) => ({ before: block, after: after[at] })) : pairUp(before, after),
  );
}
