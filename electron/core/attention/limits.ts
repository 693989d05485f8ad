import { nameWithAccount } from '@shared/accounts';
import type { InboxItem } from '@shared/app-state';
import { nameFiles } from '@shared/task';
import type { Sessions } from '../sessions/sessions';

/** The sessions that one account's limit has stopped are one item, under the key of the one that it stopped first. */
export function withLimitsJoined(items: InboxItem[], sessions: Pick<Sessions, 'get'>): InboxItem[] {
  const stopped = items.filter(({ kind }) => kind === 'limit').sort((a, b) => a.since.localeCompare(b.since));
  const byAccount = Map.groupBy(stopped, ({ sessionId = '' }) => {
    const { agent, record } = sessions.get(sessionId);
    return nameWithAccount(agent.name, record.account);
  });
  const joined = [...byAccount].flatMap(([account, group]): InboxItem[] => {
    const [first] = group;
    const limited = group.flatMap(({ sessionId }) => sessionId ?? []);
    if (!first || group.length === 1) return group.map((item) => ({ ...item, limited }));
    const text = nameFiles(group.map(({ title }) => title));
    return [{ ...first, limited, title: `${group.length} sessions of ${account}`, text }];
  });
  return [...items.filter(({ kind }) => kind !== 'limit'), ...joined];
}
