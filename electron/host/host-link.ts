import { EventEmitter } from 'node:events';
import type { TerminalColors } from '@shared/terminal-colors';
import type { Home } from '../system/home/home';
import { endProcessTree } from '../system/processes/process-tree';
import { HostClient } from './host-client';
import type { HostEvent } from './protocol';

const HOST_OUTDATED =
  'Sessions are running under another version of Recto. Choose "Restart sessions to update" in the window first.';

/** The app's connection to the PTY host, which it starts when it needs one. */
export class HostLink extends EventEmitter<{ event: [HostEvent]; lost: [] }> {
  /** A running host that this app cannot use. It carries on until the user agrees to replace it. */
  outdated: HostClient | undefined;
  private colors: TerminalColors | undefined;
  private connecting: Promise<HostClient> | undefined;

  constructor(private readonly home: Home) {
    super();
  }

  async client(): Promise<HostClient> {
    this.connecting ??= this.connect().catch((error: unknown) => {
      this.connecting = undefined;
      throw error;
    });
    const client = await this.connecting;
    if (client === this.outdated) throw new Error(HOST_OUTDATED);
    return client;
  }

  async replaceOutdated(): Promise<void> {
    if (this.outdated) await stopHost(this.outdated);
  }

  /** The colours that the host reports to programs that ask. */
  setColors(colors: TerminalColors): void {
    this.colors = colors;
    if (this.connecting)
      this.client()
        .then((client) => client.call('setColors', colors))
        .catch(() => {});
  }

  private async connect(): Promise<HostClient> {
    const client = await HostClient.connectOrStart(this.home);
    if (!client.isUsable && client.welcome.running.length === 0) {
      await stopHost(client);
      return this.connect();
    }
    void client.socket.closed.then(() => {
      this.connecting = undefined;
      this.outdated = undefined;
      this.emit('lost');
    });
    if (client.isUsable) {
      client.onEvent = (event) => this.emit('event', event);
      if (this.colors) await client.call('setColors', this.colors);
    } else {
      this.outdated = client;
    }
    return client;
  }
}

/** Ends a host of any version, and the programs in it. */
export async function stopHost({ welcome, socket }: HostClient): Promise<void> {
  await Promise.all(welcome.running.map(({ pid }) => endProcessTree({ pid, spareDetached: true })));
  process.kill(welcome.pid, 'SIGTERM');
  await socket.closed;
}
