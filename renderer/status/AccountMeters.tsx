import './status.css';
import { type AccountView, nameWithAccount, tightestQuota } from '@shared/accounts';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { formatAge, formatAgo, formatDuration, formatWindow } from '../ui/format';
import { useNow } from '../ui/use-now';
import { levelOfQuota, Meter } from './Meter';

function AccountMeter({ account, host, now }: { account: AccountView; host?: string; now: number }): ReactElement {
  const { agent, agentName, name, quotas, reportedAt = '' } = account;
  const onHost = host ? ` on ${host}` : '';
  const quota = tightestQuota(account, now);
  const windows = quotas.map(({ windowMinutes, leftPercent, resetsAt }) => {
    const waitMs = Date.parse(resetsAt ?? '') - now;
    const reset = waitMs > 0 ? `, resets in ${formatDuration(waitMs)}` : '';
    return `${formatWindow(windowMinutes)}: ${waitMs <= 0 ? 'has reset since' : `${Math.floor(leftPercent)}% left${reset}`}`;
  });
  const age = reportedAt ? `Reported ${formatAgo(reportedAt, now)}` : 'None of its sessions has reported a quota.';
  return (
    <li className="row small" title={[nameWithAccount(agentName, name) + onHost, ...windows, age].join('\n')}>
      <span className="grow clip dim">{nameWithAccount(agent, name) + onHost}</span>{' '}
      {quota ? (
        <span className="gauge" data-level={levelOfQuota(quota.leftPercent)}>
          <Meter percent={quota.leftPercent} level={levelOfQuota(quota.leftPercent)} />
          {Math.floor(quota.leftPercent)}% left
        </span>
      ) : (
        <span className="dim">{reportedAt ? 'has reset' : 'no figure'}</span>
      )}{' '}
      <span className="account-age dim">{reportedAt && formatAge(reportedAt, now)}</span>
    </li>
  );
}

/** An agent that reports no quota would only have meters that stay empty. */
function metered(accounts: AccountView[]): AccountView[] {
  return accounts.filter(({ agent }) => accounts.some((each) => each.agent === agent && each.reportedAt));
}

/** For each account, the window of its quota that has least left, and how old that figure is. */
export function AccountMeters(): ReactElement | null {
  const [own, hosts] = [useApp((state) => state.accounts), useApp((state) => state.hosts)];
  const now = useNow();
  const rows = [
    ...metered(own).map((account) => ({ account, host: undefined })),
    ...hosts.flatMap(({ name: host, machine }) => metered(machine.accounts).map((account) => ({ account, host }))),
  ];
  if (rows.length === 0) return null;
  return (
    <ul className="account-meters" aria-label="Quota">
      {rows.map((row) => (
        <AccountMeter key={`${row.host} ${row.account.agent} ${row.account.name}`} {...row} now={now} />
      ))}
    </ul>
  );
}
