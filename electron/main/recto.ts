import { EventEmitter } from 'node:events';
import { messageOf } from '@shared/errors';
import { Settings } from '@shared/settings';
import type { Agent } from '../agents/agent';
import { AgentChoices } from '../agents/agent-choices';
import { AgentRegistry, checkCustomAgents } from '../agents/registry';
import { Attention } from '../core/attention/attention';
import { Delivery } from '../core/delivery/delivery';
import { SessionPages } from '../core/delivery/session-pages';
import { WorkerRenderer } from '../core/pages/page-renderer';
import { PageStore } from '../core/pages/page-store';
import { RunBoard } from '../core/runs/run-board';
import { AfterLimit } from '../core/sessions/after-limit';
import { PortWatcher } from '../core/sessions/ports';
import { Restorer } from '../core/sessions/restore';
import type { Session } from '../core/sessions/session';
import type { SessionDetails } from '../core/sessions/session-record';
import { SESSIONS_FORMAT, type SessionsFile } from '../core/sessions/session-record';
import { Sessions } from '../core/sessions/sessions';
import { redirectTwinTabs } from '../core/sessions/twin-tabs';
import { sweepImages } from '../core/sessions/uploads';
import { WorkingSets } from '../core/workspaces/working-sets';
import { Workspaces } from '../core/workspaces/workspaces';
import type { Git } from '../git/git';
import { gitFor } from '../git/git';
import { BranchWatcher } from '../git/git-branch';
import { HostLink } from '../host/host-link';
import { resolveFolder } from '../system/files/files';
import { logError } from '../system/files/log';
import { describeInvalid, StoredFile } from '../system/files/stored-file';
import type { Home } from '../system/home/home';
import { installLaunchers } from '../system/home/launchers';
import { sweepRuntimes } from '../system/home/runtime';
import { type Environment, startEnvironment } from '../system/processes/environment';
import { readLoginEnvironment } from '../system/processes/login-environment';
import { splitWords } from '../system/processes/shell-words';
import { batch } from '../system/scheduling';
import { Messages } from './messages';
import { WindowPlace } from './window-place';

const SWEEP_MS = 6 * 3_600_000;
const RECENT_FOLDERS = 8;

/** The app's parts, put together. It emits `change` for each change to what the window shows, and `settled` after a burst of them. */
export class Recto extends EventEmitter<{ change: []; settled: []; settings: [] }> {
  readonly agents = new AgentRegistry(() => this.settings.customAgents);
  readonly agentChoices = new AgentChoices(this.agents, () => this.loginEnvironment);
  readonly renderer = new WorkerRenderer();
  readonly sessions: Sessions;
  readonly workspaces: Workspaces;
  readonly restorer: Restorer;
  readonly pages: PageStore;
  readonly delivery: Delivery;
  readonly sessionPages: SessionPages;
  readonly runs: RunBoard;
  readonly attention: Attention;
  readonly afterLimit: AfterLimit;
  readonly workingSets: WorkingSets;
  readonly ports: PortWatcher;
  readonly branches: BranchWatcher;
  readonly warn: (message: string) => void;

  private constructor(
    readonly home: Home,
    readonly messages: Messages,
    private readonly settingsFile: StoredFile<Settings>,
    private readonly sessionsFile: StoredFile<SessionsFile>,
    readonly windowFile: StoredFile<WindowPlace>,
    readonly host: HostLink,
    public loginEnvironment: Promise<Environment>,
  ) {
    super();
    const changed = (): void => void this.emit('change');
    this.warn = messages.add;

    this.sessions = new Sessions({
      ...{ home, host: this.host, file: sessionsFile, agents: this.agents },
      settings: () => this.settings,
      loginEnvironment: () => this.loginEnvironment,
      drain: (session) => this.sessionPages.drain(session),
    });
    this.workspaces = new Workspaces(this.sessions);
    this.restorer = new Restorer(home, this.sessions, this.host, this.warn);
    this.pages = new PageStore(home, { renderer: this.renderer, warn: this.warn });
    this.delivery = new Delivery(this.sessions, this.pages);
    this.sessionPages = new SessionPages(this.sessions, this.pages, this.delivery, this.warn, changed);
    this.runs = new RunBoard(home, this.warn);
    this.attention = new Attention(this.sessions, this.pages, this.delivery, this.runs);
    this.afterLimit = new AfterLimit(this.sessions, this.warn);
    this.branches = new BranchWatcher(changed);
    this.ports = new PortWatcher(this.sessions, this.host);
    this.workingSets = new WorkingSets({
      ...{ home, sessions: this.sessions, agents: this.agents, workspaces: this.workspaces, warn: this.warn },
      defaultArguments: (agent) => this.defaultArguments(agent),
      loginEnvironment: () => this.loginEnvironment,
      openSession: (...given) => this.openSession(...given),
    });
    // A session that is at work may publish at any moment.
    this.sessions.on(
      'session-change',
      ({ state, agent }) => state === 'working' && agent.hasConversations && this.renderer.warmUp(),
    );
    redirectTwinTabs(this.sessions, this.warn);
    this.on(
      'change',
      batch(() => this.settle(), 0),
    );
    for (const part of [
      messages,
      this.agentChoices,
      this.sessions,
      this.pages,
      this.delivery,
      this.runs,
      this.workingSets,
    ] as EventEmitter[])
      part.on('change', changed);
  }

  static async open(home: Home): Promise<Recto> {
    const messages = new Messages();
    // Before any file is awaited: Chromium is about to hold this thread, and the other core would be idle meanwhile.
    const host = new HostLink(home);
    host.client().catch(() => {});
    const login = askLoginShell(messages.add);
    const [settings, sessions, place] = await Promise.all([
      StoredFile.open(home.path('settings.json'), { version: 1, schema: Settings }, messages.add),
      StoredFile.open(home.path('sessions.json'), SESSIONS_FORMAT, messages.add),
      StoredFile.open(home.path('window.json'), { version: 1, schema: WindowPlace }, messages.add),
      installLaunchers(home).catch((error: unknown) =>
        messages.add(`webpane could not be set up. ${messageOf(error)}`),
      ),
    ]);
    return new Recto(home, messages, settings, sessions, place, host, login);
  }

  get settings(): Settings {
    return this.settingsFile.value;
  }

  async changeSettings(change: Record<string, unknown>): Promise<void> {
    const changed = Settings.safeParse({ ...this.settings, ...change });
    if (!changed.success) throw new Error(describeInvalid(changed.error));
    if ('agentArguments' in change) Object.values(changed.data.agentArguments).forEach(splitWords);
    if ('customAgents' in change) checkCustomAgents(changed.data.customAgents);
    this.settingsFile.value = changed.data;
    this.emit('settings');
    this.emit('change');
    if ('customAgents' in change) await this.agentChoices.find();
    await this.settingsFile.save();
  }

  async git(): Promise<Git> {
    return gitFor(await this.loginEnvironment);
  }

  async openWorkspace(folder: string): Promise<void> {
    const dir = await resolveFolder(folder);
    this.workspaces.show(dir);
    await this.rememberFolder(dir);
  }

  private defaultArguments(agent: string): string[] {
    return splitWords(this.settings.agentArguments[agent] ?? '');
  }

  private rememberFolder(dir: string): Promise<void> {
    const others = this.settings.recentFolders.filter((each) => each !== dir);
    return this.changeSettings({ recentFolders: [dir, ...others].slice(0, RECENT_FOLDERS) });
  }

  /** Opens a tab in the workspace that its folder belongs to, with the user's default arguments before `args`. */
  async openSession(agent: Agent, folder: string, args: string[], details: SessionDetails = {}): Promise<Session> {
    const dir = await resolveFolder(folder);
    const { workspace = this.workspaces.containing(dir) } = details;

    const session = await this.sessions.create(agent, { ...details, workspace, dir }, [
      ...this.defaultArguments(agent.id),
      ...args,
    ]);
    await this.rememberFolder(workspace);
    if (this.settings.showsWelcome) await this.changeSettings({ showsWelcome: false });
    return session;
  }

  async restore(): Promise<void> {
    void this.agentChoices.find();
    await this.restorer.restore();
    this.runs.load().catch(logError);
    const sweep = (): void => {
      sweepRuntimes(this.home).catch(logError);
      const { sessions, closed } = this.sessions.stored;
      sweepImages(
        this.home,
        [...sessions, ...closed].flatMap(({ draft }) => draft.images),
      ).catch(logError);
    };
    sweep();
    setInterval(sweep, SWEEP_MS);
  }

  /** Looks again, for an agent that was installed since the app started. */
  async refreshAgents(): Promise<void> {
    this.loginEnvironment = Promise.resolve(await askLoginShell(this.warn));
    await this.agentChoices.findAfresh();
  }

  async prepareToQuit(stopAgents: boolean): Promise<void> {
    await this.restorer.prepareToQuit(stopAgents);
    await Promise.all([
      this.sessionsFile.save(),
      this.settingsFile.save(),
      this.windowFile.save(),
      this.pages.settled(),
    ]);
  }

  private settle(): void {
    this.branches.follow(this.sessions.active?.record.dir);
    this.attention.update();
    this.emit('settled');
  }
}

async function askLoginShell(warn: (message: string) => void): Promise<Environment> {
  const { env, problem } = await readLoginEnvironment(startEnvironment);
  if (problem) warn(problem);
  return env;
}
