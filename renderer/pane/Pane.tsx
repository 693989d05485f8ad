import { faultBlock, Guard } from '../ui/Guard';
import './pane.css';
import type { Tab } from '@shared/app-state';
import { pageKey } from '@shared/page';
import { PanelRightClose, PanelRightOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { togglePane } from '../base/pane-view';
import { IconButton } from '../ui/IconButton';
import { PageChips } from './PageChips';
import { PageTools } from './PageTools';
import { PageView } from './PageView';
import { useTabPages } from './use-tab-pages';

export function Pane({ tab }: { tab: Tab }): ReactElement {
  const { pages, selected, revision, isLoading } = useTabPages(tab);
  return (
    <section className="pane column" aria-label="Pages">
      <div className="pane-bar">
        {selected ? <PageChips tab={tab} pages={pages} selected={selected} /> : <span className="grow" />}
        {selected && <PageTools tab={tab} page={selected} revision={revision} />}
        <IconButton label="Fold the pane" icon={PanelRightClose} onClick={() => togglePane('folded')} />
      </div>
      {selected && (
        <Guard key={pageKey(selected)} name="This page" shows={selected} fallback={faultBlock}>
          <PageView tab={tab} page={selected} revision={revision} />
        </Guard>
      )}
      {!selected && !isLoading && (
        <div className="empty">
          <h2>No pages yet</h2>
          <p>
            Ask the agent to put a plan, a comparison or a form in the pane. From a shell, run <code>webpane FILE</code>
            .
          </p>
        </div>
      )}
    </section>
  );
}

/** The folded pane. */
export function Spine({ tab: { unreadPages } }: { tab: Tab }): ReactElement {
  return (
    <section className="spine" aria-label="Pages">
      <button
        type="button"
        aria-label={`Unfold the pane${unreadPages ? `, ${unreadPages} unread` : ''}`}
        onClick={() => togglePane('folded')}
      >
        <PanelRightOpen size={14} aria-hidden />
        {unreadPages > 0 && <span className="count">{unreadPages}</span>}
        <span className="spine-label">Pages</span>
      </button>
    </section>
  );
}
