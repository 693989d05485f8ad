import './landing.css';
import type { MergeMethod } from '@shared/landing';
import { describeConflict, type TabConflict } from '@shared/task';
import { type ReactElement, useState } from 'react';
import { taskAt, useApp, type WindowState } from '../base/app-store';
import { runCommand } from '../base/commands';
import { act, showFailure } from '../base/failures';
import { changeLanding } from '../base/landings';
import { RunningWriteView } from '../base/running-writes';
import { type SpotInChanges, showInChanges } from '../base/spot-in-changes';
import { type Choice, closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { Buttons } from './Buttons';
import { Files } from './Files';
import { takeStep } from './following';
import { MessageBox, useKeptMessage } from './MessageBox';
import { MethodChoice } from './MethodChoice';
import { OthersBehind } from './OthersBehind';
import { Outcome } from './Outcome';
import { ReviewNotes } from './ReviewNotes';
import { describeStanding, type Step, stepsFor } from './steps';
import { useLanding } from './use-landing';

const NONE: ReadonlySet<string> = new Set();

function conflictsIn(app: WindowState, dir: string): TabConflict[] | undefined {
  return (taskAt(app, dir) ?? app.tabs.find(({ checkout }) => checkout === dir))?.conflicts;
}

/** From uncommitted work to a worktree that can go, a step at a time. */
function LandDialog({ dir }: { dir: string }): ReactElement {
  const { landing, failure, taking, outcome, running, isBusy, ...state } = useLanding(dir);
  const title = useApp((app) => taskAt(app, dir)?.title);
  const conflicts = useApp((app) => conflictsIn(app, dir)) ?? [];
  const [chosenMethod, setMethod] = useState<MergeMethod>();
  // Git commits a merge whole.
  const canUntick = landing && !landing.isMerging && !landing.isLanded;
  const choices = {
    unticked: (canUntick && state.unticked) || NONE,
    method: chosenMethod ?? landing?.mergeMethod ?? 'merge',
    commitMessage: useKeptMessage('commit', dir, landing?.commitMessage),
    squashMessage: useKeptMessage('squash', dir, landing?.squashMessage),
  };

  const isPushed = outcome?.isDone && outcome.step === 'Push';
  const steps = landing && !isPushed ? stepsFor(landing, choices) : [];
  const [commit, merge] = ['Commit', 'Merge'].map((wanted) => steps.find(({ name }) => name === wanted));
  const stoppedStep = outcome?.doubtful && steps.find(({ name }) => name === outcome.step);
  const take = (step: Step, accepted: string[] = []): void => void (isBusy || takeStep(dir, step, accepted));
  const hasLanded = landing?.landedIn !== undefined && steps.length === 0;

  const archive = (): void => {
    closeDialog();
    runCommand('archive-task', dir);
  };
  const buttons: Choice[] = steps.map((step) => ({ label: step.label, run: () => take(step) }));
  if (landing?.isWorktree && (hasLanded || isPushed))
    buttons.push({ label: 'Remove the worktree…', run: () => runCommand('remove-worktree', dir) });
  if (hasLanded && title !== undefined) buttons.push({ label: 'Archive', run: archive });

  const show = (spot: Omit<SpotInChanges, 'checkout'>): void => {
    closeDialog();
    showInChanges({ ...spot, checkout: dir }).catch(showFailure);
  };
  const chooseMethod = (method: MergeMethod): void => {
    setMethod(method);
    act('landing.chooseMethod', { dir, method });
  };
  const cautions = [
    ...(landing?.warnings ?? []),
    ...conflicts.filter(({ isMerging }) => !isMerging && !hasLanded).map(describeConflict),
  ];
  return (
    <Dialog title={title ? `Land “${title}”` : 'Land this work'} className="wide landing">
      <p className={failure ? 'warn selectable' : 'dim selectable'}>
        {failure ?? (landing ? describeStanding(landing) : 'Looking…')}
      </p>
      {landing && (
        <Files
          landing={landing}
          unticked={choices.unticked}
          onUntick={canUntick ? (unticked) => changeLanding(dir, { unticked }) : undefined}
          onShow={(path) => show({ path })}
        />
      )}
      {landing && !hasLanded && <ReviewNotes landing={landing} onShow={show} />}
      {cautions.map((caution) => (
        <p key={caution} className="selectable">
          {caution}
        </p>
      ))}
      {commit && (
        <MessageBox
          takesKeyboard
          label="Commit message"
          message={choices.commitMessage}
          onSubmit={() => take(commit)}
        />
      )}
      {merge && <MethodChoice method={choices.method} onChange={chooseMethod} />}
      {merge && choices.method === 'squash' && (
        <MessageBox label="Squash message" message={choices.squashMessage} onSubmit={() => take(merge)} />
      )}
      {running.map((write) => (
        <RunningWriteView key={write.id} write={write} />
      ))}
      {outcome && (
        <Outcome
          key={outcome.summary}
          dir={dir}
          outcome={outcome}
          goOn={stoppedStep && (() => take(stoppedStep, outcome.accepted))}
        />
      )}
      {landing && hasLanded && <OthersBehind dir={dir} repository={landing.repository} />}
      <Buttons choices={buttons} isBusy={isBusy} doing={running.length === 0 ? taking : undefined} />
    </Dialog>
  );
}

/** `dir` is the top of any checkout. It need have no session. */
export function showLanding(dir: string): void {
  showDialog(<LandDialog key={dir} dir={dir} />);
}
