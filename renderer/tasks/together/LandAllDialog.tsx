import type { MergeMethod } from '@shared/landing';
import type { TogetherPlan } from '@shared/together';
import { type ReactElement, useState } from 'react';
import { request } from '../../base/bridge';
import { act } from '../../base/failures';
import { keepText } from '../../base/kept-text';
import { MethodChoice } from '../../base/MethodChoice';
import { Button } from '../../ui/Button';
import { closeDialog, Dialog } from '../../ui/Dialog';
import { formatCount, joinFacts } from '../../ui/format';
import { StayingButtons } from '../../ui/StayingButtons';
import { useLoaded } from '../../ui/use-loaded';

type Planned = TogetherPlan['tasks'][number];
type Kind = 'commit' | 'squash';

/** What is typed outlasts a stray Escape, and serves again for as long as the task has the same commits. */
function keyOf(kind: Kind, { id, commits }: Planned): string {
  // With no commit yet, a squash holds just what a commit would, so one message serves both.
  return `together-${commits === 0 ? 'commit' : kind}-message ${id} ${commits}`;
}

function messageOf(kind: Kind, task: Planned): string {
  return localStorage.getItem(keyOf(kind, task)) ?? (kind === 'commit' ? task.commitMessage : task.squashMessage);
}

function Message({ kind, task }: { kind: Kind; task: Planned }): ReactElement {
  const label = `${kind === 'commit' ? 'Commit' : 'Squash'} message`;
  return (
    <textarea
      id={`message-${task.id}`}
      className="field"
      aria-label={`${label} of ${task.title}`}
      placeholder={label}
      defaultValue={messageOf(kind, task)}
      onChange={({ target }) => keepText(keyOf(kind, task), target.value)}
    />
  );
}

function Plan({ dir, id, plan }: { dir: string; id: string; plan: TogetherPlan }): ReactElement {
  const { base, tasks } = plan;
  const [method, setMethod] = useState<MergeMethod>(plan.method);
  const kind = method === 'squash' ? 'squash' : 'commit';
  const needsMessage = ({ uncommitted }: Planned): boolean => kind === 'squash' || uncommitted > 0;
  const chooseMethod = (chosen: MergeMethod): void => {
    setMethod(chosen);
    act('landing.chooseMethod', { dir, method: chosen });
  };
  const land = async (): Promise<void> => {
    const lacking = tasks.find((task) => needsMessage(task) && !messageOf(kind, task).trim());
    if (lacking) {
      document.getElementById(`message-${lacking.id}`)?.focus();
      throw new Error(`“${lacking.title}” needs a message.`);
    }
    const messages = Object.fromEntries(tasks.map((task) => [task.id, messageOf(kind, task)]));
    await request('together.land', { dir, id, method, messages });
    closeDialog();
  };
  return (
    <>
      <p className="dim">They go into {base} in this order. It stops at the first that is not as it was checked.</p>
      <ol className="tasks-to-land scroller">
        {tasks.map((task) => (
          <li key={task.id}>
            <p className="row">
              <b className="clip">{task.title}</b>
              <span className="dim clip">
                {joinFacts(
                  task.commits > 0 && formatCount(task.commits, 'commit'),
                  task.uncommitted > 0 && `${formatCount(task.uncommitted, 'file')} to commit`,
                  task.unread > 0 && `${formatCount(task.unread, 'file')} not viewed`,
                  task.openComments > 0 && formatCount(task.openComments, 'open comment'),
                )}
              </span>
            </p>
            {needsMessage(task) && <Message key={kind} kind={kind} task={task} />}
          </li>
        ))}
      </ol>
      <MethodChoice method={method} onChange={chooseMethod} />
      <StayingButtons label={`Merge into ${base}`} run={land} />
    </>
  );
}

/** `dir` is the repository, and `id` the check that its tasks have passed. */
export function LandAllDialog({ dir, id }: { dir: string; id: string }): ReactElement {
  const { value: plan, failure } = useLoaded(() => request('together.plan', { dir, id }), [dir, id]);
  return (
    <Dialog title="Land them all" className="wide">
      {plan ? (
        <Plan dir={dir} id={id} plan={plan} />
      ) : (
        <>
          <p className={failure ? 'warn selectable' : 'dim'}>{failure ?? 'Looking…'}</p>
          <footer>
            <Button label="Close" onClick={closeDialog} />
          </footer>
        </>
      )}
    </Dialog>
  );
}
