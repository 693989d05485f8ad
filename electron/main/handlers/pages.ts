import { isLive } from '@shared/session';
import { cleanTitle } from '@shared/titles';
import { noticeText } from '../../core/delivery/delivery';
import { openWelcomePage } from '../../core/pages/welcome-page';
import { typeForUser } from '../../core/sessions/typing';
import type { PageProtocol } from '../page-protocol';
import type { Recto } from '../recto';
import type { AppWindow } from '../window';
import type { HandlersOf } from './handlers';
import { pageFileHandlers } from './page-files';

const SCRIPT_ERRORS = 20;

export function pageHandlers(recto: Recto, window: AppWindow, protocol: PageProtocol): HandlersOf<'pages'> {
  const { pages: store, sessions } = recto;
  return {
    ...pageFileHandlers(recto, window),
    'pages.list': async (conversation) => (await store.open(conversation)).list(),
    'pages.welcome': () => openWelcomePage(store),
    'pages.spareUrl': () => protocol.spareUrl,

    async 'pages.open'({ page, revision, withScripts }) {
      const pages = await store.open(page.conversation);
      const { bytes, format } = await pages.read(page.name, revision);
      const rendered = await recto.renderer.render(bytes, format);
      const served = withScripts ? rendered : { ...rendered, hasScripts: false, hasDiagram: false };
      return {
        ...protocol.serve(served),
        hasScripts: served.hasScripts,
        draft: pages.drafts.get(page.name),
        answers: await pages.folder.readAnswers(pages.answers.to(page.name).map(({ id }) => id)),
      };
    },
    'pages.markRead': async ({ page }) =>
      (await store.open(page.conversation)).amend(page.name, () => ({ unread: false })),
    'pages.saveDraft': async ({ page, draft }) => (await store.open(page.conversation)).drafts.save(page.name, draft),
    'pages.answer': ({ page, revision, content }) => recto.delivery.answer(page, revision, content),
    async 'pages.reportError'({ page, revision, message }) {
      const pages = await store.open(page.conversation);
      await pages.amend(page.name, ({ scriptErrors, revision: latest }) => ({
        scriptErrors:
          revision === latest
            ? [...new Set([...scriptErrors, cleanTitle(message)])].slice(0, SCRIPT_ERRORS)
            : scriptErrors,
      }));
    },
    async 'pages.pasteNotice'({ id, page }) {
      const { number } = (await store.open(page.conversation)).record(page.name);
      const session = sessions.get(id);
      await typeForUser(session, {
        text: session.agent.isShell ? 'webpane answers' : noticeText(number),
        pressEnter: false,
      });
    },
    async 'pages.resumeConversation'({ id, conversation }) {
      const tab = sessions.showing(conversation);
      if (tab && !isLive(tab.state)) await sessions.start(tab);
      if (tab) sessions.activate(tab);
      else await sessions.resumeBeside(sessions.get(id), conversation.id);
    },
  };
}
