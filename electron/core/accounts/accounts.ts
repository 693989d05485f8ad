import { mkdir } from 'node:fs/promises';
import { type AccountView, USUAL_ACCOUNT } from '@shared/accounts';
import { messageOf, Refusal, UsageError } from '@shared/errors';
import type { ConversationRef } from '@shared/page';
import { isBusy, isLive } from '@shared/session';
import type { Audience } from '@shared/viewers';
import { accountsOf, findAccount, variablesOf } from '../../agents/accounts';
import { type Agent, homeVariablesOf } from '../../agents/agent';
import { type AgentRegistry, CODING_AGENTS } from '../../agents/registry';
import type { Environment } from '../../system/processes/environment';
import type { Session } from '../sessions/session';
import type { SessionDetails, SessionRecord } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import type { SettingsStore } from '../settings/settings-store';
import type { Quotas } from './quotas';

type HomeVariables = SessionRecord['homeVariables'];

interface Parts {
  sessions: Sessions;
  agents: AgentRegistry;
  settings: SettingsStore;
  quotas: Quotas;
  environmentIn(dir: string): Promise<Environment>;
  openSession(agent: Agent, dir: string, args: string[], details: SessionDetails): Promise<Session>;
  carry(conversation: ConversationRef, from: HomeVariables, to: HomeVariables): Promise<void>;
  /** The branch of a task that has yet to start on this account. */
  taskWaitingOn(agent: string, account: string): string | undefined;
  warn(message: string): void;
}

/** Adds accounts, opens their sign-ins, and moves a session from one to another. */
export class Accounts {
  private readonly moving = new WeakSet<Session>();

  constructor(private readonly parts: Parts) {
    parts.sessions.on('session-change', (session) => {
      const { record, state, observation } = session;
      if (record.moved && !record.moved.isAccepted && state === 'idle' && observation.turns)
        session.note({ moved: { ...record.moved, isAccepted: true } });
    });
  }

  get views(): AccountView[] {
    const { settings, quotas, agents } = this.parts;
    const { accounts, workspaceAccounts } = settings.current;
    return [...new Set([...CODING_AGENTS.map(({ id }) => id), ...accounts.map(({ agent }) => agent)])].flatMap((id) => {
      const own = accountsOf(id, settings.current);
      if (own.length === 0 && quotas.of(id, USUAL_ACCOUNT).quotas.length === 0) return [];
      const agent = agents.forStoredSession(id);
      return [{ name: USUAL_ACCOUNT, env: {} as Environment }, ...own].map(({ name, env }) => ({
        agent: id,
        agentName: agent.name,
        name,
        folder: env[agent.account?.variable ?? ''],
        ...quotas.of(id, name),
        pickedIn: workspaceAccounts.flatMap((each) =>
          each.agent === id && each.account === name ? each.workspace : [],
        ),
      }));
    });
  }

  async add(agent: Agent, name: string, folder: string | undefined): Promise<void> {
    const { settings } = this.parts;
    if (!agent.account) throw new UsageError(`Recto does not know where ${agent.name} keeps its login.`);
    if (!name) throw new UsageError('Give the account a name.');
    const slug = name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-');
    const account = { name, agent: agent.id, env: { [agent.account.variable]: folder || `~/.${agent.id}-${slug}` } };
    await settings.change({ accounts: [...settings.current.accounts, account] });
  }

  /** The agent's own sign-in, in a tab. */
  async signIn(agent: Agent, name: string, dir: string, shownTo: Audience): Promise<void> {
    const { settings, agents, environmentIn, openSession, warn } = this.parts;
    const { account: own, program } = agent;
    if (!own || !program) throw new UsageError(`Recto does not know how ${agent.name} signs in.`);
    const variables = variablesOf(findAccount(agent, name, settings.current));
    const folder = variables[own.variable];
    // Codex refuses a home that does not exist.
    if (folder) await mkdir(folder, { recursive: true, mode: 0o700 });
    await openSession(agents.get('command'), dir, [program.command, ...own.signIn], {
      title: `Sign in to ${agent.name}: ${name}`,
      env: folder ? { [own.variable]: folder } : undefined,
      shownTo,
    });
    const inShell = await environmentIn(dir);
    const token = own.tokenVariables.find((variable) => inShell[variable] && !(variable in variables));
    if (token)
      warn(
        `Your shell sets ${token}, which ${agent.name} takes in place of the login of "${name}". Remove it there, or give the account its own in settings.json.`,
      );
  }

  async remove(agent: Agent, name: string): Promise<void> {
    const { settings, sessions, quotas } = this.parts;
    const account = findAccount(agent, name, settings.current);
    if (!account) throw new Refusal('The usual account cannot be removed.');
    const user = sessions.all.find(({ record }) => record.agent === agent.id && record.account === account.name);
    if (user) throw new Refusal(`"${user.title}" is on this account. Close it, or move it to another, first.`);
    const branch = this.parts.taskWaitingOn(agent.id, account.name);
    if (branch) throw new Refusal(`The task ${branch} waits to start on this account. Start or archive it first.`);
    const { accounts, workspaceAccounts } = settings.current;
    await settings.change({
      accounts: accounts.filter((each) => each !== account),
      workspaceAccounts: workspaceAccounts.filter((each) => each.agent !== agent.id || each.account !== account.name),
    });
    quotas.forget(agent.id, account.name);
  }

  /** The agent is stopped before its conversation is copied, so only one copy ever runs. */
  async move(session: Session, name: string): Promise<void> {
    const { agent, record, state, observation } = session;
    const account = findAccount(agent, name, this.parts.settings.current);
    if (this.moving.has(session)) throw new Refusal(`"${session.title}" is being moved already.`);
    if (account?.name === record.account) return;
    if (isBusy(state) || state === 'starting')
      throw new Refusal(`"${session.title}" is in the middle of something. Stop its turn, or wait for the end.`);
    const goesOn = Boolean(observation.limit) || Boolean(record.moved && !record.moved.isAccepted && state === 'error');
    this.moving.add(session);
    try {
      const inShell = await this.parts.environmentIn(record.dir);
      const homeVariables = homeVariablesOf(agent, { ...inShell, ...record.env, ...variablesOf(account) });
      await session.stop();
      await this.resumeIn(session, { account: account?.name, homeVariables }, isLive(state));
      if (goesOn) session.note({ continueAt: new Date(0).toISOString() });
    } finally {
      this.moving.delete(session);
    }
  }

  private async resumeIn(
    session: Session,
    next: Pick<SessionRecord, 'account' | 'homeVariables'>,
    wasLive: boolean,
  ): Promise<void> {
    let hasArrived = false;
    const carry = async (): Promise<Partial<SessionRecord>> => {
      const { hasMessages, homeVariables: from, status } = session.record;
      if (hasMessages && JSON.stringify(from) !== JSON.stringify(next.homeVariables))
        await this.parts.carry(session.conversation, from, next.homeVariables);
      hasArrived = true;
      return { ...next, moved: { at: Date.now() }, status: { ...status, quotas: undefined }, continueAt: undefined };
    };
    await session.start(false, carry).catch(async (error: unknown) => {
      if (hasArrived) throw error;
      // The tab shows the reason.
      if (wasLive) await session.start().catch(() => {});
      throw new Error(
        `"${session.title}" was not moved, and stays on its account. ${messageOf(error)} "Continue with another agent…" hands its work to a new conversation.`,
      );
    });
    if (!hasArrived) throw new Refusal(`"${session.title}" was started again meanwhile, so it was not moved.`);
  }
}
