import { type PageRef, pageKey } from '@shared/page';
import { z } from 'zod';

const KEY = 'scroll';
const PAGES_KEPT = 300;
const Stored = z.array(z.tuple([z.string(), z.number()])).catch([]);

/** How far this viewer has scrolled each page, the latest last. */
const positions = new Map(Stored.parse(JSON.parse(localStorage.getItem(KEY) ?? '[]')));

export function scrollOf(page: PageRef): number | undefined {
  // The page may just have moved to its conversation from the folder that it was published in.
  const [last = '', y] = [...positions].at(-1) ?? [];
  return positions.get(pageKey(page)) ?? (last.includes('/pending-') && last.endsWith(`/${page.name}`) ? y : undefined);
}

export function noteScroll(page: PageRef, y: number): void {
  positions.delete(pageKey(page));
  localStorage.setItem(KEY, JSON.stringify([...positions.set(pageKey(page), y)].slice(-PAGES_KEPT)));
}
