// Tells the HTML that a Markdown page means from the tags, types and placeholders that its prose only names.
import { htmlTagNames } from 'html-tag-names';
import type { MarkdownIt, StateBlock, StateCore, Token } from 'markdown-it';
import { lineStart, lineText, narrowRule } from './markdown-rules';

const names = (list: string): Set<string> => new Set(list.split(' '));

const ELEMENTS = new Set(htmlTagNames);
const VOID = names('area base br col embed hr img input link meta source track wbr');
const MEANT_WHEN_BARE = names('br hr wbr');
const END_IS_OPTIONAL = names('p li dt dd tr td th thead tbody tfoot caption colgroup option optgroup rt rp');
/** Tags that show nothing. In the middle of a sentence they are being talked about, and not used. */
const UNSEEN = names('title script style template noscript noembed noframes iframe meta link base html head body');
/** Left open, these hide the rest of the page or take it as their own text. */
const SWALLOWING = names(
  'title script style template noscript noembed noframes iframe textarea xmp plaintext select datalist dialog object canvas video audio svg math meter progress',
);
/** The elements inside these have names of their own. */
const FOREIGN = names('svg math');

/** In a block of HTML: a part that holds no tags, or a tag's start. */
const BLOCK_PART = /<!--[\s\S]*?(?:-->|$)|<(script|style)[\s>][\s\S]*?(?=<\/\1|$)|<\/?[a-z][^\s/<>]*/gi;
const TAG = /^<(\/?)([a-z][^\s/<>]*)(\s*\/?>)?/i;

interface Tag {
  name: string;
  isEnd: boolean;
  isBare: boolean;
  /** The tag is among Markdown's own text, and not in a block of HTML. */
  isInline: boolean;
  followsWords: boolean;
  block: Token;
  partner?: Tag;
  showAsText(): void;
}

function tagFrom(markup: string): Pick<Tag, 'name' | 'isEnd' | 'isBare'> {
  const [, slash, name = '', end] = TAG.exec(markup) ?? [];
  return { name: name.toLowerCase(), isEnd: Boolean(slash), isBare: Boolean(end) };
}

function inlineTags(block: Token): Tag[] {
  let followsWords = false;
  return (block.children ?? []).flatMap((token) => {
    if (token.type !== 'html_inline') {
      followsWords ||= token.content.trim() !== '';
      return [];
    }
    if (token.content.startsWith('<!--')) return [];
    const showAsText = (): void => void Object.assign(token, { type: 'text' });
    const tag = { ...tagFrom(token.content), isInline: true, followsWords, block, showAsText };
    // A tag that is meant ends the sentence that a script after it would be part of.
    if (tag.isEnd || !tag.isBare) followsWords &&= UNSEEN.has(tag.name);
    return [tag];
  });
}

/** `escaped` gets the offset of each `<` that is text. In an attribute's value `&lt;` means the same, so one there does no harm. */
function blockTags(block: Token, escaped: Set<number>): Tag[] {
  return [...block.content.matchAll(BLOCK_PART)]
    .filter(([part]) => !part.startsWith('<!--'))
    .map(({ index }) => ({
      ...tagFrom(block.content.slice(index, index + 100)),
      isInline: false,
      followsWords: false,
      block,
      showAsText: () => void escaped.add(index),
    }));
}

/** Gives each end tag the nearest start tag that it may close. One that a sentence names ends with its paragraph. */
function pair(tags: Tag[]): void {
  const open = new Map<string, Tag[]>();
  for (const tag of tags) {
    const starts = open.get(tag.name) ?? [];
    open.set(tag.name, starts);
    if (!tag.isEnd) {
      starts.push(tag);
      continue;
    }
    let start = starts.pop();
    while (start?.followsWords && start.isBare && start.block !== tag.block) start = starts.pop();
    if (start) [start.partner, tag.partner] = [tag, start];
  }
}

function isMeant({ name, isEnd, isBare, isInline, followsWords, partner }: Tag, isInElement: boolean): boolean {
  if (!ELEMENTS.has(name)) return name.includes('-') && partner !== undefined;
  if (followsWords && UNSEEN.has(name)) return false;
  if (VOID.has(name)) return MEANT_WHEN_BARE.has(name) || !isBare || (!isInline && name === 'input');
  if (partner) return true;
  if (isInline) return !isEnd && isInElement && END_IS_OPTIONAL.has(name);
  return !SWALLOWING.has(name);
}

function showNamedTags({ tokens }: StateCore): void {
  const escaped = new Map(tokens.filter(({ type }) => type === 'html_block').map((each) => [each, new Set<number>()]));
  const tags = tokens.flatMap((token) => {
    const offsets = escaped.get(token);
    return offsets ? blockTags(token, offsets) : inlineTags(token);
  });
  pair(tags);
  const open = new Set<Tag>();
  let foreignEnd: Tag | undefined;
  for (const tag of tags) {
    if (foreignEnd && tag !== foreignEnd) continue;
    foreignEnd = undefined;
    if (!(tag.isEnd && tag.partner ? open.delete(tag.partner) : isMeant(tag, open.size > 0))) tag.showAsText();
    else if (!tag.isEnd && tag.partner) {
      open.add(tag);
      if (FOREIGN.has(tag.name)) foreignEnd = tag.partner;
    }
  }
  for (const [block, offsets] of escaped)
    block.content = block.content.replace(/</g, (mark, at: number) => (offsets.has(at) ? '&lt;' : mark));
}

/** Whether the next thing to be said of this element is its end tag, and not another mention or an example. */
function isClosed(name: string, source: string, from: number): boolean {
  const next = new RegExp(`^ {0,3}(?:\`\`\`|~~~)|\`?</?${name}[\\s>]`, 'gim');
  next.lastIndex = from;
  return next.exec(source)?.[0].startsWith('</') ?? false;
}

const lastEnds = new WeakMap<StateBlock, Map<string, number>>();

/** Where each kind of end tag, and a comment's end, last stands. Found once: a search from every line would take minutes. */
function lastEndsOf(state: StateBlock): Map<string, number> {
  const ends =
    lastEnds.get(state) ??
    new Map([...state.src.matchAll(/<\/[\w-]+|-->/g)].map((end) => [end[0].toLowerCase(), end.index]));
  lastEnds.set(state, ends);
  return ends;
}

/** A line that begins with a tag would start a block of HTML, in which Markdown is not read and which may never end. */
function startsHtml(state: StateBlock, line: number): boolean {
  const [start, text] = [lineStart(state, line), lineText(state, line)];
  if (!text.startsWith('<')) return false;
  const comesLater = (end: string): boolean => (lastEndsOf(state).get(end) ?? 0) > start;
  if (text.startsWith('<!--')) return comesLater('-->');
  const { name, isEnd, isBare } = tagFrom(text);
  if (!name) return /^<(!doctype html|\?xml\s[^>]*)>\s*(<|$)/i.test(text);
  if (!ELEMENTS.has(name)) return name.includes('-') && (isEnd || comesLater(`</${name}`));
  if (isEnd) return true;
  const opensSentence = isBare && /^[^>]*>[ ,:]+[^\s<]/.test(text);
  if (VOID.has(name)) return !opensSentence || MEANT_WHEN_BARE.has(name);
  // These four run to their end tag, across blank lines.
  const needsEnd = /^(script|style|textarea|pre)$/.test(name) ? isBare || !comesLater(`</${name}`) : false;
  return !(opensSentence || needsEnd) || isClosed(name, state.src, start + 1);
}

export function keepNamedTags(markdown: MarkdownIt): void {
  narrowRule(markdown.block.ruler, 'html_block', startsHtml);
  markdown.core.ruler.push('showNamedTags', showNamedTags);
}
