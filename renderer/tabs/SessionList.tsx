import './sidebar.css';
import type { Workspace } from '@shared/app-state';
import { Plus } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { dragging, useDragged } from '../base/dragging';
import { act, showFailure } from '../base/failures';
import { rowsIn } from '../base/session-rows';
import { openWorkspace } from '../base/view';
import { Guard } from '../ui/Guard';
import { IconButton } from '../ui/IconButton';
import { LeadlessTask } from './LeadlessTask';
import { SessionTab } from './SessionTab';
import { useDropSide } from './use-drop-side';

interface HeadingProps {
  workspace: Workspace;
  nextDir?: string;
  row: number;
  /** In place of its name and its own button. */
  children?: ReactNode;
}

function WorkspaceHeading({ workspace: { dir, name }, nextDir, row, children }: HeadingProps): ReactElement {
  const takesDrops = useDropSide(
    true,
    () => useDragged.getState().workspace !== undefined,
    (side) =>
      act('workspaces.move', {
        dir: useDragged.getState().workspace ?? '',
        beforeDir: side === 'before' ? dir : nextDir,
      }),
  );
  const addSession = (): void =>
    void openWorkspace(dir)
      .then(() => request('sessions.create', { dir }))
      .catch(showFailure);
  return (
    <div className="workspace-heading" style={{ gridRow: row }} {...dragging({ workspace: dir })} {...takesDrops}>
      {children ?? (
        <>
          <button
            type="button"
            className="chip workspace"
            title={dir}
            aria-label={`Go to ${name}`}
            onClick={() => void openWorkspace(dir).catch(showFailure)}
          >
            <span className="clip">{name}</span>
          </button>
          <IconButton label={`New session in ${name}`} icon={Plus} className="lone" onClick={addSession} />
        </>
      )}
    </div>
  );
}

/**
 * Every task and session, under its workspace. `children` head the workspace in front. A tab list may hold only tabs, so
 * the headings and the tasks with no lead are its siblings, and take their rows in the grid that all share.
 */
export function SessionList({ children }: { children: ReactNode }): ReactElement {
  const tabs = useApp((state) => state.tabs);
  const tasks = useApp((state) => state.tasks);
  const workspaces = useApp((state) => state.workspaces);
  const activeId = useApp((state) => state.activeId);
  const activeWorkspace = useApp((state) => state.activeWorkspace);
  let rows = 0;
  const groups = workspaces.map((workspace) => {
    const group = { workspace, row: rows + 1, own: rowsIn({ tabs, tasks }, workspace.dir) };
    rows += group.own.length + 1;
    return group;
  });
  const placed = groups.flatMap(({ own, row }) => own.map((each, at) => ({ ...each, row: row + at + 1 })));
  return (
    <div className="session-list" style={{ gridTemplateRows: `repeat(${Math.max(1, rows)}, max-content)` }}>
      <div role="tablist" aria-label="Sessions" aria-orientation="vertical">
        {placed.map(
          ({ key, tab, task, depth, row }) =>
            tab && <SessionTab key={key} tab={tab} task={task} isActive={key === activeId} depth={depth} row={row} />,
        )}
      </div>
      {placed
        .filter(({ tab }) => !tab)
        .map(
          ({ key, task, row }, at) =>
            task && (
              <Guard key={key} name="This task" shows={task}>
                <LeadlessTask task={task} row={row} isTabStop={at === 0} />
              </Guard>
            ),
        )}
      {groups.map(({ workspace, row }, at) => (
        <WorkspaceHeading key={workspace.dir} workspace={workspace} nextDir={workspaces[at + 1]?.dir} row={row}>
          {workspace.dir === activeWorkspace ? children : undefined}
        </WorkspaceHeading>
      ))}
      {groups.length === 0 && (
        <div className="workspace-heading" style={{ gridRow: 1 }}>
          {children}
        </div>
      )}
    </div>
  );
}
