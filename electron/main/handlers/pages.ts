import { Draft } from '@shared/page';
import { isLive } from '@shared/session';
import { noticeText } from '../../pages/delivery';
import { typeForUser } from '../../sessions/typing';
import type { PageProtocol } from '../page-protocol';
import type { Recto } from '../recto';
import type { HandlersOf } from './handlers';

export function pageHandlers(recto: Recto, protocol: PageProtocol): HandlersOf<'pages'> {
  const { pages: store, sessions } = recto;
  return {
    'pages.list': async (conversation) => (await store.open(conversation)).list(),
    async 'pages.open'({ page, revision }) {
      const pages = await store.open(page.conversation);
      const { bytes, format } = await pages.read(page.name, revision);
      const rendered = await recto.renderer.render(bytes, format);
      return {
        url: protocol.serve(rendered),
        hasScripts: rendered.hasScripts,
        draft: pages.drafts.get(page.name),
        answers: await pages.folder.readAnswers(pages.answers.to(page.name).map(({ id }) => id)),
      };
    },
    'pages.markRead': async ({ page }) => (await store.open(page.conversation)).amend(page.name, { unread: false }),
    'pages.saveDraft': async ({ page, draft }) => (await store.open(page.conversation)).drafts.save(page.name, draft),
    async 'pages.answer'({ page, revision, content }) {
      const answer = await recto.delivery.answer(page, revision, content);
      const { drafts } = await store.open(page.conversation);
      // The answer is safe by now; a draft that cannot be cleared must not make it look unsent.
      void drafts.save(page.name, Draft.parse({ scrollY: drafts.get(page.name).scrollY })).catch(() => {});
      return answer;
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
