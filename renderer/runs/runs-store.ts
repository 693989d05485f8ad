import { describeOutcome, type RunSummary } from '@shared/run';
import type { SessionState } from '@shared/session';
import { create } from 'zustand';
import { bridge, request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { showView } from '../base/view';
import { lookUp } from '../ui/look-up';

/** `edition` rises whenever a run moves on. */
export const useRuns = create<{ selectedId?: string; edition: number }>()(() => ({ edition: 0 }));

bridge.on('runs', () => useRuns.setState(({ edition }) => ({ edition: edition + 1 })));

export function showRun(id: string): void {
  useRuns.setState({ selectedId: id });
  showView('runs');
}

export function describeRun({ phase, result }: RunSummary): { label: string; mark: SessionState } {
  const phases = {
    running: 'Running',
    waiting: 'Waiting for the quota',
    'wrapping-up': 'Wrapping up',
    finished: 'Finished',
  };
  if (!result)
    return { label: lookUp(phases, phase) ?? 'Unknown', mark: phase === 'waiting' ? 'suspended' : 'working' };
  return {
    label: describeOutcome(result),
    mark: result.outcome === 'ok' ? 'idle' : result.outcome === 'stopped' ? 'exited' : 'error',
  };
}

export function openRun({ id }: RunSummary): void {
  request('runs.open', { id }).then(() => showView('tabs'), showFailure);
}
