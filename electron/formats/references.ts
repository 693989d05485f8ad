import { libraryPath } from '@shared/page-libraries';
import { attribute, type Element } from './html-tree';

const LOADING_ATTRIBUTES: Record<string, string[]> = {
  img: ['src', 'srcset'],
  source: ['src', 'srcset'],
  video: ['src', 'poster'],
  audio: ['src'],
  input: ['src'],
  script: ['src'],
  track: ['src'],
  image: ['href'],
};

// Both patterns look ahead before they look behind. Otherwise a run of spaces is read again from each of its spaces.

/** An address in a stylesheet: in `url()`, or as the string of an `@import`. */
export const CSS_REFERENCE =
  /url\(\s*(?:"([^"]*)"|'([^']*)'|([^\s"'()]+))\s*\)|(?=["'])(?<=@import\s*)(?:"([^"]*)"|'([^']*)')/gi;
/** An address in a `srcset`. */
export const SRCSET_REFERENCE = /(?=\S)(?<=^\s*|,\s+|\d[wx],)[^\s]*[^\s,]/g;

/** The attributes with which this element loads something. */
export function loadingAttributes(element: Element): string[] {
  if (element.tagName === 'link')
    return /\b(stylesheet|preload|modulepreload)\b/i.test(attribute(element, 'rel') ?? '') ? ['href'] : [];
  return Object.hasOwn(LOADING_ATTRIBUTES, element.tagName) ? (LOADING_ATTRIBUTES[element.tagName] ?? []) : [];
}

export function cssReferences(css: string): string[] {
  return [...css.matchAll(CSS_REFERENCE)].map((match) => match.slice(1).find(Boolean) ?? '');
}

export function kindOfReference(address: string): 'inline' | 'network' | 'file' {
  if (/^\s*(data:|blob:|#|%23|$)/i.test(address) || address.startsWith(libraryPath(''))) return 'inline';
  return /^\s*((?!file:)[a-z][a-z\d+.-]+:|\/\/)/i.test(address) ? 'network' : 'file';
}

/** The text of a stylesheet or script that `webpane` has embedded. */
export function embeddedText(address = ''): string {
  const encoded = /^data:text\/[^,]*;base64,(.*)$/s.exec(address)?.[1];
  return encoded ? Buffer.from(encoded, 'base64').toString() : '';
}
