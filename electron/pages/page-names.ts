import { FileName } from '@shared/ids';

const MAX_TITLE_CHARACTERS = 200;
const MAX_SLUG_CHARACTERS = 40;
/** What editors, browsers and file managers leave in a folder. */
const LITTER = /(~|\.(tmp|swp|swx|bak|part|crdownload))$|^(thumbs\.db|desktop\.ini|#.*#)$/i;

export function isPageFile(name: string): boolean {
  return FileName.safeParse(name).success && !LITTER.test(name);
}

/** One line, with nothing that a terminal would act on or that would reorder the text around it. */
export function cleanTitle(title: string | undefined): string {
  const line = (title ?? '').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069\s]+/gu, ' ').trim();
  const characters = [...line];
  return characters.length > MAX_TITLE_CHARACTERS ? `${characters.slice(0, MAX_TITLE_CHARACTERS - 1).join('')}…` : line;
}

export function slugOf(title: string): string {
  const words = title
    .normalize('NFC')
    .toLowerCase()
    .replace(/['’]/g, '')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-');
  return [...words.replace(/^-/, '')].slice(0, MAX_SLUG_CHARACTERS).join('').replace(/-$/, '');
}

export function pageName(number: number, title: string): string {
  return `${String(number).padStart(2, '0')}-${slugOf(title) || 'page'}`;
}
