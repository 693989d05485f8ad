import type { Agent, SessionContext, WatchContext, Watcher } from '../../agents/agent';
import type { Observation } from '../../agents/observation';
import { guessedState } from '../../agents/program-status';
import { type Screen, Signals } from '../../pty-host/protocol';
import { readJson } from '../../system/files/files';
import { logError } from '../../system/files/log';
import { coalesce } from '../../system/scheduling';
import { ServerWatch } from './server-watch';

/** How long an agent's screen may stand still, with no report, before we go by the screen. */
const UNREPORTED_MS = 2500;
const ASKS_SOMETHING = /\b(press enter|enter to|esc to|trust|sign in|log ?in|y\/n)\b|^\W*1\. /im;
const NO_SERVER =
  'Recto’s MCP server has not connected, so pages need `webpane`. Allow the server "recto" in the agent’s settings, or ask your administrator to.';

/** What an agent that is not being followed last said of itself. */
export async function readLastReports(agent: Agent, context: SessionContext): Promise<Observation> {
  const signals = (await readJson(context.exchange.signals, Signals)) ?? { title: '', output: 'quiet', turns: 0 };
  const watcher = agent.watch({
    ...context,
    changed: () => {},
    readScreen: async () => undefined,
    isServing: () => false,
  });
  await watcher.refresh(signals).catch(logError);
  watcher.dispose();
  return watcher.observe(signals);
}

/** Follows one launch of an agent, and covers for it while it reports nothing. */
export class Observer {
  observation: Observation = {};
  readonly watcher: Watcher;
  private readonly server: ServerWatch | undefined;
  /** What a silent agent's screen shows. */
  private unreported: 'dialog' | 'running' | undefined;
  private stillTimer: NodeJS.Timeout | undefined;
  private isDisposed = false;

  constructor(
    private readonly agent: Agent,
    context: Omit<WatchContext, 'changed' | 'readScreen'>,
    private signals: Signals,
    private readonly readScreen: () => Promise<Screen>,
    private readonly onChange: () => void,
  ) {
    const changed = (): void => void this.refresh();
    this.watcher = agent.watch({ ...context, changed, readScreen: () => readScreen().catch(() => undefined) });
    if (agent.hasConversations) this.server = new ServerWatch(context, agent.homeVariables ?? [], changed);
  }

  /** If there is one, this observer is looking in the wrong store. */
  get otherHome(): Record<string, string> | undefined {
    return this.isDisposed ? undefined : this.server?.otherHome;
  }

  update(signals: Signals): void {
    this.signals = signals;
    // At once, before any file is read: a dialog must be known of before the next key is typed.
    this.publish();
    void this.refresh();
  }

  readonly refresh: () => Promise<void> = coalesce(async () => {
    if (this.isDisposed) return;
    await Promise.all([this.watcher.refresh(this.signals), this.server?.refresh()]).catch(logError);
    this.publish();
  });

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    clearTimeout(this.stillTimer);
    this.watcher.dispose();
    this.server?.dispose();
  }

  private publish(): void {
    if (this.isDisposed) return;
    const reported = this.watcher.observe(this.signals);
    const observation = reported.state ? reported : { ...reported, ...this.withoutReport() };
    clearTimeout(this.stillTimer);
    if (reported.state) this.unreported = undefined;
    else if (this.signals.output === 'quiet')
      this.stillTimer = setTimeout(() => void this.lookAtScreen(), UNREPORTED_MS);
    if (reported.state === 'idle' || reported.state === 'working') this.server?.noteAgentReady();
    if (this.server?.isMissing) observation.unavailable = `${observation.unavailable ?? ''} ${NO_SERVER}`.trim();
    if (!this.otherHome && JSON.stringify(observation) === JSON.stringify(this.observation)) return;
    this.observation = observation;
    this.onChange();
  }

  private withoutReport(): Observation {
    // An agent may withdraw its report for a moment, as Claude Code does on resuming and before it exits.
    if (!this.unreported)
      return { state: this.observation.state === 'idle' ? 'idle' : 'starting', turns: this.observation.turns };
    if (this.unreported === 'dialog')
      return { state: 'needs-you', detail: 'A start-up dialog is open', hasDialog: true };
    const unavailable = `${this.agent.name} is not reporting to Recto, so its state is a guess, and resuming, context and notices are unavailable.`;
    return { ...guessedState(this.signals), unavailable };
  }

  private async lookAtScreen(): Promise<void> {
    const screen = await this.readScreen().catch(() => undefined);
    const text = screen?.lines.join('\n').trim();
    if (!screen || !text) return;
    const seen = this.watcher.inputBox?.(screen) === undefined && ASKS_SOMETHING.test(text) ? 'dialog' : 'running';
    if (seen === this.unreported) return;
    this.unreported = seen;
    this.publish();
  }
}
