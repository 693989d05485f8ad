import { messageOf } from '@shared/errors';
import { isLive } from '@shared/session';
import { cleanTitle } from '@shared/titles';
import type { Audience } from '@shared/viewers';
import {
  describeCommand,
  type Plan,
  type PlannedSession,
  type SavedWorkspace,
  type Started,
  type WorkspaceOffer,
} from '@shared/workspace';
import type { Agent } from '../../agents/agent';
import type { AgentRegistry } from '../../agents/registry';
import { checkFolder, exists, resolveFolder } from '../../system/files/files';
import { shellCommand } from '../../system/processes/command-line';
import type { Environment } from '../../system/processes/environment';
import { TaskQueue } from '../../system/scheduling';
import type { Writer } from '../../writer/writer';
import type { Session } from '../sessions/session';
import type { SessionDetails } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import { until } from '../sessions/waiting';
import type { Consents } from '../workspaces/consents';
import { findTmuxIde, findWorkspaceFiles } from '../workspaces/workspace-paths';

interface Services {
  sessions: Sessions;
  agents: AgentRegistry;
  writer: Pick<Writer, 'save'>;
  consents: Pick<Consents, 'isAgreed' | 'put'>;
  defaultArguments(agent: string): string[];
  loginEnvironment(): Promise<Environment>;
  openSession(agent: Agent, dir: string, args: string[], details: SessionDetails): Promise<Session>;
}

/** Starts what a workspace file lists, once the user has seen its commands and agreed. */
export class WorkingSets {
  private readonly queues = new Map<string, TaskQueue>();

  constructor(private readonly services: Services) {}

  async offerFor(dir: string): Promise<WorkspaceOffer | undefined> {
    if (!(await exists(dir))) return { kind: 'gone' };
    try {
      // The YAML parser is loaded only for a folder that has a file.
      const plan =
        (await findWorkspaceFiles(dir)) &&
        (await (await import('../workspaces/plan')).readPlan(dir, this.services.agents));
      const source = plan ? undefined : (await findTmuxIde(dir))?.source;
      const count = plan?.sessions.filter(({ key }) => !this.tabOf(key)).length;
      return count ? { kind: 'start', count } : source ? { kind: 'import', source } : undefined;
    } catch (error) {
      return { kind: 'problem', text: messageOf(error) };
    }
  }

  /** Undefined if the user has to agree first, which the window now asks. */
  async up(dir: string, shownTo: Audience): Promise<Started | undefined> {
    const plan = await (await import('../workspaces/plan')).requirePlan(dir, this.services.agents);
    const isAgreed = await this.services.consents.isAgreed(plan);
    this.services.sessions.show(plan.root, shownTo);
    if (isAgreed || this.missing(plan).length === 0) return this.start(plan, shownTo);
    // Agreeing starts the plan that the user was shown, whatever the file says by then.
    await this.services.consents.put(plan, async (hasAgreed) => void (hasAgreed && (await this.start(plan, shownTo))));
    return undefined;
  }

  async save(workspace: string, removesUnopened: boolean): Promise<SavedWorkspace> {
    const { sessions, writer, defaultArguments } = this.services;
    // Or saving would make the folder again.
    await checkFolder(workspace);
    const tabs = sessions.inWorkspace(workspace).filter(({ record }) => !record.planKey?.startsWith('before '));
    if (tabs.length === 0) throw new Error('This workspace has no sessions to save.');
    const { saveWorkspace } = await import('../workspaces/save-workspace');
    const saved = tabs.map(({ record, agent }) => ({ ...record, agent }));
    const { planKeys, ...outcome } = await saveWorkspace(writer, workspace, saved, defaultArguments, removesUnopened);
    for (const [at, tab] of tabs.entries()) tab.note({ planKey: planKeys[at] });
    return outcome;
  }

  private tabOf(key: string): Session | undefined {
    const { live, all } = this.services.sessions;
    return [...live, ...all].find(({ record }) => record.planKey === key);
  }

  private missing({ sessions }: Plan): PlannedSession[] {
    return sessions.filter(({ key }) => !isLive(this.tabOf(key)?.state ?? 'exited'));
  }

  private start(plan: Plan, shownTo: Audience): Promise<Started> {
    const queue = this.queues.get(plan.root) ?? new TaskQueue();
    this.queues.set(plan.root, queue);
    return queue.run(async () => {
      const missing = this.missing(plan);
      const running = plan.sessions.flatMap((each) => (missing.includes(each) ? [] : (this.tabOf(each.key)?.id ?? [])));
      if (missing.length > 0) await this.runBefore(plan, shownTo);
      const [started, failures]: [string[], string[]] = [[], []];
      for (const planned of missing) {
        await this.startOne(plan.root, planned).then(
          ({ id }) => started.push(id),
          (error: unknown) =>
            failures.push(`"${planned.title ?? describeCommand(planned)}" did not start. ${messageOf(error)}`),
        );
      }
      const front = this.tabOf((plan.sessions.find(({ focus }) => focus) ?? plan.sessions[0])?.key ?? '');
      if (front) this.services.sessions.show(front, shownTo);
      if (failures.length > 0) throw new Error(failures.join('\n'));
      return { started, running };
    });
  }

  /** In a tab, where its output can be read and the user can type to it. The tab stays if it fails. */
  private async runBefore({ root, before: line, env }: Plan, shownTo: Audience): Promise<void> {
    if (!line) return;
    const { sessions } = this.services;
    const tab = await this.startOne(root, {
      key: `before ${root}`,
      title: cleanTitle(`before: ${line}`),
      agent: 'command',
      args: [],
      line,
      dir: root,
      env,
      focus: true,
    });
    sessions.show(tab, shownTo);
    await until(sessions, () => !isLive(tab.state));
    const code = tab.exit?.code;
    if (code !== 0)
      throw new Error(
        `The "before" command ${code === undefined ? 'was stopped' : `failed with code ${code}`}, so no session was started: ${line}`,
      );
    // The command may have started a database for the sessions to use.
    tab.note({ sparesDetached: true });
    await sessions.close(tab, { canReopen: false });
  }

  private async startOne(
    workspace: string,
    { key: planKey, title, agent, line, dir, env, ...planned }: PlannedSession,
  ): Promise<Session> {
    const { sessions, agents, loginEnvironment, defaultArguments, openSession } = this.services;
    const args = line === undefined ? planned.args : shellCommand(line, await loginEnvironment());
    const tab = this.tabOf(planKey);
    if (tab?.record.agent !== agent)
      return openSession(agents.get(agent), dir, args, {
        workspace,
        planKey,
        env,
        title: title ?? (line && cleanTitle(line)),
      });
    // The tab's conversation goes on, as the file now has it.
    tab.setCommand({ env, dir: await resolveFolder(dir), args: [...defaultArguments(agent), ...args] });
    await sessions.start(tab);
    return tab;
  }
}
