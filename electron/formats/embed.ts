import { realpath } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { formatBytes, LIMITS } from '@shared/limits';
import type { PageFormat } from '@shared/page-format';
import { isInside, readRegularFile } from '../system/files/files';
import { decodeText } from '../system/files/text-encoding';
import { applyEdits, type Edit } from './edits';
import { escapeHtml } from './escape';
import { attribute, elementsOf, parseHtml } from './html-tree';
import { decodePage, encodePage, isBrokenUtf8 } from './page-text';
import { CSS_REFERENCE, kindOfReference, loadingAttributes, SRCSET_REFERENCE } from './references';

/** Only these are embedded: a page cannot pull in a key or a config file by naming it. */
const TYPES = new Map(
  Object.entries({
    'image/png': 'png',
    'image/jpeg': 'jpg jpeg',
    'image/gif': 'gif',
    'image/webp': 'webp',
    'image/avif': 'avif',
    'image/bmp': 'bmp',
    'image/svg+xml': 'svg',
    'font/woff2': 'woff2',
    'font/woff': 'woff',
    'font/ttf': 'ttf otf',
    'video/mp4': 'mp4',
    'video/webm': 'webm',
    'audio/mpeg': 'mp3',
    'text/css': 'css',
    'text/javascript': 'js mjs',
  }).flatMap(([type, endings]) => endings.split(' ').map((ending) => [`.${ending}`, type])),
);

// The bounds in these keep the work in step with the page's length, whatever it holds.
const MARKDOWN_CODE = /^ {0,3}(`{3,}|~{3,})[\s\S]*?(?:^ {0,3}\1|(?![\s\S]))|(?<!`)(`{1,20})[^`\n].*?\2/gm;
/** Named in a sentence and never closed, one of these would hide the rest of the page from the HTML parser. */
const NAMED_TAG = /<(title|script|style|textarea|iframe|noscript|select)>(?!(?:(?!<\1)[\s\S])*?<\/\1)/gi;
const MARKDOWN_IMAGE =
  /(?<=!\[[^\]\n]{0,500}\]\([ \t]{0,4}|^ {0,3}\[[^\]\n]{1,200}\]:[ \t]{0,4})(?:<([^<>\n]+)>|((?:[^\s()<]|\([^\s()]*\)){1,4096}))/dgm;

function decodePath(address: string): string {
  const path = address
    .trim()
    .replace(/^file:\/\//, '')
    .replace(/[?#].*/s, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Puts the files that a page refers to inside it. What cannot be embedded is left, and the reply warns of it. */
class Embedder {
  private bytes = 0;

  constructor(private readonly root: string) {}

  /** For Markdown, `markup` has its code blanked out, so that a tag shown as an example is left alone. */
  async htmlEdits(markup: string): Promise<Edit[]> {
    const edits: Edit[] = [];
    for (const element of elementsOf(parseHtml(markup, { withLocations: true }).document)) {
      const location = element.sourceCodeLocation;
      for (const name of [...loadingAttributes(element), 'style']) {
        const [value, span] = [attribute(element, name), location?.attrs?.[name] ?? location?.attrs?.[`xlink:${name}`]];
        if (!value || !span) continue;
        const embedded = await this.attributeValue(name, value);
        if (embedded !== value)
          edits.push({ start: span.startOffset, end: span.endOffset, text: `${name}="${escapeHtml(embedded)}"` });
      }
      if (element.tagName === 'style' && location?.startTag && location.endTag) {
        const [start, end] = [location.startTag.endOffset, location.endTag.startOffset];
        const css = await this.css(markup.slice(start, end), this.root, []);
        if (css !== markup.slice(start, end)) edits.push({ start, end, text: css });
      }
    }
    return edits;
  }

  markdownEdits(markup: string): Promise<Edit[]> {
    return this.matchEdits(markup, MARKDOWN_IMAGE, this.root, [], (url) => url);
  }

  private async attributeValue(name: string, value: string): Promise<string> {
    if (name === 'style') return this.css(value, this.root, []);
    if (name !== 'srcset') return (await this.dataUrl(value, this.root, [])) ?? value;
    return applyEdits(value, await this.matchEdits(value, SRCSET_REFERENCE, this.root, [], (url) => url));
  }

  private async css(css: string, base: string, importers: string[]): Promise<string> {
    return applyEdits(css, await this.matchEdits(css, CSS_REFERENCE, base, importers, (url) => ` url(${url})`));
  }

  private async matchEdits(
    text: string,
    pattern: RegExp,
    base: string,
    importers: string[],
    wrap: (url: string) => string,
  ): Promise<Edit[]> {
    const edits: Edit[] = [];
    for (const match of text.matchAll(pattern)) {
      const url = await this.dataUrl(match.slice(1).find(Boolean) ?? match[0], base, importers);
      if (url) edits.push({ start: match.index, end: match.index + match[0].length, text: wrap(url) });
    }
    return edits;
  }

  private async dataUrl(address: string, base: string, importers: string[]): Promise<string | undefined> {
    if (kindOfReference(address) !== 'file') return undefined;
    const named = resolve(base, decodePath(address).replaceAll('\\', '/'));
    const type = TYPES.get(extname(named).toLowerCase());
    const folder = await realpath(dirname(named)).catch(() => undefined);
    if (!type || !folder || !isInside(this.root, folder) || importers.includes(named)) return undefined;
    let content: Buffer | undefined = await readRegularFile(named, LIMITS.pageBytes).catch((error: Error) => {
      if (error.message.includes('over the limit')) throw error;
      return undefined;
    });
    if (!content) return undefined;
    const before = this.bytes;
    const isText = type.startsWith('text/');
    if (isText) {
      const text = decodeText(content);
      content = Buffer.from(type === 'text/css' ? await this.css(text, folder, [...importers, named]) : text);
    }
    // Counted with what it imports, which grows by a third at each level as it is encoded again.
    this.bytes = before + content.length;
    if (this.bytes > LIMITS.pageBytes)
      throw new Error(`With ${address}, the page is over the limit of ${formatBytes(LIMITS.pageBytes)}.`);
    return `data:${type}${isText ? ';charset=utf-8' : ''};base64,${content.toString('base64')}`;
  }
}

/** Gives the page unchanged, byte for byte, if there is nothing to embed. */
export async function embedFiles(page: Buffer, format: PageFormat, file: string): Promise<Buffer> {
  // Latin-1 keeps each byte as it is, so that the reply can still warn of those that are not UTF-8.
  const isBroken = isBrokenUtf8(page, format);
  const text = isBroken ? page.toString('latin1') : decodePage(page, format);
  const embedder = new Embedder(await realpath(dirname(resolve(file))));
  const blank = (part: string): string => part.replace(/[^\n]/g, ' ');
  const markup = format === 'markdown' ? text.replace(MARKDOWN_CODE, blank).replace(NAMED_TAG, blank) : text;
  const edits = [
    ...(await embedder.htmlEdits(markup)),
    ...(format === 'markdown' ? await embedder.markdownEdits(markup) : []),
  ];
  if (edits.length === 0) return page;
  const embedded = applyEdits(text, edits);
  return isBroken ? Buffer.from(embedded, 'latin1') : encodePage(embedded, format);
}
