import { formatBytes, LIMITS } from '@shared/limits';
import type { Worktree } from '@shared/workspace';
import { MAKING_WORKTREE } from '@shared/writes';
import { Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { useState } from 'react';
import { taskAt, useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { RunningWriteView, useRunningWrites } from '../base/running-writes';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { formatCount, lastSegment } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { PathList } from '../ui/PathList';
import { StayingButtons } from '../ui/StayingButtons';
import { useLoaded } from '../ui/use-loaded';

/** Commits that were squashed or rebased in are on no other branch, though their work is. */
function unlandedCommitsOf({ risks, isLanded }: Worktree): number {
  return isLanded ? 0 : risks.unmerged;
}

function describeRisks(worktree: Worktree): string {
  const { uncommitted, ignored, submodules = [] } = worktree.risks;
  const unmerged = unlandedCommitsOf(worktree);
  const folders = ignored.filter((path) => path.endsWith('/')).length;
  const parts = [
    worktree.isLanded && 'landed',
    uncommitted.length && formatCount(uncommitted.length, 'uncommitted file'),
    unmerged && formatCount(unmerged, 'unmerged commit'),
    submodules.length && `commits in ${formatCount(submodules.length, 'submodule')}`,
    ignored.length > folders && formatCount(ignored.length - folders, 'ignored file'),
    folders && formatCount(folders, 'ignored folder'),
  ];
  return parts.filter(Boolean).join(', ') || 'nothing of its own';
}

/** Files before folders, since one file such as a database is easily missed among many caches. */
function filesAtRisk({ uncommitted, ignored }: Worktree['risks']): string[] {
  const all = [...uncommitted, ...ignored];
  return [...all.filter((path) => !path.endsWith('/')), ...all.filter((path) => path.endsWith('/'))];
}

function RemovalDialog({ dir, listed, onRemoved }: { dir: string; listed: Worktree; onRemoved(): void }): ReactElement {
  const [worktree, setWorktree] = useState(listed);
  const { branch, risks, teardown, isTornDown } = worktree;
  const [skipsTeardown, setSkipsTeardown] = useState(false);
  const files = filesAtRisk(risks);
  const unmerged = unlandedCommitsOf(worktree);
  const isTask = useApp((app) => taskAt(app, worktree.dir) !== undefined);
  const isLosing = files.length > 0 || risks.submodules || (unmerged > 0 && !branch);
  const remove = async (): Promise<void> => {
    await request('worktrees.remove', { dir, worktree, skipsTeardown }).catch(async (error: unknown) => {
      // The next click is then for what is there now.
      const [now] = await request('worktrees.list', { dir: worktree.dir, isAlone: true }).catch(() => []);
      if (now) setWorktree(now);
      throw error;
    });
    onRemoved();
  };
  return (
    <Dialog title={`Remove the worktree ${lastSegment(worktree.dir)}?`}>
      <p className="dim">
        Its tabs will be closed{isTask && ', and its task archived'}. "Undo history…" can bring its folder back for{' '}
        {LIMITS.keptDays} days; one that holds over {formatBytes(LIMITS.keptBytes)} goes to the trash.
      </p>
      {teardown && isTornDown && <p className="dim">Its tear-down has run already.</p>}
      {teardown && !isTornDown && (
        <label className="row" title={teardown}>
          <input
            type="checkbox"
            checked={!skipsTeardown}
            onChange={({ target }) => setSkipsTeardown(!target.checked)}
          />
          Run the workspace’s tear-down first. The files that it deletes are kept too.
        </label>
      )}
      {risks.submodules && <p>These submodules have commits that are on no remote: {risks.submodules.join(', ')}.</p>}
      {files.length > 0 && (
        <>
          <p>These are in no commit, and go with it:</p>
          <PathList label="Files in no commit" paths={files} />
        </>
      )}
      {unmerged > 0 && (
        <p>
          It has {formatCount(unmerged, 'unmerged commit')}
          {branch ? `, so the branch ${branch} is kept` : ' on no branch'}.
        </p>
      )}
      {worktree.dropsBranch && (
        <p className="dim">The branch {branch} is deleted too: another branch has all of its work.</p>
      )}
      <StayingButtons label={isLosing ? 'Discard and remove' : 'Remove'} run={remove} />
    </Dialog>
  );
}

export function offerRemoval(dir: string): void {
  request('worktrees.list', { dir, isAlone: true }).then(([worktree]) => {
    if (worktree) showDialog(<RemovalDialog dir={dir} listed={worktree} onRemoved={closeDialog} />);
    else showFailure(`${dir} is not a worktree.`);
  }, showFailure);
}

export function WorktreesDialog({ dir }: { dir: string }): ReactElement {
  const { value: worktrees, failure } = useLoaded(() => request('worktrees.list', { dir }), [dir]);
  const [branch, setBranch] = useState('');
  const making = useRunningWrites(dir).filter(({ doing }) => doing.startsWith(MAKING_WORKTREE));
  const start = async (where: { dir: string; worktree?: string }): Promise<void> => {
    await request('sessions.create', where);
    closeDialog();
  };
  return (
    <Dialog title="Worktrees" className="wide">
      <input
        className="field"
        aria-label="New branch"
        placeholder="Name a new branch, to start a session in a worktree of its own"
        value={branch}
        onChange={({ target }) => setBranch(target.value)}
        onKeyDown={({ key, currentTarget, nativeEvent }) =>
          key === 'Enter' &&
          !nativeEvent.isComposing &&
          currentTarget.parentElement?.querySelector<HTMLElement>('footer .primary')?.click()
        }
      />
      {!worktrees?.length && (
        <p className={failure ? 'warn' : 'dim'}>
          {failure ?? (worktrees ? 'This repository has no worktrees yet.' : 'Looking…')}
        </p>
      )}
      <ul>
        {worktrees?.map((worktree) => (
          <li key={worktree.dir} className="row" title={worktree.dir}>
            <span className="grow clip">
              {worktree.branch ?? lastSegment(worktree.dir)} <span className="dim">· {describeRisks(worktree)}</span>
            </span>
            {worktree.isWaiting && (
              <Button
                kind="link"
                label="Start its agent"
                onClick={() => void request('newTask.skipSetUp', worktree).then(closeDialog, showFailure)}
              />
            )}
            <Button
              kind="link"
              label="New session"
              onClick={() => void start({ dir: worktree.dir }).catch(showFailure)}
            />
            <IconButton
              label={`Remove ${lastSegment(worktree.dir)}`}
              icon={Trash2}
              onClick={() =>
                showDialog(
                  <RemovalDialog
                    dir={dir}
                    listed={worktree}
                    onRemoved={() => showDialog(<WorktreesDialog dir={dir} />)}
                  />,
                )
              }
            />
          </li>
        ))}
      </ul>
      {making.map((write) => (
        <RunningWriteView key={write.id} write={write} />
      ))}
      <StayingButtons label="Start in a new worktree" run={() => start({ dir, worktree: branch.trim() })} />
    </Dialog>
  );
}
