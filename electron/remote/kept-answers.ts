// What waits on this computer for a host, and how it shows meanwhile.
import { type Answering, contentOf, Draft, type Outgoing, targetKey, wordsWithSuggestion } from '@shared/answering';
import { coreRequests } from '@shared/contract';
import { afterSending, applyEdits } from '@shared/draft-edits';
import { type Answer, type AnswerContent, pageKey } from '@shared/page';
import { z } from 'zod';
import type { HostState } from './wire';

const Base64 = { bytes: z.string(), scaled: z.string().optional() };
const KeptRequest = z.discriminatedUnion('name', [
  z.object({ name: z.literal('answers.send'), input: coreRequests['answers.send'].input }),
  z.object({ name: z.literal('answers.edit'), input: coreRequests['answers.edit'].input }),
  z.object({ name: z.literal('answers.storeImage'), input: coreRequests['answers.storeImage'].input.extend(Base64) }),
  z.object({ name: z.literal('composer.save'), input: coreRequests['composer.save'].input }),
]);
export type KeptRequest = z.infer<typeof KeptRequest>;

/** With a `refusal`, it is never sent again. */
export const Kept = KeptRequest.and(
  z.object({
    key: z.string(),
    order: z.number(),
    keptAt: z.string(),
    title: z.string(),
    refusal: z.string().optional(),
  }),
);
export type Kept = z.infer<typeof Kept>;

export function subjectOf({ name, input }: KeptRequest): string {
  return name === 'composer.save' ? `message ${input.id}` : targetKey(input.target);
}

export function answersIn(kept: Kept[]): Outgoing[] {
  return kept.flatMap(({ name, input }) => (name === 'answers.send' ? input : []));
}

/** All that the user said in it, as text to copy. */
export function wordsIn({ name, input }: KeptRequest): string {
  if (name === 'answers.storeImage') return '';
  if (name === 'composer.save') return input.draft.text;
  const said: Partial<Omit<AnswerContent, 'comments' | 'images'>> & {
    comments: { file?: string; quote: string; text: string; suggestion?: string }[];
  } = name === 'answers.send' ? contentOf(input) : applyEdits(Draft.parse({}), input.edits);
  const lines = [
    said.action,
    ...Object.entries(said.fields ?? {}).map(([field, value]) => `${field}: ${[value].flat().join(', ')}`),
    ...said.comments.map(
      ({ file, quote, ...words }) =>
        `${[file, quote && `“${quote}”`].filter(Boolean).join(' ')}: ${wordsWithSuggestion(words)}`,
    ),
    said.text,
  ];
  return lines.filter(Boolean).join('\n');
}

/** A target's draft and answers as they will be once the host has this too. */
export function withKept({ draft, sent }: Answering, kept: KeptRequest): Answering {
  if (kept.name === 'answers.edit') return { draft: applyEdits(draft, kept.input.edits), sent };
  return { draft: kept.name === 'answers.send' ? afterSending(draft, kept.input) : draft, sent };
}

/** As it shows until the host has given it an id of its own. */
export function asAnswer(outgoing: Outgoing): Answer {
  const { key: id, target, sentAt } = outgoing;
  const [page, revision] = target.kind === 'page' ? [target.page.name, target.revision] : [target.kind, 1];
  return {
    version: 1,
    id,
    page,
    revision,
    title: '',
    submittedAt: new Date(sentAt).toISOString(),
    ...contentOf(outgoing),
  };
}

/** What the user has answered no longer waits for them, although the host does not know yet. */
export function withoutAnswered(state: HostState, answers: Outgoing[]): HostState {
  const pages = answers.flatMap(({ target }) => (target.kind === 'page' ? target : []));
  if (pages.length === 0) return state;
  const tabs = state.tabs.map((tab) => ({
    ...tab,
    asks: tab.asks.filter(({ id }) => !pages.some(({ ask }) => ask?.sessionId === tab.id && ask.id === id)),
  }));
  const inbox = state.inbox.filter(({ page }) => !page || !pages.some((each) => pageKey(each.page) === pageKey(page)));
  return { ...state, tabs, inbox };
}
