import { EventEmitter } from 'node:events';
import { basename } from 'node:path';
import type { PtyHostLink } from '../../pty-host/host-link';
import { logError } from '../../system/files/log';
import type { Listeners } from '../../system/processes/listening-ports';
import { readListeners } from '../../system/processes/listening-ports';
import { processDetails } from '../../system/processes/process-details';
import { processesOfEach } from '../../system/processes/process-tree';
import { batch, coalesce } from '../../system/scheduling';
import type { Session } from './session';
import { processTreeOf } from './session-record';
import type { Sessions } from './sessions';

/** A server starts to listen a little after the last thing that it prints. */
const AFTER_ACTIVITY_MS = 1500;
/** For one that prints nothing. Only where a look starts no process. */
const WHILE_IDLE_MS = process.platform === 'linux' ? 10_000 : undefined;

/** An agent may listen for purposes of its own, as Codex does. Such a port counts only if the user asked for it. */
async function portsToShow({ agent, record }: Session, pid: number, listeners: Listeners): Promise<number[]> {
  const ports = await listeners.portsOf(pid);
  const isAgent =
    ports.length > 0 &&
    agent.hasConversations &&
    basename((await processDetails.commandLineOf(pid))[0] ?? '') === agent.program?.command;
  return isAgent ? ports.filter((port) => record.args.some((word) => word.endsWith(String(port)))) : ports;
}

/** Follows the TCP ports that each session's processes listen on. */
export class PortWatcher extends EventEmitter<{ change: [] }> {
  private stamp = '';
  private readonly lookSoon = batch(() => void this.look(), AFTER_ACTIVITY_MS);

  constructor(
    private readonly sessions: Pick<Sessions, 'live'>,
    host: PtyHostLink,
  ) {
    super();
    host.on('terminal', this.lookSoon);
    if (WHILE_IDLE_MS) setInterval(() => void this.look(), WHILE_IDLE_MS);
  }

  readonly look: () => Promise<void> = coalesce(async () => {
    const running = this.sessions.live.filter(({ terminal }) => terminal);
    if (running.length === 0) return;
    if (running.some(({ state }) => state === 'working')) this.lookSoon();
    try {
      const listeners = await readListeners();
      const stamp = [listeners.stamp, ...running.map(({ terminal }) => terminal?.id)].join(' ');
      if (stamp === this.stamp) return;
      this.stamp = stamp;
      const trees = running.map(({ record, terminal }) => ({
        ...processTreeOf(record, terminal?.pid),
        spareDetached: false,
      }));
      const families = listeners.stamp ? await processesOfEach(trees) : [];
      for (const [at, session] of running.entries()) {
        const pids = families[at] ?? [];
        const ports = [
          ...new Set((await Promise.all(pids.map((pid) => portsToShow(session, pid, listeners)))).flat()),
        ].sort((a, b) => a - b);
        if (ports.join() === session.ports.join()) continue;
        session.notePorts(ports);
        this.emit('change');
      }
    } catch (error) {
      logError(error);
    }
  });
}
