import './new-task.css';
import { branchNameFor, withPrefix } from '@shared/branch-name';
import { splitPlace } from '@shared/places';
import { FETCHING_FROM, MAKING_WORKTREE } from '@shared/writes';
import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { useApp } from '../base/app-store';
import { isMac } from '../base/bridge';
import { act, showFailure } from '../base/failures';
import { RunningWriteView, useRunningWrites } from '../base/running-writes';
import { isStartingKey, STARTING_KEY } from '../base/starting-key';
import { useGoingOn } from '../base/use-going-on';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, inform, isDialogOpen } from '../ui/Dialog';
import { lastSegment } from '../ui/format';
import { Select } from '../ui/Select';
import { useAttempt } from '../ui/use-attempt';
import { PromptBox } from './PromptBox';
import { foldersForTasks, labelFolders } from './repository-choices';
import { SetUpChoice } from './SetUpChoice';
import { StartNotes } from './StartNotes';
import { startTask } from './start-task';
import { AgentFields, PlanFirstField, SuggestingField } from './TaskFields';
import { TopicField } from './TopicField';
import { useTaskDraft } from './task-draft';
import { forgetEdits, useTaskForm } from './use-task-form';
import { WhenField } from './WhenField';

interface Way {
  /** The dialog stays, and so does the tab in front. */
  addsAnother?: boolean;
  skipsFetch?: boolean;
}

/** A host's question about its workspace file is shown only while one of its workspaces is in front. */
function useConsentInSight(dir: string | undefined, isStarting: boolean): void {
  const { host } = splitPlace(dir ?? '');
  const isHidden = useApp(
    ({ hosts, consent }) => !consent && hosts.some(({ name, machine }) => name === host && machine.consent),
  );
  useEffect(() => void (dir && isStarting && isHidden && act('workspaces.open', { dir })), [dir, isStarting, isHidden]);
}

/** Without a `dir` it begins with the likeliest repository. */
export function NewTaskDialog({ dir: given }: { dir?: string }): ReactElement {
  const homeFolder = useApp((state) => state.homeFolder);
  const branchPrefix = useApp((state) => state.settings.branchPrefix);
  const [folders] = useState(() => foldersForTasks(useApp.getState()));
  const [folder, setFolder] = useState(given ?? folders[0]);
  const form = useTaskForm(folder);
  const { options, choices, branches, outlook, isFetching } = form;
  const dir = options.value?.dir ?? folder;
  const prompt = useTaskDraft((draft) => draft.prompt);
  const box = useRef<HTMLTextAreaElement>(null);
  const { attempt, isBusy, problem, setProblem } = useAttempt();
  /** How the user tried to start, if only the fetch stood in the way. */
  const [unfetched, setUnfetched] = useState<Way>();
  const [started, setStarted] = useState<string>();
  const goingOn = useGoingOn();
  const running = useRunningWrites(dir, isBusy).filter(({ doing }) =>
    [FETCHING_FROM, MAKING_WORKTREE].some((opening) => doing.startsWith(opening)),
  );
  useConsentInSight(dir, isBusy);

  const forgetProblem = (): void => {
    setProblem(undefined);
    setUnfetched(undefined);
  };
  const change: typeof form.change = (edit) => {
    forgetProblem();
    form.change(edit);
  };
  const run = async ({ addsAnother, skipsFetch }: Way): Promise<void> => {
    const start = await startTask(form, { skipsFetch, staysBehind: addsAnother });
    if (start.outcome === 'declined') return;
    if (start.outcome === 'not-fetched') {
      setUnfetched({ addsAnother });
      throw new Error(start.problem);
    }
    if (!addsAnother || !box.current) forgetEdits();
    const heading = `${start.isWaiting ? 'Queued' : 'Started'} ${start.branches.join(', ')}`;
    const unseen = start.remarks.filter((remark) => !outlook.value?.remarks.includes(remark));
    if (addsAnother && box.current) {
      setStarted([`${heading}.`, ...unseen].join('\n'));
      form.change({ branch: '', topic: undefined });
      form.refresh();
      box.current.focus();
    } else if (unseen.length === 0) {
      if (box.current) closeDialog();
    } else if (box.current || !isDialogOpen()) inform(heading, ...unseen);
    // The user has closed this dialog and opened another, which must stay.
    else showFailure(unseen.join('\n'));
  };
  const start = (way: Way): void => {
    if (isBusy) return;
    forgetProblem();
    setStarted(undefined);
    attempt(() =>
      goingOn('Still starting the new task…', run(way)).catch((error: unknown) => {
        if (box.current) throw error;
        showFailure(error);
      }),
    );
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isStartingKey(event)) start({ addsAnother: event.shiftKey });
  };

  const { agents, plansFirst } = choices;
  const verb = choices.when === 'now' ? 'Start' : 'Queue';
  const { from } = outlook.value ?? {};
  return (
    <Dialog title={dir ? `New task in ${lastSegment(dir)}` : 'New task'} className="wide new-task">
      <fieldset className="task-form" onKeyDown={onKeyDown}>
        <PromptBox dir={dir} from={from} box={box} />
        {dir && <TopicField key={dir} dir={dir} topic={choices.topic} box={box} onChange={change} />}
        <div className="task-fields">
          <div>
            <span className="caption">Repository</span>
            <Select
              label="Repository"
              value={dir ?? ''}
              options={labelFolders([...new Set([...folders, ...(dir ? [dir] : [])])], homeFolder)}
              onChange={(picked) => {
                forgetProblem();
                setFolder(picked);
              }}
            />
          </div>
          <div>
            <span className="caption">Base</span>
            <SuggestingField
              label="Base"
              value={choices.base}
              placeholder="What is checked out"
              suggestions={branches}
              onChange={(base) => change({ base, prefersLocal: false })}
            />
          </div>
          <div>
            <span className="caption">Branch</span>
            <SuggestingField
              label="Branch"
              value={choices.branch}
              placeholder={prompt.trim() ? withPrefix(branchPrefix, branchNameFor(prompt)) : 'New, or one that exists'}
              suggestions={branches.filter((each) => each !== choices.base)}
              onChange={(branch) => change({ branch })}
            />
          </div>
        </div>
        <AgentFields {...choices} dir={dir} onOffer={options.value?.agents ?? []} onChange={change} />
        <div className="row">
          <PlanFirstField plansFirst={plansFirst} onChange={change} />
          <WhenField {...choices} dir={dir} onChange={change} />
          <span className="grow clip dim origin">
            {isFetching ? 'Fetching…' : from && `${agents.length > 1 ? 'Each attempt starts' : 'Starts'} from ${from}`}
          </span>
        </div>
        <StartNotes form={{ ...form, change }} started={started} problem={problem} />
        {options.value && !choices.topic?.fork && (
          <SetUpChoice key={dir} dir={options.value.dir} onAnswered={() => box.current?.focus()} />
        )}
        {running.map((write) => (
          <RunningWriteView key={write.id} write={write} />
        ))}
        <footer className="row staying">
          <span className="grow warn selectable" role="alert">
            {problem ?? options.failure}
          </span>
          {unfetched && (
            <Button label="Start without fetching" onClick={() => start({ ...unfetched, skipsFetch: true })} />
          )}
          <Button label={isBusy ? 'Hide' : 'Cancel'} onClick={closeDialog} />
          <Button
            label={`${verb} and add another`}
            title={`${STARTING_KEY}${isMac ? '⇧' : 'Shift+'}Enter`}
            aria-disabled={isBusy}
            onClick={({ detail }) => detail < 2 && start({ addsAnother: true })}
          />
          <Button
            kind="primary"
            label={agents.length > 1 ? `${verb} ${agents.length} tasks` : `${verb} task`}
            title={`${STARTING_KEY}Enter`}
            aria-disabled={isBusy}
            onClick={({ detail }) => detail < 2 && start({})}
          />
        </footer>
      </fieldset>
    </Dialog>
  );
}
