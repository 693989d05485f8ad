import type { Tab } from '@shared/app-state';
import { type ReactElement, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { act } from '../app/failures';
import { AnswerBar } from './AnswerBar';
import { PageController } from './page-controller';
import type { PanePage } from './pages-store';

export function PageView({ tab, page, revision }: { tab: Tab; page: PanePage; revision: number }): ReactElement {
  const { conversation, name, unread } = page;
  const [controller] = useState(() => new PageController({ conversation, name }, revision));
  const url = useStore(controller.store, (state) => state.opened?.url);
  const failure = useStore(controller.store, (state) => state.failure);
  useEffect(() => controller.start(), [controller]);
  useEffect(() => {
    if (unread) act('pages.markRead', { page: { conversation, name } });
  }, [unread, conversation, name]);

  return (
    <>
      <div className="page">
        {failure && (
          <div className="empty" role="alert">
            <h2>This page cannot be shown</h2>
            <p>{failure}</p>
          </div>
        )}
        {url && (
          <iframe
            title={page.title}
            src={url}
            sandbox="allow-scripts allow-forms"
            allow="focus-without-user-activation 'none'"
            ref={(frame) => {
              controller.frame = frame;
            }}
          />
        )}
      </div>
      <AnswerBar tab={tab} page={page} controller={controller} />
    </>
  );
}
