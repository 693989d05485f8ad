import { isForReading } from '@shared/page';
import { openWelcomePage } from '../pages/welcome-page';
import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function pageHandlers({ pages: store, delivery, checkoutAnswers, sessions }: Parts): HandlersOf<'pages'> {
  return {
    'pages.titles': () =>
      sessions.all.flatMap(({ id: sessionId, conversation }) =>
        (store.ifOpen(conversation)?.records.present ?? [])
          .filter(([, record]) => isForReading(record))
          .toReversed()
          .map(([name, { title }]) => ({ sessionId, page: { conversation, name }, title })),
      ),
    'pages.list': async (conversation) => (await store.open(conversation)).list(),
    'pages.welcome': () => openWelcomePage(store),
    'pages.read': ({ page, revision }) => store.at(page, (pages, name) => pages.read(name, revision)),
    'pages.render': ({ page, ...showing }) => store.at(page, (pages, name) => pages.revisions.render(name, showing)),
    'pages.follow': ({ page, revision, comments }) =>
      store.at(page, (pages, name) => pages.revisions.follow(name, revision, comments)),
    'pages.remove': ({ page }) => store.at(page, (pages, name) => pages.remove(name)),
    'pages.markRead': ({ page }) => store.at(page, (pages, name) => pages.markRead(name)),
    'pages.reportError': ({ page, revision, message }) =>
      store.at(page, (pages, name) => pages.noteScriptError(name, revision, message)),
    'pages.pasteNotice': ({ id, page }) => delivery.pasteNotice(sessions.get(id), page),
    'pages.handOver': ({ id, page }) => checkoutAnswers.handOver(page, sessions.get(id)),
    'pages.resumeConversation': async ({ id, conversation, viewer }) =>
      void (await sessions.resumeConversation(sessions.get(id), conversation, { viewer })),
  };
}
