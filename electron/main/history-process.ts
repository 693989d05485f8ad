import { HistoryActivity } from '@shared/history';
import { utilityProcess } from 'electron';
import { historyCalls } from '../core/recall/calls';
import { entryScript } from '../system/home/runtime';
import type { Channel } from '../system/link/calls';
import { Caller } from '../system/link/calls';
import { childEnvironment } from '../system/processes/environment';
import type { Recto } from './recto';

/** It holds a listing and a cache, which are not worth their memory once the user has moved on. */
const IDLE_MS = 120_000;

type Calls = Caller<typeof historyCalls>;

/** Starts the history process when it is first asked something, and ends it when it has been idle for a while. */
export class HistoryProcess {
  private running: Promise<{ calls: Calls; stop(): void }> | undefined;
  private pending = 0;
  private isIndexing = false;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly recto: Recto,
    private readonly onActivity: (activity: HistoryActivity) => void,
  ) {}

  readonly call: Calls['call'] = async (name, input) => {
    this.running ??= this.start();
    this.pending++;
    try {
      return await (await this.running).calls.call(name, input);
    } finally {
      this.pending--;
      this.stopWhenIdle();
    }
  };

  private stopWhenIdle(): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => {
      if (this.pending > 0 || this.isIndexing) return;
      void this.running?.then(({ stop }) => stop());
      this.running = undefined;
    }, IDLE_MS);
  }

  private async start(): Promise<{ calls: Calls; stop(): void }> {
    const env = childEnvironment(await this.recto.loginEnvironment, {
      RECTO_HOME: this.recto.home.root,
      NODE_OPTIONS: null,
    });
    const started = this.running;
    const child = utilityProcess.fork(entryScript('history'), [], {
      env,
      serviceName: 'Recto history',
      stdio: 'ignore',
    });
    const channel: Channel = {
      onMessage: () => {},
      send: (message) => child.postMessage(message),
      closed: new Promise((resolve) => child.once('exit', () => resolve())),
    };
    child.on('message', (message) => channel.onMessage(message));
    void channel.closed.then(() => {
      if (this.running === started) this.running = undefined;
      this.isIndexing = false;
      this.onActivity({});
    });
    const calls = new Caller(historyCalls, channel, 'The history process stopped. Try again.', (message) => {
      const activity = HistoryActivity.parse(message);
      this.isIndexing = Boolean(activity.indexing);
      this.stopWhenIdle();
      this.onActivity(activity);
    });
    return { calls, stop: () => void child.kill() };
  }
}
