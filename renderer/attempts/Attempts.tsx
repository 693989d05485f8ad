import './attempts.css';
import type { TaskView } from '@shared/task';
import { type ReactElement, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useApp } from '../base/app-store';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { Empty } from '../ui/Empty';
import { formatCount } from '../ui/format';
import { AttemptColumn } from './AttemptColumn';
import { Difference } from './Difference';
import { KeepDialog } from './KeepDialog';
import { nameOf, nameOfOriginal } from './names';
import { OriginalColumn } from './OriginalColumn';

function AttemptsDialog({ group }: { group: string }): ReactElement {
  const tasks = useApp(useShallow((state) => state.tasks.filter((task) => task.group === group)));
  const [showsDifference, setShowsDifference] = useState(false);
  const [prompt, setPrompt] = useState<string>();
  const hasChoice = tasks.length > 1;
  const hasRetries = tasks.some(({ retryOf }) => retryOf);
  const original = tasks.find(({ retryOf }) => retryOf && !retryOf.isTask)?.retryOf;
  const retriesOf = (dir: string): TaskView[] => tasks.filter(({ retryOf }) => retryOf?.dir === dir);
  const sides = [
    ...(original
      ? [{ dir: original.dir, name: original.branch ?? nameOfOriginal(original), label: nameOfOriginal(original) }]
      : []),
    ...tasks.map((task) => ({ dir: task.dir, name: task.branch, label: nameOf(task) })),
  ];
  const isDifference = showsDifference && sides.length > 1;
  const sharedPrompt = hasRetries ? undefined : prompt;
  const keep = (kept: TaskView): void =>
    showDialog(
      <KeepDialog kept={kept} others={tasks.filter((task) => task !== kept)} onCancel={() => showAttempts(group)} />,
    );
  const chip = (label: string, shows: boolean): ReactElement => (
    <button
      type="button"
      className="chip"
      aria-pressed={isDifference === shows}
      onClick={() => setShowsDifference(shows)}
    >
      {label}
    </button>
  );
  return (
    <Dialog title="Compare attempts" className="comparing attempts">
      <div className="row">
        {chip(formatCount(sides.length, 'attempt'), false)}
        {sides.length > 1 && chip('Difference', true)}
        <p className="grow clip dim" title={sharedPrompt}>
          {sharedPrompt}
        </p>
      </div>
      {tasks.length === 0 && <Empty title="These attempts have all been archived" />}
      <div className="attempt-columns" hidden={isDifference || tasks.length === 0}>
        {original && <OriginalColumn original={original} retries={retriesOf(original.dir)} />}
        {tasks.map((task) => (
          <AttemptColumn
            key={task.id}
            task={task}
            isAmongRetries={hasRetries}
            retries={retriesOf(task.dir)}
            onPrompt={setPrompt}
            onKeep={hasChoice ? keep : undefined}
          />
        ))}
      </div>
      {isDifference && <Difference sides={sides} />}
      <footer>
        <Button label="Close" onClick={closeDialog} />
      </footer>
    </Dialog>
  );
}

export function showAttempts(group: string): void {
  showDialog(<AttemptsDialog key={group} group={group} />);
}
