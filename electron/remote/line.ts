import { EventEmitter } from 'node:events';
import { messageOf, Refusal } from '@shared/errors';
import type { HostView } from '@shared/hosts';
import type { Home } from '../system/home/home';
import { NoReplyError } from '../system/link/link';
import { childEnvironment, type Environment } from '../system/processes/environment';
import { Connection } from './connection';
import { RemovedError, reachCore } from './install/reach-core';
import { findAskpass } from './ssh/askpass-program';
import { Prompts } from './ssh/prompts';
import { isSignInRefusal, RemoteShell } from './ssh/remote-shell';
import { sshCommand } from './ssh/ssh-command';
import type { Call, HostEvent } from './wire';

/** The wait before another try is a tenth of the time since the link was last sound, within these. */
const RETRY_MS = { least: 250, most: 30_000 };
/** A connection that lasts less than this does not count as the link being back. */
const SOUND_MS = 3000;
const AFTER_SLEEP_MS = 2000;

export interface LineOptions {
  home: Home;
  loginEnvironment(): Promise<Environment>;
  /** False where there is no window to ask in. */
  canPrompt: boolean;
}

type Status = Pick<HostView, 'state' | 'problem' | 'progress' | 'isHalted' | 'isAskedFor' | 'isRemoved' | 'notes'>;

interface Attempt {
  cancel: AbortController;
  done: Promise<void>;
  hasPrompted: boolean;
}

/** The way to one host: it connects, and connects again by itself unless that would need the user. */
export class Line extends EventEmitter<{ change: []; connected: [Connection]; event: [HostEvent] }> {
  status: Status = { state: 'connecting', isHalted: false, isAskedFor: false, notes: [] };
  connection: Connection | undefined;
  readonly prompts: Prompts;
  private attempt: Attempt | undefined;
  private retry: NodeJS.Timeout | undefined;
  private downSince = Date.now();
  /** After a stall, the user's ControlMaster may be dead and still listen. Each try through it would then time out. */
  private avoidsMaster = false;

  constructor(
    private readonly target: { name: string; key: string; folder?: string; isKnown: boolean },
    private readonly options: LineOptions,
  ) {
    super();
    this.setMaxListeners(0);
    this.prompts = new Prompts(options.home, `ssh-${target.key}`, () => this.onPrompt());
  }

  /** Throws if there is none. */
  get connected(): Connection {
    if (this.connection) return this.connection;
    throw new NoReplyError(`${this.target.name} is not reachable now.`);
  }

  readonly call: Call = async (name, input) => this.connected.call(name, input);

  /** For the user's own request. Throws the reason if it fails. */
  async connect(): Promise<void> {
    if (this.connection) return;
    this.set({ state: 'connecting', problem: undefined, isHalted: false, isAskedFor: true });
    await this.begin();
    if (!this.connection) throw new Error(`${this.target.name}: ${this.status.problem}`);
  }

  /** Tries at once, unless it waits for the user. */
  hurry(): void {
    if (!this.connection && !this.status.isHalted) void this.begin();
  }

  /** A connection from before a sleep is most likely dead, and the heartbeat would take a while to say so. */
  wake(): void {
    const { connection } = this;
    this.downSince = Date.now();
    this.hurry();
    if (!connection) return;
    const timer = setTimeout(() => connection.close('It did not answer after the sleep.'), AFTER_SLEEP_MS);
    connection.greet().then(
      () => clearTimeout(timer),
      () => {},
    );
  }

  /** The next loss of the connection is the last. */
  stayDown(): void {
    this.set({ isHalted: true });
  }

  /** Until the next `connect`. Its sessions go on. */
  async halt(problem: string): Promise<void> {
    clearTimeout(this.retry);
    this.set({ state: 'unreachable', problem, isHalted: true });
    this.attempt?.cancel.abort(new Refusal(problem));
    this.connection?.close(problem);
    await Promise.all([this.attempt?.done, this.connection?.closed]);
  }

  private set(change: Partial<Status>): void {
    this.status = { ...this.status, ...change };
    this.emit('change');
  }

  private onPrompt(): void {
    const { shown } = this.prompts;
    if (shown && this.attempt) this.attempt.hasPrompted = true;
    if (shown && shown.kind !== 'notice' && !this.options.canPrompt)
      this.attempt?.cancel.abort(new Refusal(`ssh has a question, which only the window can ask:\n${shown.text}`));
    this.emit('change');
  }

  private begin(): Promise<void> {
    if (this.attempt) return this.attempt.done;
    clearTimeout(this.retry);
    const cancel = new AbortController();
    const end = (): void => {
      this.attempt = undefined;
      this.prompts.clear();
    };
    const done = this.reach(cancel.signal).then(
      (connection) => {
        end();
        this.use(connection);
      },
      (error: unknown) => {
        const needsUser = this.attempt?.hasPrompted || !this.target.isKnown;
        const cause: unknown = cancel.signal.reason ?? error;
        end();
        if (cause instanceof RemovedError) this.status.isRemoved = true;
        this.lose(messageOf(cause), needsUser || cause instanceof Refusal);
      },
    );
    this.attempt = { cancel, done, hasPrompted: false };
    return done;
  }

  private async reach(signal: AbortSignal): Promise<Connection> {
    const { name, folder } = this.target;
    const { home, loginEnvironment } = this.options;
    // Only an attempt that the user began may install Recto where there is none: someone may have erased it.
    const isUpgradeOnly = !this.status.isAskedFor;
    const env = childEnvironment(await loginEnvironment());
    const askpass = await findAskpass(home, env);
    const options = [...(this.avoidsMaster ? ['ControlPath=none'] : []), ...(askpass.problem ? ['BatchMode=yes'] : [])];
    const [command, asking] = await Promise.all([sshCommand(name, env, options), this.prompts.listen(env)]);
    signal.throwIfAborted();
    const prompting = askpass.problem ? {} : { ...askpass.variables, ...asking };
    const shell = new RemoteShell(command, { ...env, ...prompting }, () => this.prompts.shown !== undefined);
    const bePatient = (): void => shell.bePatient();
    signal.addEventListener('abort', () => shell.close());
    this.on('change', bePatient);
    try {
      const onProgress = (progress: string): void => this.set({ progress });
      const notes = await reachCore(shell, folder, { home, env, signal, onProgress, isUpgradeOnly });
      const connection = await new Promise<Connection>((resolve, reject) => {
        const opened: Connection = new Connection(shell.intoStream(), name, (event) => {
          this.emit('event', event);
          // Wait for the host's first state before saying "connected", or stale tabs would look live.
          if (event.event === 'state') resolve(opened);
        });
        const timer = setTimeout(() => opened.close('Its core did not answer.'), RETRY_MS.most).unref();
        const stop = (): void => clearTimeout(timer);
        this.once('event', stop);
        void opened.closed.then((reason) => reject(new Error(reason ?? 'The connection was closed.')));
      });
      this.status.notes = [...command.notes, ...shell.refusedForwards, ...notes];
      return connection;
    } catch (error) {
      shell.close();
      this.avoidsMaster ||= shell.isLate;
      throw askpass.problem && isSignInRefusal(error) ? new Refusal(`${messageOf(error)}\n${askpass.problem}`) : error;
    } finally {
      this.off('change', bePatient);
    }
  }

  private use(connection: Connection): void {
    const began = Date.now();
    this.connection = connection;
    this.target.isKnown = true;
    this.set({ state: 'connected', problem: undefined, progress: undefined, isAskedFor: false, isRemoved: false });
    this.emit('connected', connection);
    void connection.closed.then((reason) => {
      this.connection = undefined;
      // There is a reason only if we ended it, as we do when it is silent.
      this.avoidsMaster ||= reason !== undefined && !this.status.isHalted;
      if (Date.now() - began > SOUND_MS) this.downSince = Date.now();
      this.lose(reason ?? 'The connection was lost.', false);
    });
  }

  private lose(problem: string, needsUser: boolean): void {
    const isHalted = needsUser || this.status.isHalted;
    // The master may be the only way in that asks nothing, and the user may start a new one meanwhile.
    if (needsUser) this.avoidsMaster = false;
    const waitMs = Math.min(RETRY_MS.most, Math.max(RETRY_MS.least, (Date.now() - this.downSince) / 10));
    if (!isHalted) this.retry = setTimeout(() => this.hurry(), waitMs);
    this.set({ state: 'unreachable', problem, progress: undefined, isHalted, isAskedFor: false });
  }
}
