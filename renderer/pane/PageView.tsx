import type { Tab } from '@shared/app-state';
import { NOT_UTF8 } from '@shared/page-notes';
import { type ReactElement, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { CommentEditor } from './CommentEditor';
import { FirstScreen } from './FirstScreen';
import { PageBar } from './PageBar';
import { PageFind } from './PageFind';
import { PageFrame } from './PageFrame';
import { PageController } from './page-controller';
import { followFileLinks } from './page-links';
import type { PanePage } from './pages-store';
import { useShownPage } from './shown-page';

/** The window gets no event when it comes to the front with the keyboard in a frame. */
const FOCUS_LOOK_MS = 1000;

export function PageView({ tab, page, revision }: { tab?: Tab; page: PanePage; revision: number }): ReactElement {
  const { conversation, name } = page;
  const unread = page.unread || page.replies === 'unread';
  const [controller] = useState(() => new PageController({ conversation, name }, page.origin === 'plan'));
  const isPicking = useStore(controller.store, (state) => state.isPicking);
  useEffect(() => {
    useShownPage.setState({ controller });
    const disconnect = controller.connect();
    return () => {
      disconnect();
      useShownPage.setState({ controller: undefined, findRequest: 0 });
    };
  }, [controller]);

  const tabId = tab?.id;
  useEffect(() => (tabId ? followFileLinks(controller, tabId) : undefined), [controller, tabId]);

  // A hand edit changes the latest revision's `publishedAt` and not its number, and must reload the frame too.
  const isLatest = revision === page.revision;
  const edition = isLatest ? page.publishedAt : 'kept';
  const since = isLatest ? page.changedSince : revision - 1 || undefined;
  useEffect(() => void (edition && controller.compare(revision, since)), [controller, revision, edition, since]);
  const isReachable = tab?.reachable;
  // A host's page that could not be fetched while the host was away.
  useEffect(() => {
    if (isReachable && controller.store.getState().failure) void controller.show(revision);
  }, [controller, revision, isReachable]);
  useEffect(() => {
    if (!unread || !isLatest || !edition) return;
    // A revision that comes and goes while the user is elsewhere is unread, so its changes show in the next.
    const markIfSeen = (): void => void (document.hasFocus() && act('pages.markRead', { page: controller.page }));
    markIfSeen();
    const timer = setInterval(markIfSeen, FOCUS_LOOK_MS);
    return () => clearInterval(timer);
  }, [unread, isLatest, edition, controller]);

  return (
    <>
      <div className="page">
        <PageFrame title={page.title} revision={revision} controller={controller} />
        <FirstScreen controller={controller} />
        <PageFind link={controller.link} />
        <CommentEditor controller={controller} />
        {isPicking && (
          <div className="banner" role="status">
            <span className="grow">Click what you want to comment on, or use the arrows and Enter.</span>
            <Button label="Cancel" onClick={() => controller.pick(false)} />
          </div>
        )}
      </div>
      {isLatest && page.warnings.includes(NOT_UTF8) && (
        <p className="blocked-note" role="note">
          {NOT_UTF8}
        </p>
      )}
      <PageBar tab={tab} page={page} controller={controller} />
    </>
  );
}
