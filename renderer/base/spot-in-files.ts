// Where the user is in each checkout's Files. It is this viewer's own, and outlasts a restart.
import { Search } from '@shared/browsing';
import { ObjectId } from '@shared/ids';
import { z } from 'zod';
import { create } from 'zustand';
import { keepText, keptValue } from './kept-text';

const KEPT = 'spots-in-files';
const CHECKOUTS_KEPT = 200;
const SAVE_MS = 200;

const line = z.int().min(1);
const SpotInFiles = z.object({
  path: z.string().optional(),
  /** The version of the file that `selected` and `top` are of. */
  blob: ObjectId.optional(),
  selected: z.object({ start: line, end: line }).optional(),
  /** The first line in sight, and how many pixels it is below the viewer's edge. */
  top: z.object({ line, offset: z.number() }).optional(),
  /** Markdown or SVG is shown as its lines. */
  showsSource: z.boolean().default(false),
  /** Rises each time that the user is sent to a file or a line. */
  jumpCount: z.int().default(0),
  /** The field that was used last. While it is empty, the list shows the folders. */
  field: z.enum(['name', 'text']).default('name'),
  name: z.string().default(''),
  search: Search.default({ text: '', matchesCase: false, isWholeWord: false, isRegex: false }),
  openFolders: z.array(z.string()).default([]),
  /** The key of the list's marked row, and how far the list is scrolled. */
  marked: z.string().optional(),
  listTop: z.number().default(0),
});
export type SpotInFiles = z.infer<typeof SpotInFiles>;
const AT_FIRST = SpotInFiles.parse({});

/** By checkout. The one that was changed last comes last. */
export const useSpotsInFiles = create<ReadonlyMap<string, SpotInFiles>>()(
  () => new Map(keptValue(KEPT, z.array(z.tuple([z.string(), SpotInFiles])))),
);

let isSaveDue = false;

function save(): void {
  isSaveDue = false;
  window.removeEventListener('pagehide', save);
  keepText(KEPT, JSON.stringify([...useSpotsInFiles.getState()]));
}

export function spotIn(checkout: string): SpotInFiles {
  return useSpotsInFiles.getState().get(checkout) ?? AT_FIRST;
}

export function useSpotIn<T>(checkout: string, pick: (spot: SpotInFiles) => T): T {
  return useSpotsInFiles((all) => pick(all.get(checkout) ?? AT_FIRST));
}

export function changeSpot(checkout: string, change: Partial<SpotInFiles>): void {
  const others = [...useSpotsInFiles.getState()].filter(([each]) => each !== checkout).slice(-CHECKOUTS_KEPT);
  useSpotsInFiles.setState(new Map([...others, [checkout, { ...spotIn(checkout), ...change }]]), true);
  if (isSaveDue) return;
  isSaveDue = true;
  setTimeout(save, SAVE_MS);
  window.addEventListener('pagehide', save);
}

/** `path` is from the checkout's top. With no line, the file that is open already stays where it is. */
export function goToSpot(checkout: string, path: string, wantedLine?: number): void {
  const spot = spotIn(checkout);
  const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
  const selected = wantedLine && wantedLine > 0 ? { start: wantedLine, end: wantedLine } : undefined;
  const isThere = path === spot.path && !selected;
  const isListingFolders = !(spot.field === 'name' ? spot.name : spot.search.text);
  changeSpot(checkout, {
    ...(!isThere && { path, selected, blob: undefined, top: undefined, showsSource: selected !== undefined }),
    ...(isListingFolders && { marked: path }),
    jumpCount: spot.jumpCount + 1,
    openFolders: [...new Set([...spot.openFolders, ...folders])],
  });
}
