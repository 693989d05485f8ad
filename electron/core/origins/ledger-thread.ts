import { Worker } from 'node:worker_threads';
import { logError } from '../../system/files/log';
import type { Home } from '../../system/home/home';
import { entryScript } from '../../system/home/runtime';
import { threadChannel } from '../../system/link/channel';
import { Link } from '../../system/link/link';
import type { Environment } from '../../system/processes/environment';
import { ledgerCalls } from './calls';

const IDLE_MS = 30_000;
const CALL_MS = 300_000;

type LedgerLink = Link<typeof ledgerCalls>;

/** Starts the ledger's thread when it is asked something, and gives its memory back once it has been idle for a while. */
export class LedgerThread {
  private link: LedgerLink | undefined;
  private pending = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly home: Home,
    private readonly loginEnvironment: () => Promise<Environment>,
  ) {}

  readonly call: LedgerLink['call'] = async (name, input) => {
    const env = await this.loginEnvironment();
    clearTimeout(this.idleTimer);
    this.link ??= this.start(env);
    this.pending++;
    return this.link.call(name, input).finally(() => {
      if (--this.pending === 0) this.idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
    });
  };

  private stop(): void {
    this.link?.close();
    this.link = undefined;
  }

  private start(env: Environment): LedgerLink {
    const worker = new Worker(entryScript('origins'), { workerData: { root: this.home.root, env } });
    const channel = threadChannel(worker.on('error', logError));
    const link = new Link(ledgerCalls, channel, { peer: 'The record of who wrote each line', deadlineMs: CALL_MS });
    void channel.closed.then(() => this.link === link && this.stop());
    return link;
  }
}
