// What the timeline needs of a conversation's pages and answers. No page's own file is read.
import { statSync } from 'node:fs';
import type { Answer, PageOrigin } from '@shared/page';
import type { TurnAnswer, TurnPlan } from '@shared/timeline';
import { answerText } from '../history/answer-text';
import type { ConversationFiles } from '../pages/conversation-files';
import { shortened } from './shortened';

const ANSWER_CHARACTERS = 30_000;

export interface SentAnswer extends Omit<TurnAnswer, 'isCause'> {
  /** It names a turn that it began. */
  words: string;
  deliveredAt(): number | undefined;
}

/** Each list has the oldest first. */
export interface TurnPages {
  plans: TurnPlan[];
  answers: SentAnswer[];
}

/** The user's own words come first, since a turn's name may be cut after a few of them. */
function wordsOf(answer: Answer, origin: PageOrigin | undefined): string {
  const rest = answerText({ ...answer, text: '' }, origin);
  const words = [answer.text, answer.check && `The check failed: ${answer.check.command}`, rest];
  return words.filter(Boolean).join('\n') || answer.title;
}

export async function readTurnPages(files: ConversationFiles): Promise<TurnPages> {
  const [records, stored] = await Promise.all([
    files.readRecords(),
    files.answerIds().then((ids) => files.readAnswers(ids)),
  ]);
  const fromAgent = records.filter(([, { origin }]) => !origin || origin === 'plan' || origin === 'question');
  const plans = fromAgent.flatMap(([name, { title, origin, revision, publishedAt, earlierTimes }]) =>
    Object.entries<string>({ ...earlierTimes, [revision]: publishedAt }).flatMap(([number, time]) =>
      Date.parse(time) ? { at: Date.parse(time), name, title, origin, revision: Number(number) } : [],
    ),
  );
  const origins = new Map(records.map(([name, { origin }]) => [name, origin]));
  const answers = stored.map((answer): SentAnswer => {
    const { id, page, revision, title, comments, submittedAt } = answer;
    return {
      at: Date.parse(submittedAt) || 0,
      title,
      page: origins.has(page) ? { name: page, revision } : undefined,
      text: shortened(answerText(answer, origins.get(page)), ANSWER_CHARACTERS),
      words: shortened(wordsOf(answer, origins.get(page)), ANSWER_CHARACTERS),
      comments,
      deliveredAt: () => statSync(files.own('delivered', id), { throwIfNoEntry: false })?.mtimeMs,
    };
  });
  return { plans: plans.sort((a, b) => a.at - b.at), answers: answers.sort((a, b) => a.at - b.at) };
}
