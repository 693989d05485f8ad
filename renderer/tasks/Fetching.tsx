import { splitPlace, withHost } from '@shared/places';
import type { RepositoryView } from '@shared/task';
import { Check, ChevronDown } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { absenceOf, useApp, type WindowState } from '../base/app-store';
import { request } from '../base/bridge';
import { act, showFailure } from '../base/failures';
import { Button } from '../ui/Button';
import { formatAgo } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem } from '../ui/Menu';
import { useAttempt } from '../ui/use-attempt';
import { useNow } from '../ui/use-now';
import { useSteady } from '../ui/use-steady';

function fetchable(state: WindowState): RepositoryView[] {
  return state.repositories.filter(
    ({ dir, hasRemote }) => hasRemote && !absenceOf(state, { host: splitPlace(dir).host ?? null }),
  );
}

function nameOf({ dir, name }: RepositoryView): string {
  return withHost(name, dir);
}

async function fetchNow({ dir }: RepositoryView): Promise<void> {
  await request('tasks.fetch', { dir }).catch((error: unknown) => {
    // The view shows a cause that the repository has kept.
    if (!useApp.getState().repositories.some((each) => each.dir === dir && each.problem)) showFailure(error);
  });
}

/** When the repositories were fetched, by the one that has waited longest, and which of them keep fetching. */
export function FetchControls(): ReactElement | null {
  const repositories = useApp(useShallow(fetchable));
  const now = useNow();
  const { attempt, isBusy } = useAttempt();
  if (repositories.length === 0) return null;
  const describe = (time?: string): string => (time ? `Fetched ${formatAgo(time, now)}` : 'Not fetched yet');
  const [oldest] = repositories.map(({ fetchedAt = '' }) => fetchedAt).sort();
  const fetchAll = async (): Promise<void> => void (await Promise.all(repositories.map(fetchNow)));
  return (
    <span className="fetch-controls row">
      <button type="button" className="chip" title="Fetch now" onClick={() => isBusy || attempt(fetchAll)}>
        {isBusy ? 'Fetching…' : describe(oldest)}
      </button>
      <Menu
        trigger={<IconButton label="Fetching in the background" icon={ChevronDown} className="narrow" />}
        align="end"
      >
        {repositories.map((repository) => {
          const { dir, keepsFetching, fetchedAt } = repository;
          return (
            <MenuItem
              key={dir}
              before={
                keepsFetching ? (
                  <Check size={13} role="img" aria-label="On:" />
                ) : (
                  <Check size={13} opacity={0} aria-hidden />
                )
              }
              hint={describe(fetchedAt)}
              onSelect={() => act('tasks.keepFetching', { dir, isWanted: !keepsFetching })}
            >
              Keep fetching {nameOf(repository)}
            </MenuItem>
          );
        })}
      </Menu>
    </span>
  );
}

export function FetchProblems(): ReactElement[] {
  return useApp(useShallow(fetchable))
    .filter(({ problem }) => problem)
    .map((repository) => (
      <p key={repository.dir} className="view-note fetch-problem bad selectable" role="alert">
        {nameOf(repository)}: {repository.problem}
      </p>
    ));
}

function Question({ repository }: { repository: RepositoryView }): ReactElement {
  const { dir } = repository;
  // The next repository's question takes this one's place.
  const { ref, isSteady, ifSteady } = useSteady<HTMLButtonElement>(dir);
  const answer = (isWanted: boolean): ReturnType<typeof ifSteady> =>
    ifSteady(() => act('tasks.keepFetching', { dir, isWanted }));
  return (
    // A click leaves the keyboard where it is.
    <fieldset className="fetch-question" aria-label="Keep fetching" onMouseDown={(event) => event.preventDefault()}>
      <span className="dim">
        Keep fetching <b>{nameOf(repository)}</b> in the background, to see when its tasks fall behind?
      </span>
      <span className="row">
        <Button ref={ref} label="Keep fetching" aria-disabled={!isSteady} onClick={answer(true)} />
        <Button label="Only when I ask" aria-disabled={!isSteady} onClick={answer(false)} />
      </span>
    </fieldset>
  );
}

/** Asks about one repository at a time, and takes no keyboard. */
export function FetchQuestion(): ReactElement | null {
  const repository = useApp((state) => fetchable(state).find(({ keepsFetching }) => keepsFetching === undefined));
  return repository ? <Question repository={repository} /> : null;
}
