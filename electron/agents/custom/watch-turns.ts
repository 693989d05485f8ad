import { join } from 'node:path';
import { exists } from '../../system/files/files';
import type { WatchContext, Watcher } from '../agent';
import { watchTerminal } from '../command/command';
import { reportedState } from '../program-status';
import { TurnCounter } from '../turn-counter';

/** A shorter gap in an agent's output is a part of its turn. */
const PAUSE_MS = 2000;

/** Follows an agent through its terminal alone. With no report of its own, a turn lasts as long as its output keeps coming. */
export function watchTurns(context: WatchContext, mayHavePrompt: boolean): Watcher {
  const { exchange, conversationId } = context;
  const terminal = watchTerminal(context);
  const counter = new TurnCounter(exchange);
  let isPrompted = false;
  /** What it draws while it starts up is no turn. */
  let hasRested = false;
  let busyUntil = 0;
  let wasBusy = false;
  let timer: NodeJS.Timeout | undefined;
  return {
    async refresh() {
      await counter.load();
      isPrompted = mayHavePrompt && (await exists(join(exchange.agentFolder, 'prompt.txt')));
    },
    observe(signals) {
      const seen = terminal.observe(signals);
      const isReported = reportedState(signals).state !== undefined;
      hasRested ||= isReported || isPrompted || (seen.state !== 'starting' && signals.output === 'quiet');
      if (wasBusy && seen.state === 'idle') {
        busyUntil = performance.now() + PAUSE_MS;
        clearTimeout(timer);
        timer = setTimeout(context.changed, PAUSE_MS + 20);
      }
      wasBusy = !isReported && hasRested && seen.state === 'working';
      const state = seen.state === 'idle' && performance.now() < busyUntil ? 'working' : seen.state;
      const turns = isReported ? signals.turns : counter.count(hasRested ? state : 'starting');
      const hasMessages = isPrompted || turns > 0 || (hasRested && state === 'working');
      return { ...seen, state, turns, conversation: conversationId ? { id: conversationId, hasMessages } : undefined };
    },
    dispose() {
      clearTimeout(timer);
      terminal.dispose();
    },
  };
}
