import { conversationKey } from '@shared/page';
import { MessageSquarePlus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { showView } from '../base/view';
import { Empty } from '../ui/Empty';
import { IconButton } from '../ui/IconButton';
import { useLoaded } from '../ui/use-loaded';
import { PageView } from './PageView';
import { loadPages, usePages } from './pages-store';
import { commentOnPage, takesDroppedImages } from './shown-page';

export function WelcomePane(): ReactElement {
  const { value: key = '', failure } = useLoaded(async () => {
    const conversation = await request('pages.welcome', undefined);
    await loadPages(conversation);
    return conversationKey(conversation);
  }, []);
  const page = usePages((all) => all.get(key)?.[0]);
  const close = (): void => {
    act('settings.change', { showsWelcome: false });
    showView('tabs');
  };
  return (
    <section className="pane column" aria-label="Pages" {...takesDroppedImages}>
      <div className="pane-bar">
        <span className="grow chip">Welcome</span>
        <IconButton label="Add a comment" icon={MessageSquarePlus} onClick={commentOnPage} />
        <IconButton label="Close the welcome page" icon={X} onClick={close} />
      </div>
      {page && <PageView page={page} revision={page.revision} />}
      {failure && (
        <Empty title="This page cannot be shown" isFailure>
          {failure}
        </Empty>
      )}
    </section>
  );
}
