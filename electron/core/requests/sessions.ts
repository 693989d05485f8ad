import { cleanTitle } from '@shared/titles';
import { withPrompt } from '../../agents/prompt';
import { splitTypedWords } from '../../system/processes/typed-words';
import type { SessionPages } from '../delivery/session-pages';
import type { Opener } from '../opening/opener';
import type { PageStore } from '../pages/page-store';
import { publishChanges } from '../review/changes-page';
import type { ReviewParts } from '../review/review-parts';
import type { AfterLimit } from '../sessions/after-limit';
import { foregroundJobOf } from '../sessions/foreground-job';
import type { PortWatcher } from '../sessions/ports';
import { summaryOf } from '../sessions/session-view';
import type { Sessions } from '../sessions/sessions';
import { sendAndAwaitTurn } from '../sessions/typing';
import { waitForState } from '../sessions/waiting';
import type { Tasks } from '../tasks/tasks';
import type { HandlersOf } from './handlers';

interface Parts {
  review: Pick<ReviewParts, 'changes' | 'turns'>;
  sessions: Sessions;
  pages: PageStore;
  ports: PortWatcher;
  afterLimit: AfterLimit;
  opener: Opener;
  tasks: Tasks;
  sessionPages: Pick<SessionPages, 'list'>;
}

export function sessionHandlers(parts: Parts): HandlersOf<'sessions'> {
  const { review, sessions, pages, ports, afterLimit, opener, tasks, sessionPages } = parts;
  return {
    async 'sessions.create'({ args, argumentLine, worktree, prompt, ...picked }) {
      const words = [...splitTypedWords(argumentLine), ...args];
      const { id } = await opener.openPicked(picked, (agent, dir) =>
        worktree === undefined
          ? opener.openSession(agent, dir, withPrompt(agent, words, prompt), { hasPrompt: prompt !== undefined })
          : tasks.open(agent, { dir, args: words, prompt, branch: worktree }),
      );
      return { id };
    },
    async 'sessions.list'() {
      await ports.look();
      const summaries = sessions.all.map((session) => summaryOf(session, ports.of(session)));
      await review.turns.settled();
      return summaries;
    },
    'sessions.review': async ({ id }) => publishChanges(pages, await review.changes.standingOf(sessions.get(id))),
    'sessions.screen': async ({ id, scrollback }) => (await sessions.get(id).screen(scrollback)).lines,
    'sessions.send': ({ id, text }) => sendAndAwaitTurn(sessions, sessions.get(id), text),
    async 'sessions.wait'({ id, states, timeoutMs }) {
      const session = sessions.get(id);
      const state = await waitForState(sessions, session, states, timeoutMs);
      await review.turns.settled([session]);
      return state;
    },
    'sessions.foregroundJob': ({ id }) => foregroundJobOf(sessions.get(id)),
    'sessions.close': ({ id }) => sessions.close(sessions.get(id)),
    'sessions.pages': ({ id }) => sessionPages.list(sessions.get(id)),
    'sessions.activate': ({ id }) => sessions.activate(sessions.get(id)),
    'sessions.restart': ({ id, fresh }) => sessions.start(sessions.get(id), fresh),
    'sessions.rename': ({ id, title }) => sessions.get(id).note({ title: cleanTitle(title) || undefined }),
    'sessions.move': ({ id, beforeId }) =>
      sessions.move(sessions.get(id), beforeId ? sessions.get(beforeId) : undefined),
    'sessions.reopen': () => sessions.reopen(),
    'sessions.continueAfterLimit': ({ id, isWanted }) => afterLimit.set(sessions.get(id), isWanted),
  };
}
