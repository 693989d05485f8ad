// Takes an agent's report: its replies go to the comments that they answer, and its title and summary to its checkout.
import { bytesOf } from '@shared/limits';
import type { AgentReply } from '@shared/page';
import { cleanTitle } from '@shared/titles';
import {
  checkReport,
  plainText,
  REPORT_LIMITS,
  refuseReport,
  refuseUnknown,
  type WorkReport,
} from '../../exchange/work-report';
import { commentId } from '../answering/comment-ids';
import type { CheckoutState } from '../checkouts/checkout-state';
import type { Checkouts } from '../checkouts/checkouts';
import type { SessionPages } from '../delivery/session-pages';
import type { AnswerMark } from '../pages/conversation-files';
import type { ConversationPages } from '../pages/conversation-pages';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import { placesByCommentId, type ThreadReply, withReplies } from './thread-replies';

interface Parts {
  sessionPages: Pick<SessionPages, 'sendReportsTo'>;
  checkouts: Checkouts;
  pages: PageStore;
}

type Report = NonNullable<CheckoutState['report']>;

/** A stored answer, and the conversation that has it. */
interface Holder {
  pages: ConversationPages;
  mark: AnswerMark;
}

/** What `given` leaves out stays as that agent last said it, except that a changed title ends the old summary. */
export function reportAfter(earlier: Report | undefined, given: Report): Report | undefined {
  if (!given.title && !given.summary) return earlier;
  // Reports that waited for the app may be taken in any order. A time in the future means that the clock was set back.
  if (earlier && earlier.at > given.at && Date.parse(earlier.at) <= Date.now()) return earlier;
  if (earlier?.agentName !== given.agentName) return given;
  const isRetitled = given.title && earlier.title && given.title !== earlier.title;
  return {
    ...given,
    title: given.title ?? earlier.title,
    summary: given.summary ?? (isRetitled ? undefined : earlier.summary),
  };
}

/** `comments` has a comment's id once for each reply that it would have. */
function checkReplyCounts(comments: string[]): void {
  for (const [id, { length }] of Map.groupBy(comments, (each) => each))
    if (length > REPORT_LIMITS.repliesPerComment)
      refuseReport(`The comment "${id}" would have more than the limit of ${REPORT_LIMITS.repliesPerComment} replies.`);
}

export class Reports {
  constructor(private readonly parts: Parts) {
    parts.sessionPages.sendReportsTo(this.take);
  }

  /** Every refusal comes before the first write, and each write is safe to repeat, so a report is never half taken. */
  private readonly take = async (session: Session, report: WorkReport, writtenAt: Date): Promise<void> => {
    checkReport(report);
    const { opinion } = session.record;
    if (opinion && opinion.taken === undefined)
      refuseReport('You are reviewing another agent’s work. Give your findings in your last reply.');
    const [by, at] = [session.agent.name, writtenAt.toISOString()];
    const [files, holders] = await Promise.all([
      this.parts.checkouts.open(session.folders.checkout),
      this.holdersByCommentId(session),
    ]);
    const places = placesByCommentId(files.state);
    const toThreads: (ThreadReply & { comment: string })[] = [];
    const toAnswers = new Map<Holder, AgentReply[]>();
    const unknown: string[] = [];
    for (const { comment, text: written } of report.replies ?? []) {
      const text = plainText(written);
      const holder = holders.get(comment);
      // The thread of a review's overall text has the answer's key for its id.
      const key = holder?.mark.id === comment ? holder.mark.key : undefined;
      const place = places.get(key ? commentId(key, key) : comment);
      if (place) toThreads.push({ ...place, comment, text, by });
      else if (holder) toAnswers.set(holder, [...(toAnswers.get(holder) ?? []), { comment, text, by, at }]);
      else unknown.push(comment);
    }
    if (unknown.length > 0) refuseUnknown(unknown);

    const threads = new Map(withReplies(files.state.threads, toThreads).map(({ id, messages }) => [id, messages]));
    for (const { comment, threadId, round } of toThreads)
      checkReplyCounts(
        (threads.get(threadId) ?? []).flatMap((each) => (each.isReply && each.round === round ? comment : [])),
      );
    for (const [{ pages, mark }, replies] of toAnswers) {
      const answer = await pages.answers.withReplies(mark.id, replies);
      checkReplyCounts((answer.replies ?? []).map(({ comment }) => comment));
      await pages.quota.reserve(bytesOf(JSON.stringify(replies)));
    }

    for (const [{ pages, mark }, replies] of toAnswers) await pages.addReplies(mark, replies);
    const said = {
      title: cleanTitle(plainText(report.title)) || undefined,
      summary: plainText(report.summary) || undefined,
      agentName: by,
      at,
    };
    if (toThreads.length === 0 && !said.title && !said.summary) return;
    await files.change((state) => ({
      threads: withReplies(state.threads, toThreads),
      report: reportAfter(state.report, said),
    }));
  };

  /** From every conversation that the tab has been in. A fork has copies of its parent's answers, and the current one wins. */
  private async holdersByCommentId({ conversation, conversations }: Session): Promise<Map<string, Holder>> {
    const holders = new Map<string, Holder>();
    for (const each of [...conversations.filter(({ id }) => id !== conversation.id), conversation]) {
      const pages = await this.parts.pages.open(each);
      // An answer to a plan reaches the agent a moment before it is listed, so wait for the write that is under way.
      for (const mark of await pages.inQueue(async () => pages.answers.all)) {
        const holder = { pages, mark };
        for (const id of mark.idsToReplyTo) holders.set(id, holder);
      }
    }
    return holders;
  }
}
