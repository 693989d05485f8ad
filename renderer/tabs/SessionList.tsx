import './sidebar.css';
import type { Workspace } from '@shared/app-state';
import { Plus } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { dragging, useDragged } from '../base/dragging';
import { act, showFailure } from '../base/failures';
import { openWorkspace } from '../base/view';
import { IconButton } from '../ui/IconButton';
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
 * Every session, under its workspace. `children` head the workspace in front. A tab list may hold only tabs, so the
 * headings are its siblings, and take their rows in the grid that both share.
 */
export function SessionList({ children }: { children: ReactNode }): ReactElement {
  const tabs = useApp((state) => state.tabs);
  const workspaces = useApp((state) => state.workspaces);
  const activeId = useApp((state) => state.activeId);
  const activeWorkspace = useApp((state) => state.activeWorkspace);
  let rows = 0;
  const groups = workspaces.map((workspace) => {
    const group = { workspace, row: rows + 1, own: tabs.filter((tab) => tab.workspace === workspace.dir) };
    rows += group.own.length + 1;
    return group;
  });
  return (
    <div className="session-list" style={{ gridTemplateRows: `repeat(${Math.max(1, rows)}, max-content)` }}>
      <div role="tablist" aria-label="Sessions" aria-orientation="vertical">
        {groups.flatMap(({ own, row }) =>
          own.map((tab, at) => (
            <SessionTab
              key={tab.id}
              tab={tab}
              isActive={tab.id === activeId}
              nextId={own[at + 1]?.id}
              row={row + at + 1}
            />
          )),
        )}
      </div>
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
