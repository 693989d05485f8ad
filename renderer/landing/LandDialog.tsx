import './landing.css';
import type { AppState, Tab } from '@shared/app-state';
import { type Landed, type Landing, notLanded, type StepMark } from '@shared/landing';
import { describeConflict } from '@shared/task';
import { type ReactElement, useEffect, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { act, showFailure, useFailure } from '../base/failures';
import { useLandings } from '../base/landings';
import { HookOutput, RunningWriteView, useRunningWrites } from '../base/running-writes';
import { showView } from '../base/view';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';
import { PathList } from '../ui/PathList';
import { useAttempt } from '../ui/use-attempt';
import { useLoaded } from '../ui/use-loaded';

const SUBJECT_CHARACTERS = 72;
const RECALL_MS = 500;
const RECALLS = 5;

interface Step {
  label: string;
  /** `accepted` are the files that the step stopped at before, and that the user wants as they are. */
  run(order: StepMark & { accepted: string[] }): Promise<Landed> | undefined;
}

/** A message outlasts a stray Escape, and a hook that refuses it. */
function keptMessage(root: string): string {
  return `commit-message ${root}`;
}

function describeStanding({ branch, base, commits, uncommitted, isMerging }: Landing): string {
  if (uncommitted.length > 0) return `${formatCount(uncommitted.length, 'file')} to commit:`;
  if (isMerging) return 'The merge changes no file, and is yet to be committed.';
  if (!branch) return 'There is nothing to commit here. This checkout is on no branch.';
  if (!base)
    return `There is nothing to commit here. To merge ${branch}, choose another branch as the base in Changes.`;
  return commits > 0
    ? `${branch} has ${formatCount(commits, 'commit')} that ${base} lacks.`
    : `${base} has all of ${branch}.`;
}

function landingSteps(landing: Landing, isLanded: boolean): Step[] {
  const { root, branch, commit, base, baseCommit, commits, remote, hasGh, isWorktree } = landing;
  const isDone = isLanded || (base !== undefined && commits === 0);
  const work = branch && commit && !isDone && { dir: root, branch, commit };
  const steps: (Step | false | '' | undefined)[] = [
    work &&
      remote && {
        label: hasGh ? 'Push and open a pull request' : `Push to ${remote}`,
        run: (order) => request('landing.push', { ...work, remote, base, ...order }),
      },
    work &&
      base &&
      baseCommit && {
        label: `Merge into ${base}`,
        run: (order) => request('landing.merge', { ...work, base, baseCommit, ...order }),
      },
    isWorktree && isDone && { label: 'Remove the worktree…', run: () => void runCommand('remove-worktree', root) },
  ];
  return steps.filter((step) => typeof step === 'object');
}

interface OutcomeProps {
  tab: Tab;
  outcome: Landed;
  /** Takes the step again, in spite of the files that it stopped at. */
  goOn?(): void;
}

function Outcome({ tab, outcome: { isDone, summary, output, request: text, url }, goOn }: OutcomeProps): ReactElement {
  const takesPrompt = useApp(({ agents }) => agents?.find(({ id }) => id === tab.agent)?.takesPrompt);
  const { attempt, problem } = useAttempt();
  const sendToAgent = (message: string): void =>
    attempt(async () => {
      await request('composer.send', { id: tab.id, draft: { text: message, images: [] } });
      closeDialog();
      showView('tabs');
    });
  return (
    <>
      <HookOutput text={output} />
      <p className="row" role="status">
        <span className={`grow selectable ${isDone ? 'ok' : 'warn'}`}>{problem ?? summary}</span>
        {url && <Button kind="link" label="Open it" onClick={() => act('app.openLink', { url })} />}
        {goOn && <Button kind="link" label="Go on anyway" onClick={goOn} />}
        {text && takesPrompt && (
          <Button label={`Ask ${tab.agentName} to resolve it`} title={text} onClick={() => sendToAgent(text)} />
        )}
      </p>
    </>
  );
}

const openFor = new Set<string>();
const SEE_WHY = 'Open "Commit…" there to see why.';

/** Gives the function to call when the dialog closes. An outcome that it has shown is then forgotten. */
function followWhileOpen(id: string): () => void {
  openFor.add(id);
  if (useFailure.getState().text?.endsWith(SEE_WHY)) useFailure.setState({ text: undefined });
  return () => {
    openFor.delete(id);
    useLandings.setState((all) => ({ [id]: { taking: all[id]?.taking } }));
  };
}

function isAway({ hosts }: AppState, { host }: Tab): boolean {
  return hosts.some(({ name, state }) => name === host && state !== 'connected');
}

/** A step goes on at its host when the link is cut, so after a failure the host is asked how the step ended. */
async function recall(tab: Tab, failure: unknown, recallStep: () => Promise<Landed> | undefined): Promise<Landed> {
  for (let tries = 0; tab.host && tries < RECALLS; tries++) {
    do await new Promise((resolve) => setTimeout(resolve, RECALL_MS));
    while (isAway(useApp.getState(), tab));
    const landed = await recallStep()?.catch(() => undefined);
    if (landed) return landed;
  }
  return notLanded(failure);
}

async function follow(
  { id, title, branch }: Tab,
  label: string,
  accepted: string[],
  step: Promise<Landed>,
): Promise<void> {
  useLandings.setState({ [id]: { taking: label } });
  const landed = await step;
  const outcome = { ...landed, label, accepted: [...accepted, ...(landed.doubtful ?? [])] };
  useLandings.setState({ [id]: { outcome: openFor.has(id) || !landed.isDone ? outcome : undefined } });
  if (!openFor.has(id) && !landed.isDone) showFailure(`${branch ?? title}: ${landed.summary} ${SEE_WHY}`);
}

/** From uncommitted work to a worktree that can go, a step at a time. */
export function LandDialog({ tab, title }: { tab: Tab; title: string }): ReactElement {
  const { id } = tab;
  const { taking, outcome } = useLandings((all) => all[id]) ?? {};
  const [typed, setTyped] = useState<string>();
  useEffect(() => followWhileOpen(id), [id]);
  const [stepsEnded, setStepsEnded] = useState(0);
  const isHostAway = useApp((state) => isAway(state, tab));
  const { value: looked, failure } = useLoaded(
    async () => ({ landing: await request('landing.read', { dir: tab.checkout }), after: outcome }),
    [id, outcome, stepsEnded, isHostAway],
  );
  const landing = looked?.landing;
  const running = useRunningWrites(landing?.root, landing !== undefined).filter(({ root }) => root === landing?.root);
  // Another session in this checkout may have begun a step, and this looks again when that ends.
  const isOthers = !taking && !outcome && running.length > 0;
  useEffect(() => (isOthers ? () => setStepsEnded((count) => count + 1) : undefined), [isOthers]);
  const isBusy = taking !== undefined || isOthers || !looked || looked.after !== outcome;
  const subject = landing?.prompt?.trim().split('\n', 1)[0]?.slice(0, SUBJECT_CHARACTERS);
  const message =
    typed ??
    (landing && localStorage.getItem(keptMessage(landing.root))) ??
    (landing?.commits ? undefined : subject) ??
    '';

  const commitStep = ({ root, tree, branch, commit }: Landing): Step => ({
    label: 'Commit',
    async run(order) {
      const committed = await request('landing.commit', { dir: root, tree, branch, commit, message, ...order });
      if (committed.isDone) localStorage.removeItem(keptMessage(root));
      return committed;
    },
  });
  const hasUncommitted = Boolean(landing?.uncommitted.length || landing?.isMerging);
  const isPushed = Boolean(outcome?.isDone && outcome.label.startsWith('Push'));
  const steps = !landing ? [] : hasUncommitted ? [commitStep(landing)] : landingSteps(landing, isPushed);
  const take = (step: Step, accepted: string[] = []): void => {
    const order = { accepted, stepId: crypto.randomUUID() };
    const taken =
      !isBusy &&
      step.run(order)?.catch((error: unknown) => recall(tab, error, () => step.run({ ...order, isRecall: true })));
    if (taken) void follow(tab, step.label, accepted, taken);
  };
  const conflicts = tab.conflicts
    .filter(({ other, isMerging }) => other === landing?.base && !isMerging)
    .map(describeConflict);
  const stoppedStep = outcome?.doubtful && steps.find(({ label }) => label === outcome.label);
  return (
    <Dialog title={title} className="wide landing">
      <p className={failure ? 'warn selectable' : 'dim selectable'}>
        {failure ?? (landing ? describeStanding(landing) : 'Looking…')}
      </p>
      {landing && landing.uncommitted.length > 0 && <PathList label="Files to commit" paths={landing.uncommitted} />}
      {[...(landing?.warnings ?? []), ...conflicts].map((warning) => (
        <p key={warning} className="warn selectable">
          {warning}
        </p>
      ))}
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
      {(taking || isOthers ? running : []).map((write) => (
        <RunningWriteView key={write.id} write={write} />
      ))}
      {outcome && !taking && (
        <Outcome
          key={outcome.summary}
          tab={tab}
          outcome={outcome}
          goOn={stoppedStep && (() => take(stoppedStep, outcome.accepted))}
        />
      )}
      <footer className="row">
        <span className="grow dim">{taking && running.length === 0 && `${taking}…`}</span>
        <Button label="Close" onClick={closeDialog} />
        {steps.map((step) => (
          <Button
            key={step.label}
            kind={step === steps.at(-1) ? 'primary' : 'plain'}
            label={step.label}
            disabled={isBusy}
            // The next step's button takes this one's position, and a double click must not reach it.
            onClick={({ detail }) => detail < 2 && take(step)}
          />
        ))}
      </footer>
    </Dialog>
  );
}

export function showLanding(dir: string): void {
  const tab = useApp.getState().tabs.find(({ checkout }) => checkout === dir);
  if (tab) showDialog(<LandDialog tab={tab} title="Land this work" />);
}
