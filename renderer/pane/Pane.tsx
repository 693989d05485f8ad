import { faultBlock, Guard } from '../ui/Guard';
import './pane.css';
import type { Tab } from '@shared/app-state';
import { pageKey } from '@shared/page';
import { PanelRightClose, PanelRightOpen } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { shownTabs, useApp } from '../base/app-store';
import { togglePane } from '../base/pane-view';
import { IconButton } from '../ui/IconButton';
import { StateMark } from '../ui/StateMark';
import { PageChips } from './PageChips';
import { PageTools } from './PageTools';
import { PageView } from './PageView';
import { takesDroppedImages } from './shown-page';
import { useTabPages } from './use-tab-pages';

interface Props {
  tab: Tab;
  /** What stands above the page. */
  children: ReactNode;
  /** The chip of the tab's preview; and the preview itself, while that is in front of the pages. */
  previewChip?: ReactNode;
  preview?: ReactNode;
  onFold(): void;
}

export function Pane({ tab, children, previewChip, preview, onFold }: Props): ReactElement {
  const { pages, selected, revision } = useTabPages(tab);
  const isInSplit = useApp((state) => shownTabs(state).length > 1);
  const shown = preview ? undefined : selected;
  return (
    <section className="pane column" aria-label="Pages" {...takesDroppedImages}>
      <div className="pane-bar">
        {previewChip}
        {selected ? (
          <PageChips tab={tab} pages={pages} selected={selected} isShown={!preview} />
        ) : (
          <span className="grow" />
        )}
        {shown && <PageTools tab={tab} page={shown} revision={revision} />}
        <IconButton label="Fold the pane" icon={PanelRightClose} onClick={onFold} />
      </div>
      {children}
      {preview}
      {!preview && !shown && (isInSplit || !children) && tab.asks.length === 0 && (
        <p className="empty dim">This session has no pages.</p>
      )}
      {shown && (
        <Guard key={pageKey(shown)} name="This page" shows={shown} fallback={faultBlock}>
          <PageView tab={tab} page={shown} revision={revision} />
        </Guard>
      )}
    </section>
  );
}

/** The folded pane. */
export function Spine({ tab: { unreadPages, asks } }: { tab: Tab }): ReactElement {
  return (
    <section className="spine" aria-label="Pages">
      <button
        type="button"
        aria-label={`Unfold the pane${unreadPages ? `, ${unreadPages} unread` : ''}`}
        onClick={() => togglePane('folded')}
      >
        <PanelRightOpen size={14} aria-hidden />
        {asks.length > 0 && <StateMark state="needs-you" />}
        {unreadPages > 0 && <span className="count">{unreadPages}</span>}
        <span className="spine-label">Pages</span>
      </button>
    </section>
  );
}
