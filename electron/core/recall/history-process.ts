import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { Duplex } from 'node:stream';
import { type Deletion, HistoryActivity } from '@shared/history';
import type { ConversationRef } from '@shared/page';
import { exists } from '../../system/files/files';
import { logError } from '../../system/files/log';
import type { Home } from '../../system/home/home';
import { entryScript } from '../../system/home/runtime';
import { FrameSocket } from '../../system/link/frame-socket';
import { Link } from '../../system/link/link';
import { childEnvironment, type Environment } from '../../system/processes/environment';
import { inNodeMode } from '../../system/processes/node-mode';
import type { PageStore } from '../pages/page-store';
import type { Sessions } from '../sessions/sessions';
import { historyCalls } from './calls';

/** The history process ends after this long unused. Its listing and cache are then not worth their memory. */
const IDLE_MS = 120_000;
const CALL_MS = 300_000;
/** Long, because it runs at a low priority, and cannot reply in the middle of a database query. */
const HEARTBEAT_MS = 15_000;

type HistoryLink = Link<typeof historyCalls>;

interface Parts {
  home: Home;
  sessions: Sessions;
  pages: Pick<PageStore, 'settled' | 'release' | 'ifOpen'>;
  loginEnvironment(): Promise<Environment>;
}

/** Starts the history process when it is first asked something, and ends it when it has been idle for a while. */
export class HistoryProcess extends EventEmitter<{ activity: [HistoryActivity] }> {
  private running: Promise<HistoryLink> | undefined;
  private pending = 0;
  private isIndexing = false;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Parts) {
    super();
  }

  readonly call: HistoryLink['call'] = async (name, input) => {
    this.running ??= this.start();
    this.pending++;
    try {
      return await (await this.running).call(name, input);
    } finally {
      this.pending--;
      this.stopWhenIdle();
    }
  };

  async delete(conversation: ConversationRef): Promise<Deletion> {
    const { sessions, pages } = this.parts;
    const sendTabs = (): void => {
      const tabs = sessions.all.map(({ title, record: { id, agent, conversationId = null } }) => ({
        id,
        agent,
        conversationId,
        title,
      }));
      this.call('setTabs', tabs).catch(() => {});
    };
    await pages.settled();
    sendTabs();
    sessions.on('change', sendTabs);
    const deletion = await this.call('delete', { conversation }).finally(() => sessions.off('change', sendTabs));
    pages.release(conversation);
    return deletion;
  }

  async restore(path: string): Promise<ConversationRef> {
    const conversation = await this.call('restore', { path });
    await this.catchUpWith(conversation);
    return conversation;
  }

  async undelete(conversation: ConversationRef): Promise<void> {
    await this.call('history.undelete', conversation);
    await this.catchUpWith(conversation);
  }

  /** Another process has deleted or restored it, and its pages may be open here. */
  async catchUpWith(conversation: ConversationRef): Promise<void> {
    const open = this.parts.pages.ifOpen(conversation);
    if (open && (await exists(open.files.root))) await open.reload();
    else this.parts.pages.release(conversation);
  }

  private stopWhenIdle(): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => {
      if (this.pending > 0 || this.isIndexing) return;
      void this.running?.then((link) => link.close());
      this.running = undefined;
    }, IDLE_MS);
  }

  private async start(): Promise<HistoryLink> {
    const { home, loginEnvironment } = this.parts;
    const env = inNodeMode(childEnvironment(await loginEnvironment(), { RECTO_HOME: home.root }));
    const started = this.running;
    const child = spawn(process.execPath, [entryScript('history')], {
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
    });
    const channel = new FrameSocket(Duplex.from({ readable: child.stdout, writable: child.stdin }));
    child.on('error', logError).on('close', () => channel.close());
    void channel.closed.then(() => {
      child.kill('SIGKILL');
      if (this.running === started) this.running = undefined;
      this.isIndexing = false;
      this.emit('activity', {});
    });
    return new Link(historyCalls, channel, {
      peer: 'The history process',
      deadlineMs: CALL_MS,
      heartbeatMs: HEARTBEAT_MS,
      // The process holds nothing that cannot be read again, so the next call starts another.
      onSilence: () => channel.close(),
      onEvent: (message) => {
        const activity = HistoryActivity.parse(message);
        this.isIndexing = Boolean(activity.indexing);
        this.stopWhenIdle();
        this.emit('activity', activity);
      },
    });
  }
}
