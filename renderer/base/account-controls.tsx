import { type AccountView, tightestQuota } from '@shared/accounts';
import type { Tab } from '@shared/app-state';
import type { ReactElement } from 'react';
import { Button } from '../ui/Button';
import { Select } from '../ui/Select';
import { useAttempt } from '../ui/use-attempt';
import { choiceOfAccounts, otherAccountsOf, rememberedAmong } from './accounts';
import { useApp } from './app-store';
import { request } from './bridge';
import { showFailure } from './failures';

/** As in "58% left". Undefined if no figure holds now. */
export function describeLeft(account: AccountView): string | undefined {
  const quota = tightestQuota(account, Date.now());
  return quota && `${Math.floor(quota.leftPercent)}% left`;
}

interface SelectProps {
  label?: string;
  dir: string | undefined;
  agent: string | undefined;
  /** Absent until the user has picked one. */
  picked: string | undefined;
  onChange(account: string): void;
}

/** Nothing, for an agent with one account. */
export function AccountSelect({ label = 'Account', dir, agent, picked, onChange }: SelectProps): ReactElement | null {
  const accounts = choiceOfAccounts(useApp(), dir, agent);
  if (accounts.length === 0) return null;
  return (
    <Select
      label={label}
      value={picked ?? rememberedAmong(accounts, dir)}
      options={accounts.map((each) => [
        each.name,
        [`Account: ${each.name}`, describeLeft(each)].filter(Boolean).join(' · '),
      ])}
      onChange={onChange}
    />
  );
}

/** One that cannot be moved says why, and the others still go. */
export async function moveToAccount(tabs: Tab[], account: string): Promise<void> {
  await Promise.all(tabs.map(({ id }) => request('sessions.moveToAccount', { id, account }).catch(showFailure)));
}

/** A button for each account that these sessions, which share one, could go on with. */
export function ContinueOn({ tabs, kind }: { tabs: Tab[]; kind?: 'link' }): ReactElement {
  const app = useApp();
  const { attempt, isBusy } = useAttempt();
  const others = tabs[0] ? otherAccountsOf(app, tabs[0]) : [];
  return (
    <>
      {others.map((account) => (
        <Button
          key={account.name}
          kind={kind}
          label={`Continue ${tabs.length > 1 ? 'all ' : ''}on ${account.name}`}
          title={describeLeft(account) ?? 'No figure for its quota yet'}
          disabled={isBusy}
          onClick={() => attempt(() => moveToAccount(tabs, account.name))}
        />
      ))}
    </>
  );
}
