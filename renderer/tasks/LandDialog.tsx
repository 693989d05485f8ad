import './tasks.css';
import type { Tab } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import { type Landed, type Landing, nameFiles } from '@shared/task';
import { type ReactElement, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { act } from '../base/failures';
import { showView } from '../base/view';
import { closeDialog, Dialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';
import { useAnswer } from '../ui/use-answer';

const FILES_NAMED = 12;
const SUBJECT_CHARACTERS = 72;

interface Step {
  label: string;
  run(): Promise<Landed> | undefined;
}

/** A message outlasts a stray Escape, and a hook that refuses it. */
function keptMessage(root: string): string {
  return `commit-message ${root}`;
}

function describeStanding({ branch, base, commits, uncommitted }: Landing): string {
  if (uncommitted.length > 0)
    return `${formatCount(uncommitted.length, 'file')} to commit: ${nameFiles(uncommitted, FILES_NAMED)}`;
  if (!branch) return 'Everything is committed. This checkout is on no branch.';
  if (!base) return `Everything is committed. To merge ${branch}, choose another branch as the base in Changes.`;
  return commits > 0
    ? `${branch} has ${formatCount(commits, 'commit')} that ${base} lacks.`
    : `${base} has all of ${branch}.`;
}

function landingSteps(
  id: string,
  { root, base, commits, remote, hasGh, isWorktree }: Landing,
  isLanded: boolean,
): Step[] {
  const isDone = isLanded || (base !== undefined && commits === 0);
  const steps = [
    remote &&
      !isDone && {
        label: hasGh ? 'Push and open a pull request' : `Push to ${remote}`,
        run: () => request('tasks.push', { id }),
      },
    base && !isDone && { label: `Merge into ${base}`, run: () => request('tasks.merge', { id }) },
    isWorktree && isDone && { label: 'Remove the worktree…', run: () => void runCommand('remove-worktree', root) },
  ];
  return steps.filter((step) => typeof step === 'object');
}

function Outcome({
  tab,
  outcome: { isDone, summary, output, request: text, url },
}: {
  tab: Tab;
  outcome: Landed;
}): ReactElement {
  const canBeAsked = useApp(({ agents }) => agents?.find(({ id }) => id === tab.agent)?.takesPrompt);
  const [problem, setProblem] = useState<string>();
  const ask = (message: string): void => {
    request('composer.send', { id: tab.id, draft: { text: message, images: [] } }).then(
      () => {
        closeDialog();
        showView('tabs');
      },
      (error: unknown) => setProblem(messageOf(error)),
    );
  };
  return (
    <>
      {output && <pre className="listing output">{output}</pre>}
      <p className="row" role="status">
        <span className={`grow selectable ${isDone ? 'ok' : 'warn'}`}>{problem ?? summary}</span>
        {url && (
          <button type="button" className="link" onClick={() => act('app.openLink', { url })}>
            Open it
          </button>
        )}
        {text && canBeAsked && (
          <button type="button" className="button" title={text} onClick={() => ask(text)}>
            Ask {tab.agentName} to resolve it
          </button>
        )}
      </p>
    </>
  );
}

/** From uncommitted work to a worktree that can go, a step at a time. */
export function LandDialog({ tab, title }: { tab: Tab; title: string }): ReactElement {
  const { id } = tab;
  const [outcome, setOutcome] = useState<Landed & { isPush?: boolean }>();
  const [running, setRunning] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const { value: looked, failure } = useAnswer(
    async () => ({ landing: await request('tasks.landing', { id }), after: outcome }),
    [id, outcome],
  );
  const landing = looked?.landing;
  const isBusy = running !== undefined || !looked || looked.after !== outcome;
  const subject = landing?.prompt?.trim().split('\n', 1)[0]?.slice(0, SUBJECT_CHARACTERS);
  const message =
    typed ??
    (landing && localStorage.getItem(keptMessage(landing.root))) ??
    (landing?.commits ? undefined : subject) ??
    '';

  const commit = async ({ root, tree }: Landing): Promise<Landed> => {
    const committed = await request('tasks.commit', { id, tree, message });
    if (committed.isDone) localStorage.removeItem(keptMessage(root));
    return committed;
  };
  const hasUncommitted = Boolean(landing?.uncommitted.length);
  const steps = !landing
    ? []
    : hasUncommitted
      ? [{ label: 'Commit', run: () => commit(landing) }]
      : landingSteps(id, landing, Boolean(outcome?.isDone && outcome.isPush));
  const take = ({ label, run }: Step): void => {
    const taking = !isBusy && run();
    if (!taking) return;
    setRunning(label);
    void taking
      .catch((error: unknown) => ({ isDone: false, summary: messageOf(error), output: '' }))
      .then((landed) => {
        setOutcome({ ...landed, isPush: label.startsWith('Push') });
        setRunning(undefined);
      });
  };
  return (
    <Dialog title={title} className="wide task-dialog" onDismiss={() => running === undefined && closeDialog()}>
      <p className={failure ? 'warn' : 'dim selectable'}>
        {failure ?? (landing ? describeStanding(landing) : 'Looking…')}
      </p>
      {landing && hasUncommitted && (
        <textarea
          autoFocus
          className="field"
          aria-label="Commit message"
          placeholder="Commit message"
          value={message}
          onChange={({ target }) => {
            setTyped(target.value);
            localStorage.setItem(keptMessage(landing.root), target.value);
          }}
          onKeyDown={({ key, ctrlKey, metaKey }) =>
            key === 'Enter' && (ctrlKey || metaKey) && steps[0] && take(steps[0])
          }
        />
      )}
      {outcome && <Outcome key={outcome.summary} tab={tab} outcome={outcome} />}
      <footer className="row">
        <span className="grow dim">{running && `${running}…`}</span>
        <button type="button" className="button" onClick={closeDialog}>
          Close
        </button>
        {steps.map((step) => (
          <button
            key={step.label}
            type="button"
            className={step === steps.at(-1) ? 'button primary' : 'button'}
            disabled={isBusy}
            onClick={() => take(step)}
          >
            {step.label}
          </button>
        ))}
      </footer>
    </Dialog>
  );
}
