import './pane.css';
import type { Tab } from '@shared/app-state';
import { pageKey } from '@shared/page';
import type { ReactElement } from 'react';
import { PageChips } from './PageChips';
import { PageView } from './PageView';
import { useTabPages } from './use-tab-pages';

export function Pane({ tab }: { tab: Tab }): ReactElement {
  const { pages, selected, isLoading } = useTabPages(tab);
  return (
    <section className="pane column" aria-label="Pages">
      {selected && (
        <>
          <div className="pane-bar">
            <PageChips tab={tab} pages={pages} selected={selected} />
          </div>
          <PageView
            key={`${pageKey(selected)} ${selected.revision}`}
            tab={tab}
            page={selected}
            revision={selected.revision}
          />
        </>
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
