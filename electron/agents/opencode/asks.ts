import { LIMITS } from '@shared/limits';
import { z } from 'zod';
import { readRegularFile } from '../../system/files/files';
import { decodeText } from '../../system/files/text-encoding';
import type { WatchContext } from '../agent';
import { AgentQuestion, type Ask, AskClosedError, questionOf, type Verdict } from '../ask';
import { type Offer, takeOffers } from '../ask-socket';
import { leaveNotice } from '../notice-folder';
import { lenient } from '../reported-values';
import { Permission, permissionAsk } from './permission';
import type { PluginReply } from './plugin/offers';

const Questions = z.object({
  questions: z.array(AgentQuestion.extend({ multiple: lenient(z.boolean()), custom: lenient(z.boolean()) })),
  planPath: lenient(z.string()),
});

async function questionAsk({ id, request }: Offer): Promise<Ask | undefined> {
  const { questions: asked = [], planPath } = Questions.safeParse(request).data ?? {};
  const [first] = asked;
  if (!first) return undefined;
  if (planPath) {
    const plan = await readRegularFile(planPath, LIMITS.pageBytes).then(decodeText, () => undefined);
    const label = first.options.find((option) => option.label === 'Yes')?.description ?? 'Yes';
    return { id, kind: 'plan', title: first.question, plan, choices: [{ id: 'build', label }], answerable: true };
  }
  const questions = asked.map((each) => questionOf(each, { isMultiple: each.multiple, takesOther: each.custom }));
  return { id, kind: 'question', title: first.question, questions, answerable: true };
}

/** Gives the reply, and whether it holds the verdict's words. */
function replyFor({ kind, questions }: Ask, verdict: Verdict): [PluginReply, boolean] {
  const { words } = verdict;
  if (verdict.type === 'answers') {
    const { answers } = verdict;
    if (!words || !questions?.at(-1)?.takesOther) return [{ question: { answers } }, !words];
    // There is no field for a remark, and beside other answers it must not pass for the last question's.
    const isTheAnswer = questions.length === 1 && answers.flat().length === 0;
    const said = isTheAnswer ? words : `(A note from the user, not an answer to this question: ${words})`;
    return [{ question: { answers: answers.with(-1, [...(answers.at(-1) ?? []), said]) } }, true];
  }
  const isYes = verdict.type === 'yes';
  // Any answer but "No" approves a plan, so the user's words are never that answer.
  if (kind === 'plan')
    return [{ question: { answers: [[isYes ? 'Yes' : 'No']] }, toBuildAgent: isYes ? words : undefined }, isYes];
  if (isYes) return [{ permission: { reply: verdict.choice === 'always' ? 'always' : 'once' } }, false];
  return [{ permission: { reply: 'reject', message: words || undefined } }, true];
}

/** The asks that our plugin is offering. It withdraws each when OpenCode says that it is answered. */
export class OpencodeAsks {
  readonly dispose: () => void = () => {};
  private readonly questions = new Map<Offer, Ask | undefined>();
  private readonly permissions = new Map<Offer, Permission>();

  constructor(private readonly context: WatchContext) {
    if (context.pid !== undefined) this.dispose = takeOffers(context.exchange, (offer) => void this.take(offer));
  }

  /** In the terminal's order: permissions before questions, and each by its id, which grows with time. */
  get open(): Ask[] {
    const permissions = [...this.permissions]
      .sort(([a, first], [b, second]) => (first.sessionID + a.id < second.sessionID + b.id ? -1 : 1))
      .map(([{ id }, request], _at, all) => {
        const others = all.map(([, each]) => each).filter((each) => each !== request);
        return permissionAsk(id, request, others, this.context.dir);
      });
    const questions = [...this.questions].sort(([a], [b]) => (a.id < b.id ? -1 : 1)).flatMap(([, ask]) => ask ?? []);
    return [...permissions, ...questions];
  }

  async reply(askId: string, verdict: Verdict, conversationId: string | undefined): Promise<boolean> {
    const offer = [...this.permissions.keys(), ...this.questions.keys()].find(({ id }) => id === askId);
    const ask = this.open.find(({ id }) => id === askId);
    if (!offer || !ask) throw new AskClosedError();
    const [reply, holdsWords] = replyFor(ask, verdict);
    await offer.reply(reply);
    // The others are refused with no reason, which ends the turn before the model has heard this one's.
    if (verdict.type === 'no' && verdict.words && ask.alsoRefuses && conversationId)
      await leaveNotice(this.context.exchange.agentFolder, conversationId, verdict.words);
    return holdsWords;
  }

  private async take(offer: Offer): Promise<void> {
    const permission = Permission.safeParse(offer.request).data;
    if (permission) this.permissions.set(offer, permission);
    else this.questions.set(offer, await questionAsk(offer));
    this.context.changed();
    await offer.withdrawn;
    this.permissions.delete(offer);
    this.questions.delete(offer);
    this.context.changed();
  }
}
