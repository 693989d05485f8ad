import type { Tab } from '@shared/app-state';
import { isBusy } from '@shared/session';
import { useApp } from '../base/app-store';
import { joinFacts } from '../ui/format';

/** The line under a row's title. `tone` is the class that colours it. */
export interface Line {
  text: string;
  tone: string;
}

/** The title of a page that the session waits to have answered. */
export function useWaitingPage(id: string | undefined): string | undefined {
  return useApp(({ inbox }) => inbox.find(({ sessionId, kind }) => id && sessionId === id && kind === 'page')?.text);
}

/** What comes before any word on how its work is going. */
export function troubleOf(tab: Tab, waitingPage: string | undefined): Line | undefined {
  if (tab.unreachable) return { text: tab.host ? `${tab.host} is not reachable` : 'Not answering', tone: 'bad' };
  if (tab.paused) return { text: 'Paused', tone: 'dim' };
  if (waitingPage && tab.state !== 'needs-you') return { text: `Answer: ${waitingPage}`, tone: 'needs' };
  return undefined;
}

/** What the user is needed for, or what has failed. */
export function alarmOf(tab: Tab, waitingPage: string | undefined): Line | undefined {
  const { state, activity, exit, problem } = tab;
  const trouble = troubleOf(tab, waitingPage);
  if (trouble) return trouble;
  if (state === 'needs-you') return { text: activity ?? 'Needs you', tone: 'needs' };
  if (problem || state === 'error') return { text: problem ?? activity ?? 'The turn failed', tone: 'bad' };
  return exit?.code ? { text: `Exited with code ${exit.code}`, tone: 'bad' } : undefined;
}

export function queueWords({ queue }: Tab): string | undefined {
  if (queue.length === 0) return undefined;
  return `${queue.length} ${queue.some(({ obstacle }) => obstacle) ? 'not sent' : 'queued'}`;
}

export function progressOf(tab: Tab): Line {
  const { state, activity, todos, hasTurns } = tab;
  const progress = todos && (isBusy(state) || todos.done < todos.total) && `${todos.done} of ${todos.total}`;
  const doing = activity ?? (state === 'working' && hasTurns && 'Working');
  return { text: joinFacts(queueWords(tab), progress, doing), tone: 'dim' };
}
