import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { Home } from '../system/home/home';
import { entryScript, lastingRuntime } from '../system/home/runtime';
import { Caller } from '../system/link/calls';
import { FrameSocket } from '../system/link/frame-socket';
import { childEnvironment } from '../system/processes/environment';
import { HostEvent, hostCalls, OLDEST_USABLE_PROTOCOL, PROTOCOL_VERSION, Welcome } from './protocol';

const START_TIMEOUT_MS = 15_000;
const START_CHECK_MS = 10;
/** Unbounded, V8's young heap grows by tens of megabytes in a flood, and is not given back. */
const HOST_HEAP = '--max-semi-space-size=4';

/** One connection to the PTY host. */
export class HostClient {
  onEvent: (event: HostEvent) => void = () => {};
  readonly call: Caller<typeof hostCalls>['call'];

  private constructor(
    private readonly home: Home,
    readonly socket: FrameSocket,
    readonly welcome: Welcome,
  ) {
    const caller = new Caller(hostCalls, socket, 'The terminal host has stopped.', (message) => {
      // A newer host may have events that we don't know.
      const event = HostEvent.safeParse(message).data;
      if (event) this.onEvent(event);
    });
    this.call = caller.call.bind(caller);
  }

  /** Undefined if no host is running. */
  static async connect(home: Home): Promise<HostClient | undefined> {
    const socket = await FrameSocket.connect(home.socket('host')).catch(() => undefined);
    if (!socket) return undefined;
    return new Promise((resolve) => {
      socket.onMessage = (message) => resolve(new HostClient(home, socket, Welcome.parse(message)));
      void socket.closed.then(() => resolve(undefined));
      socket.send({ hello: PROTOCOL_VERSION });
    });
  }

  static async connectOrStart(home: Home): Promise<HostClient> {
    const mayBeRunning = process.platform === 'win32' || existsSync(home.socket('host'));
    const running = mayBeRunning && (await HostClient.connect(home));
    if (running) return running;
    const runtime = await lastingRuntime(home);
    const child = spawn(runtime.executable, [HOST_HEAP, entryScript('host', runtime)], {
      cwd: home.root,
      env: childEnvironment(process.env, { ELECTRON_RUN_AS_NODE: '1', RECTO_HOME: home.root, NODE_OPTIONS: null }),
      detached: true,
      stdio: 'ignore',
    });
    child.on('error', () => {}).unref();
    for (const deadline = Date.now() + START_TIMEOUT_MS; Date.now() < deadline; await delay(START_CHECK_MS)) {
      const hasFailed = child.exitCode !== null;
      const started = await HostClient.connect(home);
      if (started) return started;
      if (hasFailed) break;
    }
    throw new Error(`The terminal host did not start. See ${home.path('logs', 'host.log')}.`);
  }

  get isUsable(): boolean {
    return this.welcome.protocol >= OLDEST_USABLE_PROTOCOL && this.welcome.protocol <= PROTOCOL_VERSION;
  }

  /** A connection of its own for one terminal's stream, so that a flood in one tab delays no other. */
  async openView(terminalId: string): Promise<FrameSocket> {
    const socket = await FrameSocket.connect(this.home.socket('host'));
    socket.send({ hello: PROTOCOL_VERSION, view: terminalId });
    return socket;
  }
}
