import { shell } from 'electron';
import { summaryOfRun } from '../../core/runs/run-files';
import { startRun } from '../../core/runs/start-run';
import { splitWords } from '../../system/processes/shell-words';
import type { Recto } from '../recto';
import type { HandlersOf } from './handlers';

export function runHandlers(recto: Recto): HandlersOf<'runs'> {
  const { runs, home } = recto;
  return {
    'runs.list': () => runs.all.map(summaryOfRun),
    'runs.progress': ({ id }) => runs.progress(id),
    'runs.markSeen': ({ id }) => runs.markSeen(id),
    'runs.stop': ({ id }) => runs.get(id).files.askToStop(),
    'runs.remove': ({ id }) => runs.remove(id),
    'runs.showLog': ({ id }) => shell.showItemInFolder(runs.get(id).files.file('events.jsonl')),

    async 'runs.start'({ options, prompt, argumentLine, addDirLine }) {
      const given = { ...options, args: splitWords(argumentLine), addDirs: splitWords(addDirLine) };
      const { id } = await startRun(home, given, prompt, await recto.loginEnvironment);
      await runs.list();
      return { id };
    },

    async 'runs.open'({ id }) {
      const { result, options, homeVariables } = runs.get(id).record;
      const agent = recto.agents.get(options.agent);
      if (!result) throw new Error('The run is still going. Stop it, or wait for its end.');
      if (!result.conversationId || !agent.history) throw new Error('This run has no conversation to open.');
      // Its permissions were for a run with nobody to ask, and do not carry over.
      const args = [
        ...agent.history.argumentsFor(result.conversationId, false),
        ...(options.model ? ['--model', options.model] : []),
      ];
      await recto.openSession(agent, options.dir, args, { homeVariables });
      await runs.markSeen(id);
    },
  };
}
