import { homedir } from 'node:os';
import { USUAL_ACCOUNT } from '@shared/accounts';
import type { Side } from '@shared/app-state';
import type { ConversationRef } from '@shared/page';
import type { Audience } from '@shared/viewers';
import { findAccount, rememberedAccount } from '../../agents/accounts';
import { type Agent, homeVariablesOf } from '../../agents/agent';
import type { AgentChoices } from '../../agents/agent-choices';
import type { AgentRegistry } from '../../agents/registry';
import { exists, resolveFolder } from '../../system/files/files';
import type { Home } from '../../system/home/home';
import type { Environment } from '../../system/processes/environment';
import type { RunBoard } from '../runs/run-board';
import { runHolding } from '../runs/run-files';
import type { Session } from '../sessions/session';
import type { SessionDetails } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import type { SettingsStore } from '../settings/settings-store';

interface Parts {
  home: Home;
  sessions: Sessions;
  settings: SettingsStore;
  agents: AgentRegistry;
  agentChoices: AgentChoices;
  runs: Pick<RunBoard, 'get' | 'markSeen'>;
  /** What History reads the agents' stores by. */
  homeEnvironment(): Promise<Environment>;
  /** The account whose store has the conversation. Undefined for the usual one. */
  accountWith(conversation: ConversationRef): Promise<string | undefined>;
  /** The variables of the task whose worktree holds this folder. */
  variablesIn(dir: string): Environment | undefined;
}

/** Opens workspaces and sessions as the settings say, and remembers what was opened. */
export class Opener {
  constructor(private readonly parts: Parts) {}

  async openWorkspace(given: string, shownTo: Audience): Promise<void> {
    const { sessions, settings } = this.parts;
    const dir = await resolveFolder(given).catch(async (error: unknown) => {
      // The workspace's folder has gone, and its tabs would run on out of reach.
      if (sessions.inWorkspace(given).length > 0) return given;
      if (sessions.layout.workspaces.includes(given)) await this.closeWorkspace(given);
      throw error;
    });
    sessions.show(dir, shownTo);
    await settings.change({ recentFolders: settings.recentFoldersWith(dir) });
  }

  async closeWorkspace(dir: string): Promise<void> {
    const { sessions, settings } = this.parts;
    await sessions.closeWorkspace(dir);
    if (await exists(dir)) return;
    await settings.change({ recentFolders: settings.current.recentFolders.filter((each) => each !== dir) });
  }

  /** In the workspace that its folder belongs to, with the user's default arguments before `args`. */
  readonly openSession = async (
    agent: Agent,
    given: string,
    args: string[],
    details: SessionDetails = {},
  ): Promise<Session> => {
    const { sessions, settings } = this.parts;
    const dir = await resolveFolder(given);
    const { workspace = sessions.layout.workspaceFor(dir) } = details;
    const ofTask = this.parts.variablesIn(dir);
    const env = ofTask ? { ...details.env, ...ofTask } : details.env;
    const account = findAccount(agent, this.accountFor(agent, workspace, details.account), settings.current)?.name;
    const session = await sessions.create(agent, { ...details, workspace, dir, env, account }, [
      ...settings.argumentsOf(agent.id),
      ...args,
    ]);
    await settings.change({ recentFolders: settings.recentFoldersWith(workspace), showsWelcome: false });
    return session;
  };

  /** The name of the account that is picked, or else of the one that the workspace remembers. Throws if there is no such. */
  accountFor(agent: Agent, workspace: string, picked: string | undefined): string {
    const { current } = this.parts.settings;
    return (
      findAccount(agent, picked ?? rememberedAccount(agent.id, [workspace], current), current)?.name ?? USUAL_ACCOUNT
    );
  }

  /** Fills in the agent and folder that were left out. The agent that `open` succeeds with is the default from then on. */
  async openPicked(
    picked: { agent?: string; dir?: string; account?: string },
    open: (agent: Agent, dir: string) => Promise<Session>,
  ): Promise<Session> {
    const { settings, agents, agentChoices } = this.parts;
    const agent = agents.get(picked.agent ?? (await agentChoices.pick(settings.current.defaultAgent)));
    const session = await open(agent, picked.dir ?? homedir());
    const { workspace, account = USUAL_ACCOUNT } = session.record;
    if (picked.account !== undefined) await settings.rememberAccount(workspace, agent.id, account);
    if (agentChoices.all?.some(({ id }) => id === agent.id)) await settings.change({ defaultAgent: agent.id });
    return session;
  }

  async openShellBeside(session: Session, side: Side, shownTo: Audience): Promise<void> {
    const { sessions, agents } = this.parts;
    sessions.layout.checkRoomBeside(session.id);
    const { workspace } = session.record;
    const shell = await this.openSession(agents.get('shell'), (await session.locate()).working, [], { workspace });
    sessions.split(shell, session, side, shownTo);
  }

  async openConversation(
    conversation: ConversationRef,
    dir: string,
    isFork: boolean,
    shownTo: Audience,
  ): Promise<void> {
    const agent = this.parts.agents.get(conversation.agent);
    if (!agent.history) throw new Error(`${agent.name} keeps no history.`);
    if (!isFork && (await runHolding(this.parts.home, conversation)))
      throw new Error('A run is working in this conversation. Stop it, or fork it.');
    // The folder's own variables may name another store than the one that it was found in.
    const homeVariables = homeVariablesOf(agent, await this.parts.homeEnvironment());
    const account = (await this.parts.accountWith(conversation)) ?? USUAL_ACCOUNT;
    const args = agent.history.argumentsFor(conversation.id, isFork);
    await this.openSession(agent, dir, args, { homeVariables, account, shownTo });
  }

  async openRun(id: string, shownTo: Audience): Promise<void> {
    const { runs, agents } = this.parts;
    const { result, options, homeVariables } = runs.get(id).record;
    const agent = agents.get(options.agent);
    if (!result) throw new Error('The run is still going. Stop it, or wait for its end.');
    if (!result.conversationId || !agent.history) throw new Error('This run has no conversation to open.');
    // The run's permissions were for a run with nobody to ask, and do not carry over.
    const args = [
      ...agent.history.argumentsFor(result.conversationId, false),
      ...(options.model ? ['--model', options.model] : []),
    ];
    await this.openSession(agent, options.dir, args, {
      homeVariables,
      account: options.account ?? USUAL_ACCOUNT,
      shownTo,
    });
    await runs.markSeen(id);
  }
}
