import { conversationOf, type Tab } from '@shared/app-state';
import { conversationKey, pageKey } from '@shared/page';
import { useEffect } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { selectPage, selectPageBehind, usePageSelection } from '../base/page-selection';
import { askOn, isUnfinished, type PanePage, usePages } from './pages-store';
import { useShownPage } from './shown-page';

/** The revisions that have had their chance to come to the front. Each gets one, so that the user can leave it. */
const offered = new Set<string>();

/** The pages that wait for the user, the most pressing last. */
function needyAmong(tab: Tab, pages: PanePage[]): PanePage[] {
  const forms = pages.filter(({ awaitsAnswer, unread }) => awaitsAnswer && unread);
  return [...forms, ...pages.filter((page) => askOn(tab, page))];
}

function bringToFront(tab: Tab, pages: PanePage[], shown: PanePage): void {
  const occasionOf = (page: PanePage): string => `${pageKey(page)} ${page.revision}`;
  const arrived = needyAmong(tab, pages).filter((page) => !offered.has(occasionOf(page)));
  for (const page of arrived) offered.add(occasionOf(page));
  const needy = arrived.at(-1);
  if (!needy || (askOn(tab, shown) && !askOn(tab, needy))) return;
  const { controller } = useShownPage.getState();
  // Boxes that were ticked for a question which the terminal then answered are of no more use.
  const countsFields = shown.origin !== 'question' || askOn(tab, shown) !== undefined;
  if ((countsFields && shown.hasDraft) || controller?.isInUse(countsFields)) return;
  if (shown !== needy) useShownPage.setState({ wasReplying: document.activeElement?.matches('.reply') });
  (tab.preview?.hasDraft ? selectPageBehind : selectPage)(tab.id, needy);
}

/** A tab's pages: its conversation's, after what is unfinished from the ones that it has left. */
export function useTabPages(tab: Tab): {
  pages: PanePage[];
  selected?: PanePage;
  revision: number;
} {
  const { id } = tab;
  const [current, ...earlier] = usePages(
    useShallow((all) => tab.conversations.map((each) => all.get(conversationKey(conversationOf(tab, each.id))))),
  );
  const selection = usePageSelection((all) => all.get(id));
  // A page with a new reply is read as soon as it is chosen, and must not go at that moment.
  const hasReplyToRead = (page: PanePage): boolean =>
    page.replies === 'unread' || (page.replies === 'read' && pageKey(page) === selection?.key);
  const leftOver = earlier
    .toReversed()
    .flatMap((pages) => pages?.filter((page) => isUnfinished(page) || hasReplyToRead(page)) ?? []);
  const pages = [...leftOver, ...(current ?? [])];
  const chosen = pages.findLast((page) => pageKey(page) === selection?.key);
  const needy = current && needyAmong(tab, current).at(-1);
  const selected = chosen ?? (current && (pages.findLast(({ hasDraft }) => hasDraft) ?? needy ?? pages.at(-1)));
  useEffect(() => void (current && selected && bringToFront(tab, current, selected)), [tab, current, selected]);
  useEffect(() => {
    if (selected && !chosen) selectPageBehind(id, selected);
  }, [id, selected, chosen]);
  return { pages, selected, revision: (chosen && selection?.revision) ?? selected?.revision ?? 1 };
}
