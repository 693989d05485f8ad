import type { TaskStart } from '@shared/new-task';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { clearStarted, imagesFor, noteModels, settledDraft } from './task-draft';
import { startingPointOf, type TaskForm } from './use-task-form';
import { waitOf } from './WhenField';

export const NO_AGENT = 'A task needs an agent, such as Claude Code, Codex or OpenCode.';

/** Starts what the form and the draft say. The draft is cleared only if a task has started. */
export async function startTask(
  form: TaskForm,
  way: { skipsFetch?: boolean; staysBehind?: boolean },
): Promise<TaskStart> {
  const [chosen, draft] = await Promise.all([form.settled(), settledDraft()]);
  if (chosen.agents.length === 0) throw new Error(form.options.value?.agents.length ? 'Choose an agent.' : NO_AGENT);
  const images = await imagesFor(chosen.dir, draft);
  const { topic, when, time, ...rest } = chosen;
  const wait = waitOf({ when, time });
  const accounts = Object.fromEntries(Object.entries(chosen.accounts).filter(([id]) => chosen.agents.includes(id)));
  const issue = topic?.isIssue ? topic.number : undefined;
  const { branchPrefix } = useApp.getState().settings;
  const task = {
    ...rest,
    ...startingPointOf(chosen),
    issue,
    wait,
    accounts,
    prompt: draft.prompt,
    images,
    branchPrefix,
  };
  const start = await request('newTask.start', { ...task, ...way });
  if (start.outcome !== 'started') return start;
  clearStarted(draft);
  noteModels(chosen.models);
  return start;
}
