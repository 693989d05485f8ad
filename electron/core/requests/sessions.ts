import { cleanTitle } from '@shared/titles';
import { withBeginning } from '../../agents/prompt';
import { splitTypedWords } from '../../system/processes/typed-words';
import { listSessions } from '../app-state';
import type { Parts } from '../parts';
import { publishChanges } from '../review/changes-page';
import { pressKey, showScreen } from '../sessions/dialog-keys';
import { foregroundJobOf } from '../sessions/foreground-job';
import { agentIdOf } from '../sessions/lead';
import { putToSleep } from '../sessions/sleep';
import { interruptTurn, sendAndAwaitTurn } from '../sessions/typing';
import { waitForState } from '../sessions/waiting';
import type { HandlersOf } from './handlers';

export function sessionHandlers(parts: Parts): HandlersOf<'sessions'> {
  const { review, sessions, pages, memory, afterLimit, opener, newTasks, sessionPages, settings } = parts;
  return {
    async 'sessions.create'({ args, argumentLine, worktree, base, prompt, plansFirst, startedBy, viewer, ...picked }) {
      const details = { shownTo: { viewer }, parentId: agentIdOf(sessions.find(startedBy)), account: picked.account };
      const words = [...splitTypedWords(argumentLine), ...args];
      let remarks: string[] | undefined;
      const { id } = await opener.openPicked(picked, async (agent, dir) => {
        if (worktree === undefined) {
          const all = withBeginning(agent, settings.argumentsOf(agent.id), words, { prompt, plansFirst });
          return opener.openSession(agent, dir, all, { ...details, hasPrompt: prompt !== undefined });
        }
        const accounts = picked.account === undefined ? {} : { [agent.id]: picked.account };
        const task = { ...details, accounts, dir, args: words, prompt, plansFirst, base, branch: worktree };
        const opened = await newTasks.open(agent, task);
        remarks = opened.remarks;
        return opened.session;
      });
      return { id, ...(remarks?.length && { remarks }) };
    },
    'sessions.list': () => listSessions(parts),
    'sessions.review': async ({ id }) => publishChanges(pages, await review.changes.standingOf(sessions.get(id))),
    'sessions.screen': async ({ id, scrollback }) => (await sessions.get(id).screen(scrollback)).lines,
    'sessions.showScreen': ({ id, known }) => showScreen(sessions.get(id), known),
    'sessions.pressKey': ({ id, key, shown }) => pressKey(sessions.get(id), key, shown),
    'sessions.interrupt': ({ id }) => interruptTurn(sessions.get(id)),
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
    'sessions.moveToAccount': ({ id, account }) => parts.accounts.move(sessions.get(id), account),
    'sessions.continueAfterLimit': ({ id, isWanted }) => afterLimit.set(sessions.get(id), isWanted),
  };
}
