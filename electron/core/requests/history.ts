import { searchWithCommits } from '../origins/commit-hits';
import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function historyHandlers({ history, opener, origins, timelines }: Parts): HandlersOf<'history'> {
  const { call } = history;
  return {
    'history.list': (filter) => call('history.list', filter),
    'history.search': (input) =>
      searchWithCommits(input.text, input.limit, {
        search: () => call('history.search', input),
        list: () => call('history.list', input.filter),
        writersOfCommit: origins.writersOfCommit,
      }),
    'history.transcript': (input) => call('history.transcript', input),
    'history.usage': () => call('history.usage', undefined),
    'history.setArchived': (input) => call('history.setArchived', input),
    'history.cancel': () => call('history.cancel', undefined),
    'history.exportTo': (input) => call('export', input),
    'history.restoreFrom': ({ path }) => history.restore(path),
    async 'history.delete'(conversation) {
      const deletion = await history.delete(conversation);
      await Promise.all([origins.forgetPrompts(conversation), timelines.forgetWords(conversation)]);
      return deletion;
    },
    'history.deleted': (input) => call('history.deleted', input),
    'history.undelete': (conversation) => history.undelete(conversation),
    async 'history.changed'(conversation) {
      await Promise.all([history.catchUpWith(conversation), timelines.forgetWords(conversation)]);
    },
    'history.open': ({ conversation, dir, isFork, viewer }) =>
      opener.openConversation(conversation, dir, isFork, { viewer }),
  };
}
