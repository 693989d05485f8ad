// Several logins of one agent, and what is left of each one's quota.
import { z } from 'zod';
import { request } from './calls';
import { Folder, Id } from './ids';
import { shownTo } from './request-parts';
import { Quota } from './session';

/** What a request or a flag calls the agent as the user's shell has it. */
export const USUAL_ACCOUNT = 'default';

/** How long after a quota's reset work goes on, since our clock and the service's need not agree. */
export const RESET_MARGIN_MS = 5000;

export const AccountView = z.object({
  agent: Id,
  agentName: z.string(),
  name: z.string(),
  /** Where its agent keeps the login. Absent for the usual account. */
  folder: z.string().optional(),
  /** As one of its sessions last reported them, at `reportedAt`. */
  quotas: z.array(Quota).max(8),
  reportedAt: z.string().optional(),
  /** The workspaces in which it is the one that was last picked. */
  pickedIn: z.array(Folder),
});
export type AccountView = z.infer<typeof AccountView>;

/** The window with the least left, among those that have not reset since. */
export function tightestQuota(
  { quotas, reportedAt }: Pick<AccountView, 'quotas' | 'reportedAt'>,
  now: number,
): Quota | undefined {
  const endOf = ({ resetsAt, windowMinutes }: Quota): number =>
    resetsAt ? Date.parse(resetsAt) : Date.parse(reportedAt ?? '') + windowMinutes * 60_000;
  return quotas
    .filter((quota) => endOf(quota) > now)
    .sort((a, b) => a.leftPercent - b.leftPercent || endOf(b) - endOf(a))[0];
}

/** As in "Claude Code (work)". */
export function nameWithAccount(agentName: string, account: string | null | undefined): string {
  return account && account !== USUAL_ACCOUNT ? `${agentName} (${account})` : agentName;
}

/** `dir` is any folder on the machine that has the account. */
const account = z.object({ dir: Folder.optional(), agent: z.string(), name: z.string() });

export const accountRequests = {
  /** Opens its sign-in too. Without a `folder`, it gets a new one in the home folder. */
  'accounts.add': request(account.extend({ folder: z.string().optional(), ...shownTo })),
  'accounts.signIn': request(account.extend(shownTo)),
  /** Its folder stays. */
  'accounts.remove': request(account),
};
