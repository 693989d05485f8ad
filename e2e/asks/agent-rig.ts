import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AskDetails, OpenAsk } from '@shared/ask';
import type { AnswerContent } from '@shared/page';
import { expect, onTestFinished, vi } from 'vitest';
import { connectToPtyHost } from '../../electron/pty-host/host-client';
import { PROTOCOL_VERSION, ptyHostCalls } from '../../electron/pty-host/protocol';
import { connectTo } from '../../electron/system/home/sockets';
import { Link } from '../../electron/system/link/link';
import { processDetails } from '../../electron/system/processes/process-details';
import { processesOfEach } from '../../electron/system/processes/process-tree';
import { Rig } from '../core/support/rig';
import type { Step } from '../model/dialect';
import { ModelServer } from '../model/server';
import { turnOffAnimations } from '../support/agent-homes';
import type { AgentId } from '../support/sandbox';

export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: Number(process.env.RECTO_TEST_WAIT_MS ?? 60_000), interval: 60 });
}

/** One tab of a real agent, in a core with no window. Its terminal can be used while the core is down. */
export class AgentRig extends Rig {
  id = '';
  private messagesSent = 0;

  private constructor(readonly model: ModelServer) {
    super(undefined, model.url);
    this.hasToolServer = true;
    turnOffAnimations(this.sandbox.home);
  }

  /** With these agents installed, and no tab yet. */
  static async empty(agents: AgentId[], from?: 'older-agents', env = {}, atEnd = onTestFinished): Promise<AgentRig> {
    const rig = new AgentRig(await ModelServer.start());
    atEnd(async ({ task }) => {
      // In the failure itself, since the end of a long run's output may be all that is kept.
      const [failure] = task.result?.errors ?? [];
      if (failure) failure.message += `\n${await rig.describe()}`;
      await rig.dispose();
      rig.model.stop();
    });
    Object.assign(rig.sandbox.env, { OPENCODE_EXPERIMENTAL_PLAN_MODE: '1' }, env);
    rig.sandbox.installAgents(agents, undefined, from);
    await rig.start();
    return rig;
  }

  static async with(
    agent: AgentId,
    args: string[] = [],
    from?: 'older-agents',
    env = {},
    atEnd = onTestFinished,
  ): Promise<AgentRig> {
    const rig = await AgentRig.empty([agent], from, env, atEnd);
    const asking = agent === 'claude' && args.length === 0 ? ['--permission-mode', 'manual'] : args;
    rig.id = (await rig.call('sessions.create', { agent, args: asking, dir: rig.sandbox.project })).id;
    await rig.isIdle();
    return rig;
  }

  private async describe(): Promise<string> {
    const tab = JSON.stringify(await this.tab(this.id).catch(String));
    const results = this.model.results.slice(-8).map((text) => `Tool result: ${JSON.stringify(text.slice(0, 200))}`);
    const screen = (await this.screen().catch(String)).replace(/\s*\n/g, '\n');
    return [this.log, tab, ...results, screen].join('\n');
  }

  isIdle(): Promise<void> {
    return eventually(async () => expect(await this.tab(this.id)).toMatchObject({ state: 'idle', asks: [] }));
  }

  say(text: string): Promise<void> {
    return this.call('sessions.send', { id: this.id, text });
  }

  /** Has the model take these steps, and gives the ask that comes of it. */
  async raise(...steps: Step[]): Promise<OpenAsk> {
    const phrase = `message ${++this.messagesSent};`;
    this.model.on(phrase, ...steps);
    await this.say(phrase);
    return this.nextAsk();
  }

  /** A busy machine may be slow enough to start a hook that the ask is at first only the terminal's. */
  nextAsk(after?: OpenAsk): Promise<OpenAsk> {
    return eventually(async () => {
      const [ask] = (await this.tab(this.id)).asks;
      if (!ask || ask.id === after?.id || ask.id.startsWith('terminal '))
        throw new Error(`No new ask is open (${ask?.id}).\n${await this.screen()}`);
      return ask;
    });
  }

  /** Waits until this many asks are open, and the first can be answered. */
  openAsks(count: number): Promise<OpenAsk[]> {
    return eventually(async () => {
      const { asks } = await this.tab(this.id);
      expect([asks.length, asks[0]?.answerable]).toEqual([count, true]);
      return asks;
    });
  }

  card({ id }: OpenAsk): Promise<AskDetails> {
    return this.call('asks.details', { id: this.id, askId: id });
  }

  /** Unless `more` has the digest of an earlier look, the user has just looked at the card. */
  async decide(
    ask: OpenAsk,
    isAllowed: boolean,
    more: { digest?: string; choice?: string; reason?: string } = {},
  ): Promise<void> {
    const digest = more.digest ?? (await this.card(ask)).digest;
    return this.call('asks.decide', { id: this.id, askId: ask.id, isAllowed, reason: '', ...more, digest });
  }

  answerAsk({ id, shownAs }: OpenAsk, { action = null, fields = {}, ...said }: Partial<AnswerContent>) {
    return this.viewer.send({ kind: 'page', ...shownAs, action, fields, ask: { sessionId: this.id, id } }, said);
  }

  async details(ask: OpenAsk): Promise<string> {
    const { details } = await this.card(ask);
    return details.map(({ label = '', text }) => `${label} ${text}`).join('\n');
  }

  /** Waits until the model has been told this, as a message or in a tool's result. */
  hears(text: string | RegExp): Promise<void> {
    return eventually(() => expect([this.model.heard, ...this.model.results].join('\n')).toMatch(text));
  }

  screen(): Promise<string> {
    return this.onTerminal(async (host, id) => (await host.call('screen', { id })).lines.join('\n'));
  }

  showsDialog(): Promise<void> {
    return eventually(async () => expect(await this.screen()).toMatch(/esc to cancel|Allow once|esc dismiss/i));
  }

  /** The agents ignore a key that comes just after a dialog opens, so Enter is pressed until this one has run. */
  async allowInTerminal(file: string): Promise<void> {
    await this.showsDialog();
    await eventually(async () => {
      if (
        (await this.screen())
          .match(/touch \S+/g)
          ?.at(-1)
          ?.includes(file)
      )
        await this.press('\r');
      await vi.waitFor(() => expect(this.has(file)).toBe(true), { timeout: 1500, interval: 20 });
    });
  }

  has(file: string): boolean {
    return existsSync(join(this.sandbox.project, file));
  }

  async press(data: string): Promise<void> {
    await this.onTerminal((host, id) => host.call('write', { id, data }));
  }

  /** As the window does when the terminal's place changes. */
  async resize(cols: number, rows: number): Promise<void> {
    const view = await connectTo(this.home, 'host');
    view.send({ hello: PROTOCOL_VERSION, view: (await this.tab(this.id)).terminalId });
    view.send({ type: 'resize', cols, rows });
    await eventually(async () => expect((await this.screen()).split('\n')).toHaveLength(rows));
    view.close();
  }

  /** The command lines of all that runs on this machine. */
  async processes(): Promise<string[]> {
    const [pids] = await processesOfEach([{ marker: `TEST_SANDBOX=${this.sandbox.root}` }]);
    return Promise.all(pids.map(async (pid) => (await processDetails.commandLineOf(pid)).join(' ')));
  }

  hasNoWaitingHook(): Promise<void> {
    return eventually(async () => expect((await this.processes()).filter((line) => / ask \//.test(line))).toEqual([]));
  }

  private async onTerminal<T>(use: (host: Link<typeof ptyHostCalls>, id: string) => Promise<T>): Promise<T> {
    const { socket, welcome } = await connectToPtyHost(this.home);
    const host = new Link(ptyHostCalls, socket, { peer: 'The PTY host', deadlineMs: 30_000 });
    return use(host, welcome.running[0]?.id).finally(() => host.close());
  }
}
