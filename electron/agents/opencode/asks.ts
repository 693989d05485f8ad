import type { Choice, Detail } from '@shared/ask';
import { LIMITS } from '@shared/limits';
import { z } from 'zod';
import { readRegularFile } from '../../system/files/files';
import { decodeText } from '../../system/files/text-encoding';
import type { WatchContext } from '../agent';
import { AgentQuestion, type Ask, AskClosedError, commandDetails, questionOf, type Verdict } from '../ask';
import { type Offer, takeOffers } from '../ask-socket';
import { lenient } from '../reported-values';
import type { PluginReply } from './plugin/offers';

const Values = z.record(z.string(), z.unknown()).catch({});

const Permission = z.object({
  permission: z.string(),
  patterns: z.array(z.string()).catch([]),
  always: z.array(z.string()).catch([]),
  metadata: Values,
  /** The input of the tool that asks. */
  input: Values,
});
type Permission = z.infer<typeof Permission>;

const Questions = z.object({
  questions: z.array(AgentQuestion.extend({ multiple: lenient(z.boolean()), custom: lenient(z.boolean()) })),
  planPath: lenient(z.string()),
});

function permissionDetails({ patterns, metadata, input }: Permission): Detail[] {
  const { diff, filepath } = metadata;
  if (typeof diff === 'string')
    return [{ label: String(filepath), text: diff.replace(/^Index: .*\n=+\n/, ''), style: 'diff' }];
  const { command, description, ...rest } = { ...metadata, ...input };
  return commandDetails(typeof command === 'string' ? command : patterns.join('\n'), description, rest);
}

function permissionAsk(id: string, request: Permission): Ask {
  const { permission, patterns, always, metadata } = request;
  const allowed = always.join() === '*' ? permission : always.join(', ');
  const lasting: Choice = { id: 'always', label: 'Allow always', effect: `${allowed}, until OpenCode is restarted` };
  return {
    id,
    kind: 'permission',
    title: `${permission}: ${metadata.command ?? metadata.filepath ?? patterns.join(', ')}`,
    details: permissionDetails(request),
    choices: always.length > 0 ? [lasting] : [],
    answerable: true,
  };
}

async function askOf({ id, request }: Offer): Promise<Ask | undefined> {
  const permission = Permission.safeParse(request).data;
  if (permission) return permissionAsk(id, permission);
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
    return [{ question: { answers: answers.with(-1, [...(answers.at(-1) ?? []), words]) } }, true];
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
  private readonly offered = new Map<Offer, Ask | undefined>();

  constructor(private readonly context: WatchContext) {
    if (context.pid !== undefined) this.dispose = takeOffers(context.exchange, (offer) => void this.take(offer));
  }

  get open(): Ask[] {
    return [...this.offered].sort(([a], [b]) => a.at - b.at).flatMap(([, ask]) => ask ?? []);
  }

  async reply(askId: string, verdict: Verdict): Promise<boolean> {
    const [offer, ask] = [...this.offered].find(([{ id }]) => id === askId) ?? [];
    if (!offer || !ask) throw new AskClosedError();
    const [reply, holdsWords] = replyFor(ask, verdict);
    await offer.reply(reply);
    return holdsWords;
  }

  private async take(offer: Offer): Promise<void> {
    this.offered.set(offer, await askOf(offer));
    this.context.changed();
    await offer.withdrawn;
    this.offered.delete(offer);
    this.context.changed();
  }
}
