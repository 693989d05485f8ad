import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@shared/errors';
import type { Entry } from '@shared/history';
import type { Agent } from '../../agents/agent';
import { withPrompt } from '../../agents/prompt';
import { linesOf } from '../../git/line-ranges';
import { realCommitOf } from '../../git/objects';
import { visibleText } from '../../git/text';
import { listChanges } from '../../git/tree-diff';
import { readFileIn } from '../../git/tree-files';
import { decodeText } from '../../system/files/text-encoding';
import type { Checkouts } from '../checkouts/checkouts';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import type { SessionDetails } from '../sessions/session-record';
import { continuationBrief, DIFF_BYTES, reviewBrief, type Work } from './briefs';
import type { CheckoutChanges } from './changes';
import { diffText } from './changes-page';
import { findingsIn } from './findings';
import { follow, spotOfThread } from './positions';
import type { Standing } from './scopes';

const MESSAGES_PASSED_ON = 5;
/** An agent may report the end of its turn before it has stored its reply. */
const REPLY_WAITS_MS = [0, 300, 1000, 3000];

interface Parts {
  pages: PageStore;
  checkouts: Checkouts;
  changes: Pick<CheckoutChanges, 'standingOf'>;
  /** The first thing that the user said, and the last things that anyone did. */
  endsOf(session: Session): Promise<{ first?: Entry; last: Entry[] }>;
  taskPromptIn(dir: string): string | undefined;
  openSession(agent: Agent, dir: string, args: string[], details: SessionDetails): Promise<Session>;
  warn(message: string): void;
}

/** Starts another agent on a session's work, to review it or to go on with it. */
export class Handoffs {
  constructor(private readonly parts: Parts) {}

  async askToReview(session: Session, agent: Agent, details: SessionDetails): Promise<Session> {
    if (!agent.history)
      throw new Error(`Recto cannot read the replies of ${agent.name}, so it cannot give a second opinion.`);
    const standing = await this.parts.changes.standingOf(session);
    const { checkout, base, tree } = standing;
    const work = await this.workOf(standing, (await this.parts.endsOf(session)).first);
    if (!work.files) throw new Error(`There are no changes in ${checkout.root}.`);
    const diff = await diffText(
      checkout,
      { from: base.commit, to: tree },
      { maxBytes: DIFF_BYTES, wanted: ({ isGenerated }) => !isGenerated },
    );
    return this.open(session, agent, reviewBrief(work, diff), {
      title: `Review of ${session.title}`,
      opinion: {},
      parentId: session.id,
      ...details,
    });
  }

  async continueWith(session: Session, agent: Agent, details: SessionDetails): Promise<Session> {
    const { changes, endsOf } = this.parts;
    const standing = (await session.locate()).root === undefined ? undefined : await changes.standingOf(session);
    const [{ first, last }, plan] = await Promise.all([endsOf(session), this.planOf(session)]);
    const { name: agentName } = session.agent;
    const work = standing
      ? await this.workOf(standing, first)
      : { agentName, task: first?.text, baseName: '', files: '' };
    const messages = last
      .filter(({ kind, text }) => kind === 'agent' || text !== work.task)
      .slice(-MESSAGES_PASSED_ON)
      .map(({ kind, text }) => ({ from: kind === 'agent' ? agentName : 'The user', text }));
    const threads = [];
    for (const thread of standing?.review.threads.filter(({ isResolved }) => !isResolved) ?? []) {
      const spot = spotOfThread(thread);
      const now = spot && standing && (await follow(standing.checkout, spot, standing.tree));
      threads.push(now ? { ...thread, file: now.path, lines: now.range } : thread);
    }
    const next = await this.open(session, agent, continuationBrief(work, { plan, messages, threads }), details);
    await this.standDown(session, agent);
    return next;
  }

  /** Call when a session's turn has ended. If it is a reviewer, its reply becomes findings. It never rejects. */
  async takeFindings(reviewer: Session): Promise<void> {
    try {
      for (const waitMs of REPLY_WAITS_MS) {
        await delay(waitMs);
        if (await this.readReply(reviewer)) return;
      }
    } catch (error) {
      this.parts.warn(
        `The findings of "${reviewer.title}" could not be read. ${messageOf(error)} They are in its tab.`,
      );
    }
  }

  /** An agent that went on by itself once its limit resets would then work in the same files as the new one. */
  private async standDown(session: Session, successor: Agent): Promise<void> {
    session.note({ continueAt: undefined, pickedAt: undefined, takenOverBy: successor.name });
    if (!session.observation.limit?.continuesByItself) return;
    await session.stop().catch((error: unknown) => this.parts.warn(`${messageOf(error)} It will continue by itself.`));
  }

  /** Gives whether there is no more to wait for. */
  private async readReply(reviewer: Session): Promise<boolean> {
    const { checkouts, changes, endsOf } = this.parts;
    const { opinion } = reviewer.record;
    if (!opinion) return true;
    const reply = (await endsOf(reviewer)).last.at(-1);
    const taken = `${reply?.at} ${reply?.text.length}`;
    if (reply?.kind !== 'agent' || taken === opinion.taken) return false;
    const { checkout, tree } = await changes.standingOf(reviewer);
    const all = await findingsIn(reply.text, {
      root: checkout.root,
      snapshot: tree,
      by: reviewer.agent.name,
      linesOf: (path) =>
        readFileIn(checkout, tree, path).then(
          (bytes) => linesOf(visibleText(bytes)),
          () => undefined,
        ),
    });
    // In later turns the user is talking to it, so a reply is a review only if it names a place.
    const found = opinion.taken === undefined || all.some(({ file }) => file) ? all : [];
    reviewer.note({ opinion: { taken } });
    await (await checkouts.open(checkout.root)).change(({ findings }) => ({ findings: [...findings, ...found] }));
    return true;
  }

  private open({ record, folders }: Session, agent: Agent, brief: string, details: SessionDetails): Promise<Session> {
    const { workspace, env } = record;
    return this.parts.openSession(agent, folders.working, withPrompt(agent, [], brief), {
      workspace,
      env,
      hasPrompt: true,
      ...details,
    });
  }

  private async workOf({ session, checkout, base, tree }: Standing, first: Entry | undefined): Promise<Work> {
    const changes = await listChanges(checkout, { from: base.commit, to: tree });
    return {
      agentName: session.agent.name,
      task: this.parts.taskPromptIn(checkout.root) ?? first?.text,
      baseName: base.name,
      baseCommit: (await realCommitOf(checkout, base.commit)) ?? base.commit,
      files: changes
        .map(({ path, status, added, removed }) => `- ${path} (${status}, +${added} -${removed})`)
        .join('\n'),
    };
  }

  private async planOf({ conversation }: Session): Promise<string | undefined> {
    const pages = await this.parts.pages.open(conversation);
    const [name, record] = pages.records.present.findLast(([, { origin }]) => origin === 'plan') ?? [];
    return name && record && decodeText((await pages.read(name, record.revision)).bytes);
  }
}
