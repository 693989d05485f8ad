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

/** The number that a name such as "03-plan" begins with; 0 if there is none. A date is not one. */
export function numberIn(name: string): number {
  return Number(/^\d{1,4}(?=-\D)/.exec(name)?.[0] ?? 0);
}
