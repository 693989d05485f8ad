import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { sep } from 'node:path';
import type { PageRef } from '@shared/page';
import { expect, vi } from 'vitest';
import { isAlive } from '../../../electron/system/processes/process-list';
import type { Rig } from './rig';

/** How often each thing happens, relative to the others. */
export const STEP_WEIGHTS = {
  open: 12,
  publish: 42,
  revise: 18,
  answer: 72,
  fetch: 24,
  clear: 36,
  close: 9,
  trash: 12,
  deleteFile: 9,
  restart: 3,
  kill: 6,
  killMidWrite: 9,
  killHost: 1,
  stall: 12,
  failWrites: 18,
  recover: 24,
};

export interface Step {
  action: keyof typeof STEP_WEIGHTS;
  pick: number;
  /** The next step begins without waiting for this one. */
  overlapsNext: boolean;
}

interface Tab {
  id: string;
  pid: number;
  /** Where its agent is now; undefined on the home screen. */
  conversationId?: string;
  /** Nobody has asked for it to end. */
  mustLive: boolean;
  /** What the user's window would show. */
  pages: PageRef[];
}

function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 30_000, interval: 30 });
}

/**
 * One run of steps against a machine, and the model that it is checked against: what the user and the agents were told
 * had succeeded. Any step may be refused. Once the faults are over, all that was not refused must hold.
 */
export class Sequence {
  private readonly tabs: Tab[] = [];
  private readonly accepted: { text: string; tab: Tab; page: PageRef }[] = [];
  private readonly fetched = new Set<string>();
  private readonly published: string[] = [];
  /** Texts that the user removed themselves. */
  private readonly deleted = new Set<string>();
  /** What programs are writing now. */
  private readonly writing: Promise<unknown>[] = [];
  private stalledHost: number | undefined;
  private isHostKilled = false;

  constructor(private readonly rig: Rig) {}

  async run(steps: Step[]): Promise<void> {
    await this.recover();
    await eventually(() => this.open());
    await this.publish(0);
    await eventually(async () => expect(await this.look(this.tabs[0])).toHaveLength(1));

    const underWay: Promise<unknown>[] = [];
    for (const { action, pick, overlapsNext } of steps) {
      const done = this[action](pick).catch(() => {});
      underWay.push(done);
      if (!overlapsNext || action === 'recover' || action === 'restart') await done;
    }
    await Promise.all(underWay);
    await this.recover();
    await eventually(() => this.check());
    await this.cleanUp();
  }

  async open(): Promise<void> {
    const { rig } = this;
    const { id } = await rig.call('sessions.create', { agent: 'opencode', dir: rig.sandbox.project });
    const { pid } = await rig.tab(id);
    if (!pid) throw new Error('It has not started yet.');
    const hasReported = () => existsSync(rig.home.path('exchange', id, 'agent', 'report.json'));
    await eventually(() => expect(hasReported() || !isAlive({ pid })).toBe(true));
    if (hasReported()) this.tabs.push({ id, pid, mustLive: !this.isHostKilled, pages: [] });
  }

  async publish(pick: number, more = {}): Promise<void> {
    const tab = this.runningTab(pick);
    const text = `page ${randomUUID()}`;
    await this.asProgram(async () => {
      await this.rig.leavePage(tab.id, text, { format: 'text', title: 'Plan', ...more }).catch((error) => {
        // A reply that says "kept" or "refused" came at once. Only the first is a promise.
        if (!error.message.includes('It is kept')) throw error;
      });
      if (!more.replace) this.published.push(text);
    });
  }

  revise(pick: number): Promise<void> {
    return this.publish(pick, { replace: '1' });
  }

  async answer(pick: number): Promise<void> {
    const tab = this.tabs[pick % this.tabs.length];
    // Every other time, the window has not heard yet that a page has moved or gone.
    const pages = pick % 2 ? tab.pages : await this.look(tab);
    const page = pages[(pick >> 1) % pages.length];
    const text = randomUUID();
    await this.rig.answer(page, text);
    this.accepted.push({ text, tab, page });
  }

  async fetch(pick: number): Promise<void> {
    const tab = this.runningTab(pick);
    await this.asProgram(async () => {
      const { answers, confirm } = await (await this.rig.client(tab.id)).fetchAnswers({});
      for (const { text } of answers) this.fetched.add(text);
      await confirm();
    });
  }

  /** A first message, /clear, or the way back to the home screen. */
  async clear(pick: number): Promise<void> {
    const tab = this.runningTab(pick);
    tab.conversationId = tab.conversationId && pick > 6 ? undefined : `ses_${randomUUID()}`;
    this.rig.enterConversation(tab, tab.conversationId);
  }

  async close(pick: number): Promise<void> {
    const tab = this.tabs[pick % this.tabs.length];
    tab.mustLive = false;
    // An ended program writes no more, so what it was writing is either there or was never promised.
    await Promise.allSettled(this.writing);
    await this.rig.call('sessions.close', { id: tab.id });
  }

  async trash(pick: number): Promise<void> {
    const [page] = this.tabs[pick % this.tabs.length].pages;
    await this.rig.call('pages.remove', { page });
  }

  async deleteFile(pick: number): Promise<void> {
    const path = this.rig.pathOf(this.tabs[pick % this.tabs.length].pages[0], '.txt');
    this.deleted.add(this.rig.sandbox.read(path));
    rmSync(path);
  }

  async restart(): Promise<void> {
    await this.rig.quit().catch(() => this.rig.kill());
    await this.rig.start();
  }

  kill(): Promise<void> {
    return this.rig.kill();
  }

  async killMidWrite(pick: number): Promise<void> {
    this.rig.killAtWrite(pick + 1);
  }

  async killHost(): Promise<void> {
    this.isHostKilled = true;
    for (const tab of this.tabs) tab.mustLive = false;
    await Promise.allSettled(this.writing);
    process.kill(this.rig.hostPid ?? Number.NaN, 'SIGKILL');
  }

  async stall(): Promise<void> {
    this.stalledHost ??= this.rig.hostPid;
    process.kill(this.stalledHost ?? Number.NaN, 'SIGSTOP');
  }

  async failWrites(pick: number): Promise<void> {
    this.rig.failEvery((pick % 4) + 1);
  }

  async recover(): Promise<void> {
    const { rig, stalledHost } = this;
    rig.failEvery(0);
    rig.killAtWrite(0);
    // The core first, so that it sometimes starts under a stalled host.
    await rig.state().catch(async () => {
      await rig.kill();
      await rig.start();
    });
    if (stalledHost && isAlive({ pid: stalledHost })) process.kill(stalledHost, 'SIGCONT');
    this.stalledHost = undefined;
  }

  private runningTab(pick: number): Tab {
    const running = this.tabs.filter(({ mustLive }) => mustLive);
    return running[pick % running.length];
  }

  private asProgram(write: () => Promise<void>): Promise<void> {
    const writing = write();
    this.writing.push(writing);
    return writing;
  }

  private async look(tab: Tab): Promise<PageRef[]> {
    const conversation = { agent: 'opencode', id: (await this.rig.tab(tab.id)).conversations[0].id };
    const pages = (await this.rig.call('pages.list', conversation)).map(({ name }) => ({ conversation, name }));
    if (pages.length > 0) tab.pages = pages;
    return pages;
  }

  private async check(): Promise<void> {
    const { rig } = this;
    const { tabs } = await rig.state();
    for (const { id } of tabs) await rig.call('sessions.pages', { id });

    for (const { id, pid, conversationId = null } of this.tabs.filter(({ mustLive }) => mustLive)) {
      expect(isAlive({ pid }), `the program of ${id} lives`).toBe(true);
      expect(tabs.find((tab) => tab.id === id)).toMatchObject({ pid, conversationId, reachable: true, state: 'idle' });
    }

    const files = new Map([...rig.files('pages'), ...rig.files('trash'), ...rig.files('unpublished')]);
    const holding = (text: string): string[] =>
      [...files].flatMap(([path, content]) => (content.includes(text) ? path : []));
    for (const text of this.published.filter((each) => !this.deleted.has(each)))
      expect(holding(text).length, `${text} is stored`).toBeGreaterThan(0);
    for (const text of this.published)
      expect(
        holding(text).filter((path) => path.includes('/pages/') && !path.includes('.recto')).length,
        `${text} is one page`,
      ).toBeLessThan(2);

    for (const { text, tab, page } of this.accepted) {
      const paths = holding(text);
      expect(paths, `the answer ${text} is stored once, not in ${paths}`).toEqual([
        expect.stringMatching(/opencode\/[\w-]+\/feedback\//),
      ]);
      const [conversationId, , file] = paths[0].split(sep).slice(-3);
      if (!page.conversation.id.startsWith('pending-'))
        expect(conversationId, 'in the conversation that asked').toBe(page.conversation.id);
      const mark = rig.home.path('pages', 'opencode', conversationId, '.recto', 'delivered', file.replace('.json', ''));
      if (existsSync(mark)) expect(this.fetched, 'only a fetched answer is delivered').toContain(text);
      if (!tab.mustLive || !tab.conversationId) continue;
      expect(conversationId, 'it has left the stand-in conversation').not.toMatch(/^pending-/);
      if (conversationId !== tab.conversationId || this.fetched.has(text)) continue;
      const { answers } = await (await rig.client(tab.id)).fetchAnswers({});
      expect(
        answers.map((answer) => answer.text),
        'its agent can fetch it',
      ).toContain(text);
    }
    expect(rig.log).not.toMatch(/CRASH|TypeError/);
  }

  private async cleanUp(): Promise<void> {
    const { rig } = this;
    await eventually(async () => {
      await Promise.all((await rig.state()).tabs.map(({ id }) => rig.call('sessions.close', { id })));
      expect((await rig.state()).tabs).toEqual([]);
      expect(this.tabs.filter(isAlive), 'no program outlives its tab').toEqual([]);
    });
    for (const part of ['pages', 'trash', 'unpublished'])
      rmSync(rig.home.path(part), { recursive: true, force: true, maxRetries: 3 });
    rig.log = '';
  }
}
