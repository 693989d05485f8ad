import { UsageError } from '@shared/errors';
import type { Agent, Launch, Watcher } from '../agent';
import { bounded, type Observation } from '../observation';
import { guessedState, reportedState } from '../program-status';
import { launchShell } from './shell-start';

/** A prompt that prints nothing must not leave a tab starting for ever. */
const SILENT_START_MS = 1500;

/** Follows a program through its terminal alone. */
export const watchTerminal: Agent['watch'] = (context): Watcher => {
  let hasHadTime = false;
  const timer = setTimeout(() => {
    hasHadTime = true;
    context.changed();
  }, SILENT_START_MS);
  return {
    refresh: async () => {},
    observe(signals): Observation {
      if (signals.output === 'none' && !hasHadTime) return { state: 'starting' };
      const reported = reportedState(signals);
      return bounded(reported.state ? reported : guessedState(signals));
    },
    dispose: () => clearTimeout(timer),
  };
};

function launchWords([command, ...args]: string[]): Launch {
  if (!command) throw new UsageError('Name the program to run, as in: recto new --agent command -- npm start');
  return { command, args };
}

export const shell: Agent = {
  id: 'shell',
  name: 'Shell',
  hasConversations: false,
  isShell: true,
  launch: (context) => launchShell(context),
  watch: watchTerminal,
};

export const command: Agent = {
  id: 'command',
  name: 'Command',
  hasConversations: false,
  asksBeforeRestart: true,
  isCommandLine: true,
  launch: async ({ args }) => launchWords(args),
  watch: watchTerminal,
};
