import type { KeptAnswer } from '@shared/hosts';
import { Answer, AnswerContent, pageKey } from '@shared/page';
import type { Kept } from './outbox';
import type { HostState } from './wire';

const Words = AnswerContent.pick({ action: true, fields: true, text: true, comments: true }).partial();

/** As its page shows it until the host has given it an id of its own. */
export function asAnswer({ key, page, title, keptAt, input }: Kept): Answer {
  const { revision, content } = input;
  return Answer.parse({
    version: 1,
    id: key,
    page: page?.name,
    revision,
    title,
    submittedAt: keptAt,
    ...Object(content),
  });
}

export function describeKept({ key, title, input, refusal }: Kept & { refusal?: string }): KeptAnswer {
  const { action, fields = {}, text, comments = [] } = Words.safeParse(input.content ?? input.draft).data ?? {};
  const lines = [
    action,
    ...Object.entries(fields).map(([name, value]) => `${name}: ${[value].flat().join(', ')}`),
    ...comments.map(
      ({ file, quote, text: said }) => `${[file, quote && `“${quote}”`].filter(Boolean).join(' ')}: ${said}`,
    ),
    text,
  ];
  return { key, title, refusal, words: lines.filter(Boolean).join('\n') };
}

/** What the user has answered no longer waits for them, although the host does not know yet. */
export function withoutAnswered(state: HostState, answers: Kept[]): HostState {
  if (answers.length === 0) return state;
  const tabs = state.tabs.map((tab) => ({
    ...tab,
    asks: tab.asks.filter(({ id }) => !answers.some(({ input }) => input.sessionId === tab.id && input.askId === id)),
  }));
  const inbox = state.inbox.filter(({ page }) => !page || !answers.some(({ subject }) => subject === pageKey(page)));
  return { ...state, tabs, inbox };
}
