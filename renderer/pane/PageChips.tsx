import type { Tab } from '@shared/app-state';
import { pageKey } from '@shared/page';
import { Check, History, List, MessageSquare } from 'lucide-react';
import { type ReactElement, useEffect, useRef } from 'react';
import { selectPage } from '../base/page-selection';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { formatAge } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Picker } from '../ui/Picker';
import { StateMark } from '../ui/StateMark';
import { useKeepInView } from '../ui/use-keep-in-view';
import { useNow } from '../ui/use-now';
import { askOn, isFinished, type PanePage } from './pages-store';

/** Older pages are reached through the list, so that the strip costs the same with thousands. */
const CHIPS = 30;
const LISTED_FROM = 3;
const SELECTED = '[aria-current="true"]';

function Marks({ page, tab }: { page: PanePage; tab: Tab }): ReactElement {
  return (
    <>
      {page.conversation.id !== tab.conversations[0]?.id && (
        <History size={12} role="img" aria-label="From an earlier conversation" />
      )}
      {askOn(tab, page) && <StateMark state="needs-you" />}
      {page.unread && !askOn(tab, page) && <span className="unread" role="img" aria-label="Unread" />}
      {page.replies === 'unread' && <MessageSquare size={12} className="new-reply" role="img" aria-label="New reply" />}
    </>
  );
}

function showAllPages(tab: Tab, pages: PanePage[]): void {
  const items = pages.toReversed().map((page) => ({
    id: pageKey(page),
    label: page.title,
    hint: formatAge(page.publishedAt, Date.now()),
    before: <Marks page={page} tab={tab} />,
  }));
  const pick = (key: string): void => {
    const page = pages.find((each) => pageKey(each) === key);
    if (page) selectPage(tab.id, page);
    closeDialog();
  };
  showDialog(
    <Dialog title="All pages" isBare>
      <Picker label="Find a page" items={items} onPick={pick} />
    </Dialog>,
  );
}

export function PageChips({
  tab,
  pages,
  selected,
  isShown,
}: {
  tab: Tab;
  pages: PanePage[];
  selected: PanePage;
  isShown: boolean;
}): ReactElement {
  const now = useNow();
  const strip = useRef<HTMLElement>(null);
  const [selectedKey, count] = [pageKey(selected), pages.length];
  // A new chip comes into view, so that its arrival is seen; then the selected one, when that changes.
  useEffect(() => void (count && strip.current?.lastElementChild?.scrollIntoView({ inline: 'nearest' })), [count]);
  useEffect(
    () => void (selectedKey && strip.current?.querySelector(SELECTED)?.scrollIntoView({ inline: 'nearest' })),
    [selectedKey],
  );
  useKeepInView(strip, SELECTED);
  // The last to be finished stays, as the user may want another look at it.
  const finished = pages.filter(
    (page) => isFinished(tab, page) && (!page.unread || page.origin) && page.replies !== 'unread',
  );
  const folded = new Set(finished.slice(0, -1).filter((page) => page !== selected));
  const latest = pages.filter((page) => !folded.has(page)).slice(-CHIPS);
  return (
    <>
      {(count >= LISTED_FROM || folded.size > 0) && (
        <IconButton label="All pages" icon={List} onClick={() => showAllPages(tab, pages)} />
      )}
      <nav
        className="chips"
        aria-label="Published pages"
        ref={strip}
        onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
      >
        {folded.size > 0 && (
          <button type="button" className="chip dim" onClick={() => showAllPages(tab, [...folded])}>
            {folded.size} finished
          </button>
        )}
        {(latest.includes(selected) ? latest : [selected, ...latest]).map((page) => (
          <button
            type="button"
            key={pageKey(page)}
            className="chip"
            title={page.title}
            aria-current={isShown && page === selected}
            onClick={() => selectPage(tab.id, page)}
          >
            <Marks page={page} tab={tab} />
            <span className="clip">{page.title}</span>
            <span className="dim">· {formatAge(page.publishedAt, now)}</span>
            {page.answers.length > 0 && !page.awaitsAnswer && !askOn(tab, page) && (
              <Check size={13} className="ok" role="img" aria-label="Answered" />
            )}
          </button>
        ))}
      </nav>
    </>
  );
}
