import '../../pane/pane.css';
import './pages.css';
import type { Tab } from '@shared/app-state';
import { pageKey } from '@shared/page';
import { ArrowDown } from 'lucide-react';
import type { ReactElement } from 'react';
import { useStore } from 'zustand';
import { useApp } from '../../base/app-store';
import { PageChips } from '../../pane/PageChips';
import { PageView } from '../../pane/PageView';
import type { PageController } from '../../pane/page-controller';
import { goToChange, useShownPage } from '../../pane/shown-page';
import { useHasPane } from '../../pane/use-pane-size';
import { useTabPages } from '../../pane/use-tab-pages';
import { formatCount } from '../../ui/format';
import { faultBlock, Guard } from '../../ui/Guard';
import { ScreenHeading } from '../ScreenHeading';

const LOADING = (
  <p className="page-note dim" role="status">
    Loading…
  </p>
);

function ChangesButton({ controller }: { controller: PageController }): ReactElement | null {
  const changes = useStore(controller.store, (state) => state.changes);
  if (changes === 0) return null;
  return (
    <button type="button" className="chip next-change" title="Go to the next change" onClick={() => goToChange(1)}>
      {formatCount(changes, 'change')} <ArrowDown size={14} aria-hidden />
    </button>
  );
}

function PageNote({ controller }: { controller: PageController }): ReactElement | null {
  const isLoading = useStore(controller.store, ({ opened, failure }) => !opened && !failure);
  const hadScripts = useStore(controller.store, ({ opened }) => opened?.hadScripts);
  if (isLoading) return LOADING;
  if (!hadScripts) return null;
  return (
    <p className="page-note dim" role="note">
      This page’s scripts do not run on a phone, so parts of it may be missing.
    </p>
  );
}

function Pages({ tab }: { tab: Tab }): ReactElement {
  useHasPane(tab);
  const { pages, selected, revision } = useTabPages(tab);
  const controller = useShownPage((shown) => shown.controller);
  return (
    <>
      <ScreenHeading hasBack title={selected?.title ?? tab.title}>
        {controller && <ChangesButton controller={controller} />}
      </ScreenHeading>
      <section className="pane column phone-pages" aria-label="Pages">
        {selected && pages.length > 1 && (
          <div className="pane-bar">
            <PageChips tab={tab} pages={pages} selected={selected} isShown />
          </div>
        )}
        {controller && <PageNote controller={controller} />}
        {selected ? (
          <Guard key={pageKey(selected)} name="This page" shows={selected} fallback={faultBlock}>
            <PageView tab={tab} page={selected} revision={revision} />
          </Guard>
        ) : tab.hasPages ? (
          LOADING
        ) : (
          <p className="empty dim">This session has no pages.</p>
        )}
      </section>
    </>
  );
}

export function PagesScreen({ id }: { id: string }): ReactElement | null {
  const tab = useApp(({ tabs }) => tabs.find((each) => each.id === id));
  return tab ? <Pages tab={tab} /> : null;
}
