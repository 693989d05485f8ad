import { faultBlock, Guard } from '../ui/Guard';
import './pane.css';
import type { Tab } from '@shared/app-state';
import { pageKey } from '@shared/page';
import { PanelRightClose, PanelRightOpen } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { togglePane } from '../base/pane-view';
import { IconButton } from '../ui/IconButton';
import { StateMark } from '../ui/StateMark';
import { PageChips } from './PageChips';
import { PageTools } from './PageTools';
import { PageView } from './PageView';
import { takesDroppedImages } from './shown-page';
import { useTabPages } from './use-tab-pages';

/** `children` stand above the page. */
export function Pane({ tab, children }: { tab: Tab; children: ReactNode }): ReactElement {
  const { pages, selected, revision } = useTabPages(tab);
  return (
    <section className="pane column" aria-label="Pages" {...takesDroppedImages}>
      <div className="pane-bar">
        {selected ? <PageChips tab={tab} pages={pages} selected={selected} /> : <span className="grow" />}
        {selected && <PageTools tab={tab} page={selected} revision={revision} />}
        <IconButton label="Fold the pane" icon={PanelRightClose} onClick={() => togglePane('folded')} />
      </div>
      {children}
      {selected && (
        <Guard key={pageKey(selected)} name="This page" shows={selected} fallback={faultBlock}>
          <PageView tab={tab} page={selected} revision={revision} />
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
