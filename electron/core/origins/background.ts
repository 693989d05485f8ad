import type { TurnBackground } from '@shared/origin';
import type { ConversationRef } from '@shared/page';
import type { TimelineTurn } from '@shared/timeline';
import { decodePage } from '../../formats/page-text';
import type { PageStore } from '../pages/page-store';
import type { Timelines } from '../timeline/timelines';

const PLAN_BYTES = 200_000;

interface Parts {
  timelines: Pick<Timelines, 'turnAt'>;
  pages: Pick<PageStore, 'open'>;
}

interface Plan {
  name: string;
  revision: number;
  title: string;
  turn?: number;
}

/** The last revision of each. */
function plansIn({ plans, number }: TimelineTurn): Plan[] {
  const latest = new Map(plans.filter(({ origin }) => origin === 'plan' || !origin).map((plan) => [plan.name, plan]));
  return Array.from(latest.values(), (plan) => ({ ...plan, turn: number }));
}

/** A turn's own plans, or else the pages whose answers began it, or else a plan that the turn before it made. */
async function plansFor({ timelines }: Parts, conversation: ConversationRef, turn: TimelineTurn): Promise<Plan[]> {
  const answered = turn.answers.flatMap(({ page, title, isCause }) => (isCause && page ? { ...page, title } : []));
  const own = [plansIn(turn), answered].find(({ length }) => length > 0);
  const previous = own ? undefined : await timelines.turnAt(conversation, turn.at - 1);
  return own ?? (previous && previous.number < turn.number ? plansIn(previous) : []);
}

/** The plans and answers of the turn of that time. Undefined if the transcript does not have it. */
export async function backgroundOf(
  parts: Parts,
  conversation: ConversationRef,
  at: number,
): Promise<TurnBackground | undefined> {
  const turn = await parts.timelines.turnAt(conversation, at);
  if (!turn) return undefined;
  const withText = async ({ name, revision, title, turn: number }: Plan): Promise<TurnBackground['plans'][number]> => {
    const page = await (await parts.pages.open(conversation)).read(name, revision).catch(() => undefined);
    const isText = (page?.format === 'markdown' || page?.format === 'text') && page.bytes.length <= PLAN_BYTES;
    if (!isText) return { title, turn: number };
    const text = decodePage(page.bytes, page.format);
    if (page.format === 'text') return { title, turn: number, text };
    const { messageHtml } = await import('../../formats/message-markdown');
    return { title, turn: number, text, html: messageHtml(text) };
  };
  const plans = await Promise.all((await plansFor(parts, conversation, turn)).map(withText));
  // An answer that came after the turn's last words had no part in its work.
  return { plans, answers: turn.answers.filter((answer) => answer.isCause || answer.at <= turn.lastAt) };
}
