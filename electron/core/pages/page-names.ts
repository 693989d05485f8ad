import { FileName } from '@shared/ids';
import { slugOf } from '@shared/titles';

/** What editors, browsers and file managers leave in a folder. */
const LITTER = /(~|\.(tmp|swp|swx|bak|part|crdownload))$|^(thumbs\.db|desktop\.ini|#.*#)$/i;

export function isPageFile(name: string): boolean {
  return FileName.safeParse(name).success && !LITTER.test(name);
}

export function pageName(number: number, title: string): string {
  return `${String(number).padStart(2, '0')}-${slugOf(title) || 'page'}`;
}
