import type { AppState } from '@shared/app-state';
import { hasWorkToLand, whyUnfinished } from '@shared/together';
import { useApp } from '../../base/app-store';
import { act, showFailure } from '../../base/failures';
import { showView } from '../../base/view';

/** Those with at least this many finished tasks. */
export function repositoriesWithFinished({ tasks }: AppState, count: number): string[] {
  const finished = tasks.filter((task) => hasWorkToLand(task) && !whyUnfinished(task));
  return [...Map.groupBy(finished, ({ repository }) => repository)].flatMap(([dir, own]) =>
    own.length >= count ? dir : [],
  );
}

/** Without a repository's folder, it takes those with several finished tasks, or else those with one. */
export function checkTogether(repository?: string): void {
  const candidates = [2, 1].map((count) => repositoriesWithFinished(useApp.getState(), count));
  const dirs = repository ? [repository] : candidates.find(({ length }) => length > 0);
  if (dirs) showView('tasks');
  else showFailure('No task is finished and has work to land.');
  for (const dir of dirs ?? []) act('together.start', { dir });
}
