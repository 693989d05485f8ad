import './tasks.css';
import type { TaskView } from '@shared/task';
import { isBehind } from '@shared/task-steps';
import { type KeyboardEvent, type ReactElement, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { activeTab, taskAt, useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { keysOf, runCommand } from '../base/commands';
import { useTaskNotes } from '../base/task-notes';
import { showView } from '../base/view';
import { Button } from '../ui/Button';
import { Empty } from '../ui/Empty';
import { useLoaded } from '../ui/use-loaded';
import { View } from '../ui/View';
import { useBoard } from './board-store';
import { FetchControls, FetchProblems } from './Fetching';
import { TaskList } from './TaskList';
import { TaskNotes } from './TaskNotes';
import { repositoriesWithFinished } from './together/actions';
import { TogetherBanners } from './together/Banners';

function OpenTasks({ tasks }: { tasks: TaskView[] }): ReactElement {
  const keys = keysOf('new-task');
  if (tasks.length > 0) return <TaskList label="Open tasks" tasks={tasks} />;
  return (
    <Empty title="No open tasks">
      A task is a prompt with a branch and a folder of its own.{' '}
      <Button kind="link" label="Start one" onClick={() => runCommand('new-task')} />
      {keys && ` with ${keys}`}.
    </Empty>
  );
}

function ArchivedTasks({ open }: { open: TaskView[] }): ReactElement | null {
  const hosts = useApp((state) => state.hosts);
  const away = hosts.flatMap(({ name, state }) => (state === 'connected' ? [] : name)).join(', ');
  // A task is archived or brought back only by leaving or joining the open ones.
  const openIds = open.map(({ id }) => id);
  const { value, failure } = useLoaded(() => request('tasks.archived', undefined), [openIds.join(), away]);
  if (failure)
    return (
      <Empty title="The archived tasks could not be read" isFailure>
        {failure}
      </Empty>
    );
  if (!value) return null;
  const tasks = value.filter(({ id }) => !openIds.includes(id));
  return (
    <>
      {tasks.length > 0 ? <TaskList label="Archived tasks" tasks={tasks} /> : <Empty title="No archived tasks" />}
      {away && <p className="tasks-away dim">Not reachable, so their archived tasks may be missing: {away}.</p>}
    </>
  );
}

/** Every task of every repository and host, by stage. */
export function TasksView(): ReactElement {
  const tasks = useApp((state) => state.tasks);
  const canCheckTogether = useApp((state) => repositoriesWithFinished(state, 2).length > 0);
  const [showsArchived, setShowsArchived] = useState(false);
  const frame = useRef<HTMLDivElement>(null);
  // The list is drawn again with the notes and problems, which may move its rows.
  useApp((state) => state.repositories);
  useTaskNotes();
  useLayoutEffect(() => {
    const state = useApp.getState();
    const inFront = taskAt(state, activeTab(state)?.task);
    if (inFront) useBoard.setState({ selectedId: inFront.id });
  }, []);
  // A list or a note that goes takes the keyboard with it, and Escape would then do nothing.
  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const changes = new MutationObserver(() => {
      if (document.activeElement === document.body)
        (element.querySelector<HTMLElement>('.task-list') ?? element).focus({ preventScroll: true });
    });
    changes.observe(element, { childList: true, subtree: true });
    return () => changes.disconnect();
  }, []);

  const onKeyDown = ({ key, defaultPrevented, currentTarget, target }: KeyboardEvent): void => {
    // A menu's keys come this way too, though it lies outside.
    if (defaultPrevented || !currentTarget.contains(target as Node)) return;
    if (key === 'ArrowLeft' || key === 'ArrowRight') setShowsArchived(key === 'ArrowRight');
  };
  return (
    <View label="Tasks" onClose={() => showView('tabs')}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls in it. */}
      <div ref={frame} className="tasks column grow" tabIndex={-1} onKeyDown={onKeyDown}>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: a click here leaves the keyboard in the list. */}
        <header className="row" onMouseDown={(event) => event.preventDefault()}>
          <h2>Tasks</h2>
          <button type="button" className="chip" aria-pressed={!showsArchived} onClick={() => setShowsArchived(false)}>
            Open {tasks.length}
          </button>
          <button type="button" className="chip" aria-pressed={showsArchived} onClick={() => setShowsArchived(true)}>
            Archived
          </button>
          <span className="grow" />
          <FetchControls />
          {canCheckTogether && <Button label="Check together" onClick={() => runCommand('check-together')} />}
          <Button label="Update all" aria-disabled={!tasks.some(isBehind)} onClick={() => runCommand('update-all')} />
        </header>
        <FetchProblems />
        {!showsArchived && <TogetherBanners />}
        <div className="tasks-body scroller">
          {showsArchived ? <ArchivedTasks open={tasks} /> : <OpenTasks tasks={tasks} />}
        </div>
        <div className="tasks-notes">
          <TaskNotes />
        </div>
        <footer className="clip dim">
          <kbd>↑↓</kbd> select <kbd>Enter</kbd> conversation <kbd>Space</kbd> next step <kbd>.</kbd> more <kbd>←→</kbd>{' '}
          open or archived <kbd>Esc</kbd> back
        </footer>
      </div>
    </View>
  );
}
