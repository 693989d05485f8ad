// Turns what the user asked a task to wait for into what is stored with it.
import { nameWithAccount, tightestQuota } from '@shared/accounts';
import { Refusal } from '@shared/errors';
import type { TaskWait } from '@shared/task-wait';
import type { Agent } from '../../agents/agent';
import type { Quotas } from '../accounts/quotas';
import type { Hold, TaskRecords } from './task-records';

export function holdFor(
  wait: TaskWait,
  { agent, account, repository }: { agent: Agent; account: string; repository: string },
  { records, quotas }: { records: TaskRecords; quotas: Pick<Quotas, 'of'> },
): Hold {
  if (wait.until === 'room') return {};
  if (wait.until === 'time') return { at: Date.parse(wait.at) };
  if (wait.until === 'reset') {
    const { resetsAt } = tightestQuota(quotas.of(agent.id, account), Date.now()) ?? {};
    if (resetsAt) return { at: Date.parse(resetsAt), isReset: true };
    throw new Refusal(
      `${nameWithAccount(agent.name, account)} has not reported when its quota resets. Have the task wait for a time, or for room.`,
    );
  }
  const other = records.unarchived.find(
    (task) => task.top === wait.dir || (task.repository === repository && task.branch === wait.branch),
  );
  if (!other) throw new Refusal(`There is no open task "${wait.branch ?? wait.dir}" here. \`recto tasks\` lists them.`);
  return { after: { id: other.id, branch: other.branch } };
}
