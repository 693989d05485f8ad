import type { Parts } from '../parts';
import { agentIdOf } from '../sessions/lead';
import { updateTask } from '../tasks/updating';
import type { HandlersOf } from './handlers';

export function taskHandlers(parts: Parts): HandlersOf<'tasks' | 'worktrees'> {
  const { worktrees, board, leads, archive, fetching, records, writer, review } = parts;
  const { agents, agentChoices, settings, sessions, newTasks, waitingTasks } = parts;
  return {
    'tasks.list': async ({ withArchived }) => {
      await archive.reconcile();
      return [...(await board.readOpen()), ...(withArchived ? board.archived : [])];
    },
    'tasks.archived': () => archive.reconcile().then(() => board.archived),
    async 'tasks.add'({ agent: picked, account, worktree: branch, startedBy, ...given }) {
      const agent = agents.get(picked ?? (await agentChoices.pick(settings.current.defaultAgent)));
      const accounts = account === undefined ? {} : { [agent.id]: account };
      const parentId = agentIdOf(sessions.find(startedBy));
      const { task, remarks } = await newTasks.add(agent, { ...given, branch, accounts, parentId, shownTo: {} });
      await waitingTasks.look();
      const { wait, problem } = waitingTasks.of(task);
      const id = agentIdOf(leads.leadOf(task));
      return { id, branch: task.branch, dir: task.top, wait, remarks: problem ? [...remarks, problem] : remarks };
    },
    'tasks.startNow': ({ dir, viewer }) => waitingTasks.startNow(records.get(dir), { viewer }),
    'tasks.conflicts': () => board.listConflicts(),
    'tasks.open': async ({ dir }) => ({ id: (await leads.open(dir, {})).id }),
    'tasks.tell': ({ dir, text, viewer }) => leads.tell(dir, text, { viewer }),
    'tasks.update': ({ dir, commit }) =>
      updateTask({ records, board, writer, baseOf: review.changes.baseOf }, dir, commit),
    'tasks.archive': ({ dir, skipsTeardown, viewer }) => archive.archive(dir, skipsTeardown, { viewer }),
    'tasks.bringBack': ({ taskId, viewer }) => archive.bringBack(taskId, { viewer }),
    'tasks.fetch': ({ dir }) => fetching.fetchNow(dir),
    'tasks.keepFetching': ({ dir, isWanted }) => fetching.keep(dir, isWanted),
    'worktrees.list': ({ dir, isAlone }) => worktrees.list(dir, isAlone),
    'worktrees.remove': ({ dir, worktree, skipsTeardown, viewer }) =>
      worktrees.remove(dir, worktree, { skipsTeardown, shownTo: { viewer } }),
  };
}
