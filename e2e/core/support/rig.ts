import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { request } from '@shared/calls';
import { coreRequests } from '@shared/contract';
import { hostRequests } from '@shared/hosts';
import type { Answer, PageRef } from '@shared/page';
import { pairingRequests } from '@shared/pairing';
import type { SessionSummary } from '@shared/session';
import { expect, onTestFinished } from 'vitest';
import { z } from 'zod';
import { type AnswerQuery, SessionClient } from '../../../electron/cli/session-client';
import { Home } from '../../../electron/system/home/home';
import { threadChannel } from '../../../electron/system/link/channel';
import { Link } from '../../../electron/system/link/link';
import { isAlive } from '../../../electron/system/processes/process-list';
import { repository, Sandbox } from '../../support/sandbox';
import { OPENCODE, report } from '../../support/stand-in-agent';
import { Viewer } from './viewer';

const requests = {
  ...coreRequests,
  ...hostRequests,
  ...pairingRequests,
  'test.wake': request(z.void()),
  'test.type': request(z.object({ terminalId: z.string(), data: z.string() })),
};
type Requests = typeof requests;

export const FORM = '<form><input name="why"><button>Go</button></form>';

/** A machine with no window: the built core, the real PTY host, real programs and real files. */
export class Rig {
  readonly sandbox: Sandbox;
  readonly home: Home;
  /** What the core has logged. */
  log = '';
  /** The first makes every request that opens a tab. */
  readonly viewers = [new Viewer(this), new Viewer(this)];
  readonly viewer = this.viewers[0];
  private readonly faults = new Int32Array(new SharedArrayBuffer(12));
  private core: { link: Link<Requests>; closed: Promise<void> } | undefined;

  /** With a `modelUrl`, the agents are the real ones. */
  /** Longer than a user's, so that a busy machine costs no test its snapshot. It holds from the next start. */
  snapshotHoldMs: number | undefined = 30_000;

  /** Off, since the seeded tests start hundreds of cores. */
  hasToolServer = false;

  constructor(
    private readonly heartbeatMs?: number,
    modelUrl?: string,
  ) {
    this.sandbox = new Sandbox(modelUrl ?? 'http://127.0.0.1:9', undefined);
    this.home = new Home(this.sandbox.data());
    if (modelUrl) return;
    this.sandbox.script('opencode', OPENCODE);
    // A login shell with no start-up files to read.
    this.sandbox.env.SHELL = this.sandbox.script('quick-shell', '[ "$3" = -c ] && exec sh -c "$4"; exec bash "$@"');
  }

  /** One that goes with the test. */
  static async start(heartbeatMs?: number): Promise<Rig> {
    const rig = new Rig(heartbeatMs);
    onTestFinished(() => rig.dispose());
    await rig.start();
    return rig;
  }

  get isUp(): boolean {
    return this.core !== undefined;
  }

  async start(hostOrigin?: object): Promise<void> {
    const workerData = {
      hostOrigin,
      built: join(repository, 'out/main'),
      root: this.home.root,
      heartbeatMs: this.heartbeatMs,
      hasToolServer: this.hasToolServer,
      snapshotHoldMs: this.snapshotHoldMs,
      faults: this.faults,
    };
    const worker = new Worker(join(__dirname, 'core-thread.cjs'), {
      workerData,
      env: this.sandbox.env,
      execArgv: [],
      stderr: true,
    });
    worker.stderr.on('data', (text) => (this.log += text));
    worker.on('error', (error) => (this.log += `CRASH ${error.stack}\n`));
    const channel = threadChannel(worker);
    const onEvent = ({ invitation }) => {
      for (const viewer of this.viewers) viewer.heed(invitation);
    };
    const core = {
      link: new Link(requests, channel, { peer: 'The core', deadlineMs: 50_000, onEvent }),
      closed: channel.closed,
    };
    this.core = core;
    void channel.closed.then(() => {
      if (this.core === core) this.core = undefined;
    });
    await this.viewer.look();
  }

  async kill(): Promise<void> {
    const { core } = this;
    core?.link.close();
    await core?.closed;
  }

  async quit(stopAgents = false): Promise<void> {
    await this.call('app.prepareToQuit', { stopAgents });
    await this.kill();
  }

  async dispose(): Promise<void> {
    await this.kill();
    await this.sandbox.dispose();
  }

  /** 1 for a full disk, 3 for one that fails every third write, 0 for a good one. */
  failEvery(writes: number): void {
    this.faults[0] = writes;
  }

  /** The core dies just before this many more writes would have ended; 0 for never. */
  killAtWrite(count: number): void {
    this.faults[1] = count;
  }

  setClock(secondsAhead: number): void {
    this.faults[2] = secondsAhead;
  }

  async call<Name extends keyof Requests>(
    name: Name,
    input?: z.input<Requests[Name]['input']>,
  ): Promise<z.output<Requests[Name]['output']>> {
    if (!this.core) throw new Error(`The core is not running. ${this.log}`);
    const isShown = requests[name].input.shape?.viewer;
    return this.core.link.call(name, isShown ? { viewer: this.viewer.name, ...input } : input);
  }

  state() {
    return this.call('app.state');
  }

  async tab(id: string) {
    return (await this.state()).tabs.find((tab) => tab.id === id);
  }

  async messages(): Promise<string[]> {
    return (await this.state()).messages.map(({ text }) => text);
  }

  async open(agent: string, ...args: string[]): Promise<SessionSummary> {
    const { id } = await this.call('sessions.create', { agent, args, dir: this.sandbox.project });
    return this.reaches(id, { state: 'idle' });
  }

  async reaches(id: string, expected: object) {
    await expect.poll(() => this.tab(id)).toMatchObject(expected);
    return this.tab(id);
  }

  async shows(id: string, text: string | RegExp): Promise<void> {
    await expect.poll(async () => (await this.call('sessions.screen', { id })).join('\n')).toMatch(text);
  }

  get hostPid(): number | undefined {
    const identity = JSON.parse(this.sandbox.read(this.home.path('host.json')) || 'null');
    return identity && isAlive(identity) ? identity.pid : undefined;
  }

  /** As OpenCode's first message or /new does. With no id, it goes to its home screen. */
  enterConversation(session: SessionSummary, sessionId: string | undefined, state = 'idle', more = {}): void {
    report(this.sandbox, session, { sessionId, state, ...more });
  }

  /** What `webpane` and the MCP server use, with the session's variables. */
  client(id: string): Promise<SessionClient> {
    const RECTO_DROP = this.sandbox.dropFolder(id);
    return SessionClient.open(undefined, {
      pid: process.pid,
      env: { RECTO_HOME: this.home.root, RECTO_SESSION: id, RECTO_DROP },
    });
  }

  /** Leaves the request, and does not wait for the core. */
  async leavePage(id: string, text: string, more = {}, wait?: AbortSignal) {
    const content = Buffer.from(text).toString('base64');
    return (await this.client(id)).publish({ format: 'markdown', content, warnings: [], ...more }, wait);
  }

  async publish(id: string, text: string, more = {}): Promise<PageRef> {
    const { name, folderId } = await this.leavePage(id, text, more, AbortSignal.timeout(50_000));
    return { conversation: { agent: (await this.client(id)).card.agent, id: folderId }, name };
  }

  answer(page: PageRef, text: string, revision = 1, more = {}): Promise<Answer> {
    return this.viewer.send({ kind: 'page', page, revision }, { text, ...more });
  }

  storeImage(page: PageRef, bytes: Uint8Array, name?: string): Promise<string> {
    return this.viewer.storeImage({ kind: 'page', page }, bytes, name);
  }

  /** The texts of the answers that the agent gets. */
  async fetch(id: string, query: AnswerQuery = {}): Promise<string[]> {
    const { answers, confirm } = await (await this.client(id)).fetchAnswers(query);
    await confirm();
    return answers.map(({ text }) => text);
  }

  pathOf({ conversation, name }: PageRef, ending = '.md'): string {
    return this.home.path('pages', conversation.agent, conversation.id, name + ending);
  }

  /** Every file under a part of the data folder, by its path. */
  files(...segments: string[]): Map<string, string> {
    const root = this.home.path(...segments);
    const entries = existsSync(root) ? readdirSync(root, { recursive: true, withFileTypes: true }) : [];
    const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
    return new Map(paths.filter((path) => !path.endsWith('.tmp')).map((path) => [path, readFileSync(path, 'utf8')]));
  }
}
