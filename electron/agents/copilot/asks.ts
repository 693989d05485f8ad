import { z } from 'zod';
import type { Ask, Verdict } from '../ask';
import type { Offer } from '../ask-socket';
import { lenient } from '../reported-values';
import { Elicitation, questionsOf, valuesOf } from './elicitation';
import { permissionAsk } from './permission';

/** Autopilot gives the agent every permission, so only Copilot's own dialog offers it. */
const PLAN_CHOICES = [
  { id: 'interactive', label: 'Accept the plan and build' },
  { id: 'exit_only', label: 'Exit plan mode, and wait for a prompt' },
];

const Offered = z.object({
  conversationId: z.string(),
  type: z.string(),
  data: z.record(z.string(), z.unknown()),
  isAnswerable: z.boolean(),
  stamps: lenient(z.record(z.string(), z.string())),
});
const Plan = z.object({ summary: z.string(), planContent: lenient(z.string()), actions: z.array(z.string()) });

export interface CopilotAsk {
  ask: Ask;
  conversationId: string;
  /** The arguments of Copilot's call that answers it, and whether those hold the verdict's words. */
  replyFor(verdict: Verdict): { reply: object; holdsWords: boolean };
}
type Answering = Omit<CopilotAsk, 'conversationId'>;

function planAsk(id: string, { summary, planContent, actions }: z.infer<typeof Plan>): Answering {
  const choices = PLAN_CHOICES.filter((choice) => actions.includes(choice.id));
  const plan = planContent?.trim() && planContent !== summary ? `${planContent}\n\n---\n\n${summary}` : summary;
  return {
    ask: { id, kind: 'plan', title: 'Plan', plan, choices, answerable: choices.length > 0 },
    replyFor: (verdict) =>
      verdict.type === 'yes'
        ? { reply: { response: { approved: true, selectedAction: verdict.choice } }, holdsWords: !verdict.words }
        : { reply: { response: { approved: false, feedback: verdict.words } }, holdsWords: true },
  };
}

function questionAsk(id: string, request: Elicitation): Answering {
  const questions = questionsOf(request);
  return {
    ask: { id, kind: 'question', title: request.message, questions, answerable: questions.length > 0 },
    replyFor(verdict) {
      const { words } = verdict;
      const given = verdict.type === 'answers' ? verdict.answers : [];
      const isTheAnswer = questions.length === 1 && Boolean(questions[0]?.takesOther) && given.flat().length === 0;
      const content = valuesOf(request, isTheAnswer ? [[words]] : given);
      // With the answers, or the agent would act on them before it heard what the user added.
      const added = words && !isTheAnswer ? { added_by_the_user: words } : {};
      return { reply: { result: { action: 'accept', content: { ...content, ...added } } }, holdsWords: true };
    },
  };
}

function permissionReply({ type, words }: Verdict): ReturnType<CopilotAsk['replyFor']> {
  const result = type === 'yes' ? { kind: 'approve-once' } : { kind: 'reject', feedback: words || undefined };
  return { reply: { result }, holdsWords: type !== 'yes' };
}

/** Undefined for a request in a shape that is not known. Only its report is then shown. */
export function copilotAsk({ id, request }: Pick<Offer, 'id' | 'request'>, dir: string): CopilotAsk | undefined {
  const offered = Offered.safeParse(request).data;
  if (!offered) return undefined;
  const { conversationId, type, data, isAnswerable, stamps = {} } = offered;
  if (type === 'permission') {
    const ask = { id, kind: 'permission', answerable: isAnswerable, ...permissionAsk(data, stamps, dir) } as const;
    return { conversationId, ask, replyFor: permissionReply };
  }
  const plan = type === 'exit_plan_mode' && Plan.safeParse(data).data;
  if (plan) return { conversationId, ...planAsk(id, plan) };
  const question = type === 'elicitation' && Elicitation.safeParse(data).data;
  return question ? { conversationId, ...questionAsk(id, question) } : undefined;
}
