import type { ReactElement } from 'react';
import { Button } from '../ui/Button';
import type { TaskForm } from './use-task-form';

interface Props {
  form: TaskForm;
  /** What the last start said. */
  started?: string;
  /** It is shown elsewhere, and so is left out here. */
  problem?: string;
}

/** What the user should know before a task starts. */
export function StartNotes({ form: { options, choices, outlook, change }, started, problem }: Props): ReactElement {
  const { agents, plansFirst, prefersLocal, topic } = choices;
  const { remarks = [], localBase } = outlook.value ?? {};
  const cannotPlan = options.value?.agents.flatMap(
    ({ id, whyNoPlan }) => (plansFirst && agents.includes(id) && whyNoPlan) || [],
  );
  const notes = [
    ...(cannotPlan ?? []),
    ...(topic?.remarks ?? []),
    ...remarks,
    ...(outlook.failure ? [outlook.failure] : []),
  ];
  return (
    <div className="task-notes selectable" role="status">
      {started && <p>{started}</p>}
      {notes
        .filter((note) => note !== problem)
        .map((note) => (
          <p key={note}>{note}</p>
        ))}
      {localBase && (
        <Button
          kind="link"
          label={`Start from your ${localBase} instead`}
          onClick={() => change({ prefersLocal: true })}
        />
      )}
      {prefersLocal && (
        <Button kind="link" label="Start from the remote’s instead" onClick={() => change({ prefersLocal: false })} />
      )}
    </div>
  );
}
