import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { offerAsk } from '../../../electron/agents/ask-socket';
import { PNG } from '../../support/desktop';
import type { Rig } from './rig';
import type { Viewer } from './viewer';

export const ANSWER_STEPS = { comment: 6, send: 8, answerAsk: 3, fetch: 2, clear: 1, fault: 4, recover: 3 };

export interface AnswerStep {
  action: keyof typeof ANSWER_STEPS;
  pick: number;
  overlapsNext: boolean;
}

/** `near` has the viewers, and `far` the sessions and files. With no host they are one rig. */
export interface Machines {
  near: Rig;
  far: Rig;
  /** A git repository, as `near` names it. */
  dir: string;
  host?: string;
  /** It takes the second viewer's place, except at a preview. */
  phone?: Viewer;
  faults: ((pick: number) => unknown)[];
  /** Ends every fault. */
  recover(): Promise<void>;
}

function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 40_000, interval: 30 });
}

/**
 * Two viewers write on and answer a page, an ask, changes and a preview while things break. Any step may be refused, and a
 * send that fails is repeated under its key, as the window does. At the end all that was accepted must hold.
 */
export class AnswerSequence {
  private readonly comments: string[] = [];
  private readonly sends: { mark: string; isAccepted: boolean; images: string[]; repeat(): Promise<unknown> }[] = [];
  private readonly asks: { mark: string; terminalWon: boolean; isAccepted: boolean; replies: string[] }[] = [];
  private readonly fetched = new Set<string>();
  private agent;
  private conversationId = '';
  private targets = [];
  /** A page takes one answer a second, by the sender's clock. */
  private clock = 0;
  private roundsBefore = 0;
  private asking = Promise.resolve();

  constructor(private readonly machines: Machines) {}

  async run(steps: AnswerStep[]): Promise<void> {
    await this.setUp();
    const underWay: Promise<unknown>[] = [];
    for (const { action, pick, overlapsNext } of steps) {
      const done = this[action](pick).catch(() => {});
      underWay.push(done);
      if (!overlapsNext || action === 'recover') await done;
    }
    await Promise.all(underWay);
    await this.recover();
    for (const send of this.sends) if (!send.isAccepted) await eventually(send.repeat);
    await eventually(() => this.check());
    await this.cleanUp();
  }

  async comment(pick: number): Promise<void> {
    const [viewer, target, text] = [this.viewer(pick, this.targets[pick % 3]), this.targets[pick % 3], randomUUID()];
    const image = target.kind === 'preview' && pick > 5 ? await viewer.storeImage(target, PNG) : undefined;
    await viewer.write(target, { comments: [{ text, url: 'http://localhost/', image }] });
    this.comments.push(text);
  }

  async send(pick: number): Promise<void> {
    const [viewer, target, mark] = [this.viewer(pick, this.targets[pick % 3]), this.targets[pick % 3], randomUUID()];
    // A screenshot leaves the draft with the first answer that has it, and another with it would rightly be refused.
    const { comments } = (await viewer.read(target)).draft;
    const said = {
      text: mark,
      comments: comments.filter(({ image }) => !image || !this.sends.some((each) => each.images.includes(image))),
    };
    const [key, sentAt] = [randomUUID(), this.tick()];
    const repeat = async () => {
      await viewer.send(target, said, key, sentAt);
      send.isAccepted = true;
    };
    const send = { mark, isAccepted: false, repeat, images: comments.map(({ image }) => image) };
    this.sends.push(send);
    await repeat();
    if (pick % 4 === 0) await repeat();
  }

  /** One at a time, as an agent asks. The terminal's answer closes the question just as the pane's is on its way. */
  answerAsk(pick: number): Promise<void> {
    const done = this.asking.then(() => this.raceOnAsk(pick));
    this.asking = done.catch(() => {});
    return done;
  }

  async fetch(): Promise<void> {
    for (const text of await this.machines.far.fetch(this.agent.id)) this.fetched.add(text);
  }

  async clear(): Promise<void> {
    await this.asking;
    await this.enter();
  }

  async fault(pick: number): Promise<void> {
    const { faults } = this.machines;
    await faults[pick % faults.length](pick);
  }

  recover(): Promise<void> {
    return this.machines.recover();
  }

  private viewer(pick: number, { kind }) {
    const { near, phone } = this.machines;
    return [near.viewers[0], (kind !== 'preview' && phone) || near.viewers[1]][(pick >> 2) % 2];
  }

  private tick(): number {
    this.clock += 2000;
    return this.clock;
  }

  private async enter(state = 'idle', conversationId = `ses_${randomUUID()}`): Promise<void> {
    this.conversationId = conversationId;
    this.machines.far.enterConversation(this.agent, conversationId, state);
  }

  private async setUp(): Promise<void> {
    const { near, far, dir, host } = this.machines;
    const { id } = await near.call('sessions.create', { agent: 'opencode', dir });
    this.agent = await near.reaches(id, { state: 'idle' });
    await this.enter();
    const { checkout } = await near.reaches(id, { conversationId: this.conversationId });
    const { conversation, name } = await far.publish(id, '# Plan');
    const { tree, rounds } = await near.call('review.read', { id, ignoresWhitespace: false });
    this.roundsBefore = rounds;
    this.targets = [
      { kind: 'page', page: { conversation: { ...conversation, host }, name } },
      { kind: 'changes', checkout, to: id, tree },
      { kind: 'preview', checkout, to: id },
    ];
  }

  private async raceOnAsk(pick: number): Promise<void> {
    const { near, far } = this.machines;
    const [sessionId, id, closing] = [this.agent.id, randomUUID(), new AbortController()];
    const ask = { mark: randomUUID(), terminalWon: pick % 3 === 0, isAccepted: false, replies: [] };
    const request = { questions: [{ question: 'Which?', options: [] }] };
    void offerAsk({ home: far.home, sessionId }, { id, at: 0, request }, closing.signal, async (reply) => {
      if (reply && !ask.terminalWon) ask.replies.push(JSON.stringify(reply));
      return !ask.terminalWon;
    });
    try {
      await this.enter('needs-you', this.conversationId);
      const { shownAs } = await vi.waitFor(
        async () => (await near.tab(sessionId)).asks.find((each) => each.id === id) ?? expect.unreachable(),
        { timeout: 700, interval: 20 },
      );
      this.asks.push(ask);
      const seen = { kind: 'page', ...shownAs, ask: { sessionId, id } };
      ask.isAccepted = Boolean(await this.viewer(pick, seen).send(seen, { text: ask.mark }, randomUUID(), this.tick()));
      await delay(pick);
    } finally {
      closing.abort();
      await this.enter('idle', this.conversationId);
    }
  }

  private async check(): Promise<void> {
    const { near, far } = this.machines;
    const kept = (await near.state()).hosts.flatMap(({ keptAnswers }) => keptAnswers);
    const isAsk = ({ words }) => this.asks.some(({ mark }) => words === mark);
    expect(
      kept.filter((each) => !each.refusal || !isAsk(each)),
      'only an ask that has closed is refused',
    ).toEqual([]);
    const drafts = JSON.stringify(
      await Promise.all(this.targets.map(async (target) => (await near.viewer.read(target)).draft)),
    );
    const answers = [...far.files('pages')]
      .filter(([path]) => path.includes('/feedback/'))
      .map(([path, text]) => ({ path, text, answer: JSON.parse(text) }));
    const holding = (text: string) => answers.filter((each) => each.text.includes(text));

    const { answers: due } = await (await far.client(this.agent.id)).fetchAnswers({});
    for (const { mark } of this.sends) {
      expect(
        holding(mark).map(({ path }) => path),
        `the answer ${mark} is stored once`,
      ).toHaveLength(1);
      const [{ path, answer }] = holding(mark);
      for (const image of answer.images ?? []) expect(far.sandbox.read(image), 'with its images').not.toBe('');
      if (path.includes(this.conversationId))
        expect([...this.fetched, ...due.map(({ text }) => text)], 'its agent gets it').toContain(mark);
      else
        expect(JSON.stringify((await near.tab(this.agent.id)).conversations), 'or can be taken back to it').toContain(
          path.split('/').at(-3),
        );
    }
    for (const text of this.comments)
      expect(
        drafts.includes(text) || holding(text).length > 0,
        `the comment ${text} is in its draft or in an answer`,
      ).toBe(true);
    for (const { mark, terminalWon, isAccepted, replies } of this.asks) {
      if (isAccepted) expect(replies, 'the agent’s own channel has it').toEqual([expect.stringContaining(mark)]);
      expect(holding(mark).length, `the answer ${mark} to an ask`).toBeLessThanOrEqual(
        terminalWon ? 0 : replies.length,
      );
    }
    const reviews = answers.filter(({ answer }) => answer.title === 'Review').length;
    expect(
      (await near.call('review.read', { id: this.agent.id, ignoresWhitespace: false })).rounds,
      'each review is one round',
    ).toBe(this.roundsBefore + reviews);
    expect(near.log + far.log).not.toMatch(/CRASH|TypeError/);
  }

  private async cleanUp(): Promise<void> {
    const { near, far, host } = this.machines;
    for (const { key } of (await near.state()).hosts.flatMap(({ keptAnswers }) => keptAnswers))
      await near.call('hosts.discardAnswer', { name: host, key });
    await near.call('sessions.close', { id: this.agent.id });
    rmSync(far.home.path('pages'), { recursive: true, force: true, maxRetries: 3 });
  }
}
