import { cleanTitle } from '@shared/titles';
import { withPrompt } from '../../agents/prompt';
import { splitTypedWords } from '../../system/processes/typed-words';
import { listSessions } from '../app-state';
import type { Parts } from '../parts';
import { publishChanges } from '../review/changes-page';
import { foregroundJobOf } from '../sessions/foreground-job';
import { putToSleep } from '../sessions/sleep';
import { sendAndAwaitTurn } from '../sessions/typing';
import { waitForState } from '../sessions/waiting';
import type { HandlersOf } from './handlers';

export function sessionHandlers(parts: Parts): HandlersOf<'sessions'> {
  const { review, sessions, pages, memory, afterLimit, opener, newTasks, sessionPages } = parts;
  return {
    async 'sessions.create'({ args, argumentLine, worktree, prompt, viewer, ...picked }) {
      const shownTo = { viewer };
      const words = [...splitTypedWords(argumentLine), ...args];
      const { id } = await opener.openPicked(picked, (agent, dir) =>
        worktree === undefined
          ? opener.openSession(agent, dir, withPrompt(agent, words, prompt), {
              shownTo,
              hasPrompt: prompt !== undefined,
            })
          : newTasks.open(agent, { dir, args: words, prompt, branch: worktree, shownTo }),
      );
      return { id };
    },
    'sessions.list': () => listSessions(parts),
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
    'sessions.makeLead': ({ id }) => sessions.get(id).note({ pickedAt: Date.now() }),
    'sessions.restart': ({ id, fresh }) => sessions.start(sessions.get(id), fresh),
    'sessions.rename': ({ id, title }) => sessions.get(id).note({ title: cleanTitle(title) || undefined }),
    'sessions.move': ({ id, beforeId }) =>
      sessions.move(sessions.get(id), beforeId ? sessions.get(beforeId) : undefined),
    'sessions.split': ({ id, besideId, side, viewer }) =>
      sessions.split(sessions.get(id), sessions.get(besideId), side, { viewer }),
    'sessions.openShellBeside': ({ id, side, viewer }) => opener.openShellBeside(sessions.get(id), side, { viewer }),
    'sessions.rotateSplit': ({ id }) => sessions.layout.rotateSplit(id),
    'sessions.unsplit': ({ id }) => sessions.unsplit(sessions.get(id)),
    'sessions.setPaused': ({ id, isPaused }) => memory.setPaused(sessions.get(id), isPaused),
    'sessions.end': ({ id }) => memory.end(sessions.get(id)),
    'sessions.sleep': ({ id }) => putToSleep(sessions.get(id)),
    'sessions.ignoreMemory': ({ id }) => memory.ignore(sessions.get(id)),
    'sessions.reopen': ({ viewer }) => sessions.reopen({ viewer }),
    'sessions.continueAfterLimit': ({ id, isWanted }) => afterLimit.set(sessions.get(id), isWanted),
  };
}
