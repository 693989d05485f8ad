import { splitTypedWords } from '../../system/processes/typed-words';
import type { Parts } from '../parts';
import { summaryOfRun } from '../runs/run-files';
import { startRun } from '../runs/start-run';
import type { HandlersOf } from './handlers';

export function runHandlers({ home, runs, opener, login, sessions, settings }: Parts): HandlersOf<'runs'> {
  return {
    'runs.list': () => runs.all.map(summaryOfRun),
    'runs.progress': ({ id }) => runs.progress(id),
    'runs.markSeen': ({ id }) => runs.markSeen(id),
    'runs.stop': ({ id }) => runs.get(id).files.requestStop(),
    'runs.remove': ({ id }) => runs.remove(id),
    'runs.logPath': ({ id }) => runs.get(id).files.file('events.jsonl'),
    'runs.open': ({ id, viewer }) => opener.openRun(id, { viewer }),
    async 'runs.start'({ options, prompt, argumentLine, addDirLine }) {
      const given = { ...options, args: splitTypedWords(argumentLine), addDirs: splitTypedWords(addDirLine) };
      const { id } = await startRun(home, given, prompt, async (dir) => (await login.shellIn(dir)).env);
      if (options.account !== undefined)
        await settings.rememberAccount(sessions.layout.workspaceFor(options.dir), options.agent, options.account);
      await runs.list();
      return { id };
    },
  };
}
