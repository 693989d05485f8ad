import { type CheckChoices, type CheckOffer, type CheckView, describeChangedMeanwhile } from '@shared/check';
import { type ReactElement, useState } from 'react';
import { taskAt, useApp, type WindowState } from '../base/app-store';
import { request } from '../base/bridge';
import { LogView } from '../base/log/LogView';
import { CheckWords, outcomesAt } from '../base/outcomes';
import { Button } from '../ui/Button';
import { closeDialog } from '../ui/Dialog';
import { Empty } from '../ui/Empty';
import { formatAgo, formatDuration, joinFacts } from '../ui/format';
import { Problem } from '../ui/Problem';
import { inPlainSight } from '../ui/plain-sight';
import { useAttempt } from '../ui/use-attempt';
import { useNow } from '../ui/use-now';
import { Choices } from './Choices';
import { FailureBar } from './FailureBar';
import { sendShownFailures } from './sending';

const EARLIER: Partial<Record<CheckView['state'], string>> = { passed: '(it had passed)', failed: '(it had failed)' };

function answeringTab(state: WindowState, dir: string): WindowState['tabs'][number] | undefined {
  const own = state.tabs.filter(({ checkout }) => checkout === dir);
  return own.find(({ id, recipientId }) => id === recipientId) ?? (taskAt(state, dir) ? undefined : own[0]);
}

const NEEDS_SET_UP =
  'A task begins with no ignored files, such as node_modules. Install them in its folder, and give later tasks a set-up in New task.';

function Summary({ check, isTask }: { check: CheckView; isTask: boolean }): ReactElement {
  const { state, isStale, since, seconds, exitCode, command, headline, remark, changedMeanwhile, isSent } = check;
  const now = useNow();
  const facts = joinFacts(
    isStale && EARLIER[state],
    seconds !== undefined && (seconds < 60 ? `${seconds.toFixed(1)} s` : formatDuration(seconds * 1000)),
    Boolean(exitCode) && `exit code ${exitCode}`,
    seconds !== undefined && formatAgo(since, now),
    state === 'running' && `started ${formatAgo(since, now)}`,
    state === 'queued' && 'until another check ends',
    isSent && 'sent to the agent',
  );
  const notes = [
    state !== 'failed' && headline,
    state === 'not-started' && isTask && /not found|not recognized/.test(headline ?? '') && NEEDS_SET_UP,
    remark,
    changedMeanwhile && describeChangedMeanwhile(changedMeanwhile),
  ];
  return (
    <>
      <p className="row check-summary" role="status">
        <CheckWords check={check} />
        <span className="dim">{facts}</span>
        <code className="grow clip dim">{inPlainSight(command)}</code>
      </p>
      {notes.map(
        (note) =>
          note && (
            <p key={note} className="selectable">
              {inPlainSight(note)}
            </p>
          ),
      )}
    </>
  );
}

interface Props {
  dir: string;
  offer: CheckOffer;
  onChange(): void;
  onWithdrawn(): void;
}

/** The check that is running or has run, and what can be done about it. */
export function CheckResult({ dir, offer, onChange, onWithdrawn }: Props): ReactElement {
  const check = useApp((state) => outcomesAt(state, dir).check);
  const tab = useApp((state) => answeringTab(state, dir));
  const isTask = useApp((state) => taskAt(state, dir) !== undefined);
  const [wasStopped, setStopped] = useState(false);
  const [choices, setChoices] = useState<CheckChoices>(offer);
  const { attempt, isBusy, problem, setProblem } = useAttempt();
  const run = (work: () => Promise<void>): void => {
    setProblem(undefined);
    attempt(work);
  };
  const choose = ({ when, sendsFailures }: CheckChoices): void => {
    setChoices({ when, sendsFailures });
    run(() => request('checks.choose', { dir, when, sendsFailures }));
  };
  const isUnderWay = check?.state === 'queued' || check?.state === 'running';
  const isSendable = check && !check.isStale && (check.state === 'failed' || check.state === 'timed-out');
  const startOrStop = async (): Promise<void> => {
    await (isUnderWay ? request('checks.stop', { dir, checkId: check.id }) : request('checks.start', { dir }));
    setStopped(isUnderWay);
  };
  return (
    <>
      {check && <Summary check={check} isTask={isTask} />}
      {wasStopped && !isUnderWay && <p>The last run was stopped{check && '. This is the one before it'}.</p>}
      {check && offer.check && offer.check.command !== check.command && (
        <p>
          The command is now <code>{inPlainSight(offer.check.command)}</code>.
        </p>
      )}
      {check ? (
        <LogView
          key={check.id}
          dir={dir}
          checkId={check.id}
          headline={check.state === 'failed' ? check.headline : undefined}
        />
      ) : (
        <Empty title="No check has run here yet">
          <code>{inPlainSight(offer.check?.command ?? '')}</code>
        </Empty>
      )}
      {isSendable && tab && <FailureBar tab={tab} check={check} />}
      <Problem text={problem} />
      <Choices value={choices} onChange={choose} />
      <footer className="row">
        {!offer.check?.writtenIn && <Button kind="link" label="Change the command…" onClick={onChange} />}
        <Button
          kind="link"
          label="Turn checks off"
          title="For this repository and its tasks"
          onClick={() => run(() => request('checks.withdraw', { dir }).then(onWithdrawn))}
        />
        <span className="grow" />
        <Button label="Close" autoFocus onClick={closeDialog} />
        <Button
          kind={isSendable || isUnderWay ? 'plain' : 'primary'}
          label={isUnderWay ? 'Stop' : check ? 'Run again' : 'Run now'}
          aria-disabled={isBusy}
          // A double click would start it and stop it.
          onClick={({ detail }) => detail < 2 && !isBusy && run(startOrStop)}
        />
        {isSendable && !tab && (
          <Button
            kind="primary"
            label="Send failures"
            onClick={() => run(() => sendShownFailures(dir).then(closeDialog))}
          />
        )}
      </footer>
    </>
  );
}
