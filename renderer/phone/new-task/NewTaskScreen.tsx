import '../../new-task/new-task.css';
import './new-task-screen.css';
import { messageOf } from '@shared/errors';
import { type ReactElement, useRef } from 'react';
import { AccountSelect } from '../../base/account-controls';
import { useApp } from '../../base/app-store';
import { showFailure } from '../../base/failures';
import { useIsReachable } from '../../base/reachable';
import { useUnsent } from '../../base/unsent';
import { PromptBox } from '../../new-task/PromptBox';
import { foldersForTasks, labelFolders } from '../../new-task/repository-choices';
import { StartNotes } from '../../new-task/StartNotes';
import { NO_AGENT, startTask } from '../../new-task/start-task';
import { PlanFirstField } from '../../new-task/TaskFields';
import { useTaskDraft } from '../../new-task/task-draft';
import { forgetEdits, type TaskForm, useTaskForm } from '../../new-task/use-task-form';
import { WhenField } from '../../new-task/WhenField';
import { Button } from '../../ui/Button';
import { inform } from '../../ui/Dialog';
import { Problem } from '../../ui/Problem';
import { Select } from '../../ui/Select';
import { showList, useScreen } from '../navigation';
import { ScreenHeading } from '../ScreenHeading';
import { useStart } from './start-state';

function isOnShow(): boolean {
  const { list, session } = useScreen.getState();
  return list === 'new-task' && !session;
}

async function start(form: TaskForm, skipsFetch: boolean): Promise<void> {
  useStart.setState({ isUnderWay: true }, true);
  try {
    const made = await startTask(form, { skipsFetch });
    useStart.setState({ mayGoUnfetched: made.outcome === 'not-fetched' });
    if (made.outcome === 'not-fetched') throw new Error(made.problem);
    if (made.outcome !== 'started') return;
    forgetEdits();
    if (isOnShow()) showList('tasks');
    const unseen = made.remarks.filter((remark) => !form.outlook.value?.remarks.includes(remark));
    if (unseen.length > 0) inform(`Started ${made.branches.join(', ')}`, ...unseen);
  } catch (error) {
    useStart.setState({ problem: messageOf(error) });
    if (!isOnShow()) showFailure(error);
  } finally {
    useStart.setState({ isUnderWay: false });
  }
}

function Choice(props: Parameters<typeof Select<string>>[0]): ReactElement {
  return (
    <div className="task-choice">
      <span className="caption">{props.label}</span>
      <Select {...props} />
    </div>
  );
}

export function NewTaskScreen(): ReactElement {
  const app = useApp();
  // The tab that was last opened here says little of where the next task goes.
  const folders = foldersForTasks({ ...app, activeWorkspace: app.tasks.at(-1)?.workspace });
  const [picked, pick] = useUnsent('task repository');
  const folder = folders.includes(picked) ? picked : folders[0];
  const form = useTaskForm(folder);
  const { options, choices, branches, outlook, change } = form;
  const onOffer = options.value?.agents ?? [];
  const box = useRef<HTMLTextAreaElement>(null);
  const hasPrompt = useTaskDraft(({ prompt }) => prompt.trim() !== '');
  const { isUnderWay, problem, mayGoUnfetched } = useStart();
  const canStart = useIsReachable() && hasPrompt && options.value !== undefined && !isUnderWay;
  // Attempts by several agents are compared at the desk, so a phone starts one.
  const agents = choices.agents.slice(0, 1);
  const withOneAgent = {
    ...form,
    choices: { ...choices, agents },
    settled: async () => ({ ...(await form.settled()), agents }),
  };
  return (
    <>
      <ScreenHeading title="New task" />
      <section className="new-task task-form scroller" aria-label="New task">
        <PromptBox dir={options.value?.dir ?? folder} box={box} />
        <Choice
          label="Repository"
          value={folder ?? ''}
          options={labelFolders(folders, app.homeFolder)}
          onChange={pick}
        />
        <div className="row">
          <Choice
            label="Base"
            value={choices.base}
            options={[...new Set([choices.base, ...branches])].map((name) => [name, name || 'What is checked out'])}
            onChange={(base) => change({ base, prefersLocal: false })}
          />
          <Choice
            label="Agent"
            value={agents[0] ?? ''}
            options={onOffer.map(({ id, name }) => [id, choices.models[id] ? `${name} (${choices.models[id]})` : name])}
            onChange={(agent) => change({ agents: [agent] })}
          />
        </div>
        <AccountSelect
          dir={folder}
          agent={agents[0]}
          picked={choices.accounts[agents[0] ?? '']}
          onChange={(account) => change({ accounts: { [agents[0] ?? '']: account } })}
        />
        <WhenField {...choices} dir={folder} onChange={change} />
        <div className="row">
          <PlanFirstField plansFirst={choices.plansFirst} onChange={change} />
          <span className="grow clip dim origin">{outlook.value && `Starts from ${outlook.value.from}`}</span>
        </div>
        <StartNotes form={withOneAgent} problem={problem} />
      </section>
      <footer className="task-start">
        <Problem text={problem ?? options.failure ?? (options.value && onOffer.length === 0 ? NO_AGENT : undefined)} />
        {mayGoUnfetched && (
          <Button label="Start without fetching" disabled={!canStart} onClick={() => void start(withOneAgent, true)} />
        )}
        <Button
          kind="primary"
          label={isUnderWay ? 'Starting…' : choices.when === 'now' ? 'Start task' : 'Queue task'}
          disabled={!canStart}
          onClick={() => void start(withOneAgent, false)}
        />
      </footer>
    </>
  );
}
