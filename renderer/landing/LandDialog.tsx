import './landing.css';
import type { MergeMethod } from '@shared/landing';
import { describeConflict, type TabConflict } from '@shared/task';
import { canUpdate } from '@shared/task-steps';
import { type ReactElement, useState } from 'react';
import { taskAt, useApp, type WindowState } from '../base/app-store';
import { runCommand } from '../base/commands';
import { act, showFailure } from '../base/failures';
import { changeLanding, type Step, type StepName } from '../base/landings';
import { MethodChoice } from '../base/MethodChoice';
import { CheckButton } from '../base/outcomes';
import { RunningWriteView } from '../base/running-writes';
import { type SpotInChanges, showInChanges } from '../base/spot-in-changes';
import { Button } from '../ui/Button';
import { type Choice, closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { useHasStood } from '../ui/use-steady';
import { Buttons } from './Buttons';
import { Files } from './Files';
import { takeStep } from './following';
import { MessageBox, useKeptMessage } from './MessageBox';
import { OthersBehind } from './OthersBehind';
import { Outcome } from './Outcome';
import { PullRequestForm, PullRequestStatus } from './PullRequestParts';
import { ReviewNotes } from './ReviewNotes';
import { describeStanding, isMergedOnForge, stepsFor } from './steps';
import { useForge } from './use-forge';
import { useLanding } from './use-landing';

const NONE: ReadonlySet<string> = new Set();

function conflictsIn(app: WindowState, dir: string): TabConflict[] | undefined {
  return (taskAt(app, dir) ?? app.tabs.find(({ checkout }) => checkout === dir))?.conflicts;
}

/** From uncommitted work to a worktree that can go, a step at a time. */
function LandDialog({ dir }: { dir: string }): ReactElement {
  const { landing, failure, taking, outcome, running, isBusy, ...state } = useLanding(dir);
  const title = useApp((app) => taskAt(app, dir)?.title);
  const isUpdatable = useApp(({ tasks }) => tasks.some((task) => task.dir === dir && canUpdate(task)));
  const conflicts = useApp((app) => conflictsIn(app, dir)) ?? [];
  const [chosenMethod, setMethod] = useState<MergeMethod>();
  // Git commits a merge whole.
  const canUntick = landing && !landing.isMerging && !landing.isLanded;
  const forge = useForge(dir, landing);
  const { pullRequest, offer } = forge;
  const allowed = pullRequest?.state === 'open' && !pullRequest.trouble ? offer?.mergeMethods : undefined;
  const wanted = chosenMethod ?? landing?.mergeMethod ?? 'merge';
  const choices = {
    forge,
    unticked: (canUntick && state.unticked) || NONE,
    method: (allowed?.includes(wanted) ? wanted : allowed?.[0]) ?? wanted,
    commitMessage: useKeptMessage('commit', dir, landing?.commitMessage),
    squashMessage: useKeptMessage('squash', dir, landing?.squashMessage),
  };

  const isPushed = outcome?.isDone && outcome.step === 'Push' && pullRequest?.state !== 'open';
  const steps = landing && !isPushed ? stepsFor(landing, choices) : [];
  const stepNamed = (name: StepName | undefined): Step | undefined => steps.find((step) => step.name === name);
  const [commit, merge, opening, lastStep] = (['Commit', 'Merge', 'Opening it', outcome?.step] as const).map(stepNamed);
  // The forge's news may change what a button does, at any moment.
  const isSteady = useHasStood(
    `${pullRequest?.state} ${pullRequest?.commit} ${pullRequest?.base} ${pullRequest?.isDraft} ${pullRequest?.merge === 'conflicts'}`,
    true,
  );
  const take = (step: Step, accepted: string[] = [], replaces?: string): void =>
    void (isBusy || !isSteady || takeStep(dir, step, accepted, replaces));
  const hasLanded =
    landing && (landing.landedIn !== undefined || isMergedOnForge(landing, forge)) && steps.length === 0;

  const archive = (): void => {
    closeDialog();
    runCommand('archive-task', dir);
  };
  const update = (): void => {
    closeDialog();
    runCommand('update', dir);
  };
  const hasConflicts = isUpdatable && !commit && pullRequest?.state === 'open' && pullRequest.merge === 'conflicts';
  const buttons: Choice[] = steps.map((step) => ({ label: step.label, run: () => take(step) }));
  if (hasConflicts) buttons.push({ label: 'Update', run: update });
  if (landing?.isWorktree && (hasLanded || isPushed))
    buttons.push({ label: 'Remove the worktree…', run: () => runCommand('remove-worktree', dir) });
  if (hasLanded && title !== undefined) buttons.push({ label: 'Archive', run: archive });

  const show = (spot: Omit<SpotInChanges, 'checkout'>): void => {
    closeDialog();
    showInChanges({ ...spot, checkout: dir }).catch(showFailure);
  };
  const refresh = (): void => {
    changeLanding(dir, { outcome: undefined });
    forge.lookAgain();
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
      <div className="row">
        <p className={`grow selectable ${failure ? 'warn' : 'dim'}`}>
          {failure ?? (landing ? describeStanding(landing, forge) : 'Looking…')}
        </p>
        {landing && !hasLanded && <CheckButton dir={dir} />}
      </div>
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
      {pullRequest && (
        <PullRequestStatus
          dir={dir}
          pullRequest={pullRequest}
          commit={landing?.commit}
          said={outcome?.summary}
          onRefresh={refresh}
          onShowComments={() => show({})}
        />
      )}
      {opening && <PullRequestForm forge={forge} commit={landing?.commit} onSubmit={() => take(opening)} />}
      {stepNamed('Push') && !pullRequest && forge.failure && (
        <p className="row dim">
          <span className="grow selectable">No pull request can be opened from here. {forge.failure}</span>
          <Button kind="link" label="Try again" onClick={forge.lookAgain} />
        </p>
      )}
      {merge && opening && <span className="caption">Or, with no pull request: “{merge.label}”</span>}
      {merge && pullRequest?.state === 'open' && (
        <p className="dim">
          “{merge.label}” merges on this machine only, and leaves #{pullRequest.number} open.
        </p>
      )}
      {(merge ?? stepNamed('Merging it')) && (
        <MethodChoice method={choices.method} allowed={allowed} onChange={chooseMethod} />
      )}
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
          isWaiting={isBusy || !isSteady}
          goOn={outcome.doubtful && lastStep && (() => take(lastStep, outcome.accepted))}
          force={
            lastStep && outcome.overwrite?.commit === landing?.commit
              ? () => take(lastStep, outcome.accepted, outcome.overwrite?.replaces)
              : undefined
          }
        />
      )}
      {landing && hasLanded && <OthersBehind dir={dir} repository={landing.repository} />}
      <Buttons choices={buttons} isBusy={isBusy || !isSteady} doing={running.length === 0 ? taking : undefined} />
    </Dialog>
  );
}

/** `dir` is the top of any checkout. It need have no session. */
export function showLanding(dir: string): void {
  showDialog(<LandDialog key={dir} dir={dir} />);
}
