// The requests that work while a host is unreachable, from what was seen and into the outbox. All others fail then.
import { setTimeout as delay } from 'node:timers/promises';
import { ComposerDraft } from '@shared/composer';
import { Answer, Draft, type PageRef, pageKey } from '@shared/page';
import { PreviewNotes } from '@shared/preview';
import { type Changes, ReviewDraft } from '@shared/review';
import { z } from 'zod';
import type { Handlers } from '../system/link/calls';
import { UnansweredError } from '../system/link/link';
import { asAnswer } from './kept-answers';
import type { Line } from './line';
import type { DraftName, Outbox } from './outbox';
import type { PageLists } from './page-lists';
import type { Seen } from './seen';
import { type HostState, type InputOf, type LinkName, linkRequests, type OutputOf } from './wire';

const LOOK_MS = 250;

interface Parts {
  name: string;
  line: Line;
  seen: Seen;
  outbox: Outbox;
  lists: PageLists;
  state(): HostState;
}

export type AwayHandlers = Partial<Handlers<typeof linkRequests>>;

/** For a promise's `catch`. A refusal by the host still throws. */
function ifUnreachable<T>(instead: () => T | Promise<T>): (error: unknown) => Promise<T> {
  return async (error) => {
    if (error instanceof UnansweredError) return instead();
    throw error;
  };
}

function readers({ name: host, line, seen, outbox, lists }: Parts): AwayHandlers {
  const remembered = async <Name extends LinkName>(
    name: Name,
    input: InputOf<Name>,
    key: string,
    isWhole = (_value: OutputOf<Name>): boolean => true,
  ): Promise<OutputOf<Name>> => {
    const keep = (value: OutputOf<Name>): OutputOf<Name> => {
      if (isWhole(value)) seen.put(`${name} ${key}`, value);
      return value;
    };
    const recall = async (): Promise<OutputOf<Name>> => {
      const old = await seen.get<unknown>(`${name} ${key}`, linkRequests[name].output);
      if (!old) throw new UnansweredError(`${host} is not reachable now, and this was not opened here before.`);
      return old as OutputOf<Name>;
    };
    return line.call(name, input).then(keep, ifUnreachable(recall));
  };

  /** The latest draft is one that is still on its way, else the host's, else the last that was seen here. */
  const withDraft = async <D, T extends { draft: D }>(
    subject: string,
    schema: z.ZodType<D>,
    read: () => Promise<T>,
  ): Promise<T> => {
    const sentMeanwhile = outbox.draftOf(subject);
    const value = await read();
    const unsent = outbox.draftOf(subject) ?? sentMeanwhile;
    const kept = unsent
      ? schema.parse(unsent)
      : line.connection
        ? undefined
        : await seen.get(`draft ${subject}`, schema);
    seen.put(`draft ${subject}`, kept ?? value.draft);
    return { ...value, draft: kept ?? value.draft };
  };

  const readImage =
    <Name extends 'pages.readImage' | 'review.readImage' | 'previews.readImage'>(name: Name) =>
    async (input: InputOf<Name>): Promise<Uint8Array> => {
      const path = outbox.imageAt(input.path);
      return typeof path === 'string' ? remembered(name, { ...input, path }, path) : path;
    };

  let lastReview: { id: string; changes: Changes } | undefined;
  return {
    'pages.list': (conversation) => lists.list(conversation),
    'pages.read': (input) => remembered('pages.read', input, `${pageKey(input.page)} ${input.revision}`),
    async 'pages.render'(input) {
      const subject = pageKey(input.page);
      const page = await withDraft(subject, Draft, () =>
        remembered('pages.render', input, `${subject} ${input.revision}`, ({ isLead }) => !isLead),
      );
      const kept = outbox.answers.filter((answer) => answer.subject === subject).map(asAnswer);
      return { ...page, answers: [...page.answers, ...kept] };
    },
    'pages.readImage': readImage('pages.readImage'),
    'review.readImage': readImage('review.readImage'),
    'previews.readImage': readImage('previews.readImage'),
    'composer.load': (input) =>
      withDraft(`message ${input.id}`, ComposerDraft, () =>
        line
          .call('composer.load', input)
          .catch(ifUnreachable(() => ({ draft: { text: '', images: [] }, history: [] }))),
      ),
    'previews.notes': (input) =>
      withDraft(`preview ${input.id}`, Draft, () =>
        line.call('previews.notes', input).catch(ifUnreachable(() => PreviewNotes.parse({}))),
      ),
    async 'review.draft'(input) {
      const read = async (): Promise<{ draft: ReviewDraft }> => ({
        draft: await remembered('review.draft', input, input.id),
      });
      return (await withDraft(`review ${input.id}`, ReviewDraft, read)).draft;
    },
    async 'review.read'(input) {
      const last = lastReview?.id === input.id ? lastReview.changes : undefined;
      try {
        const changes = await line.call('review.read', input);
        lastReview = { id: input.id, changes: { ...changes, diff: changes.diff ?? last?.diff } };
        return changes;
      } catch (error) {
        if (!last || !(error instanceof UnansweredError)) throw error;
        const note = `${host} is not reachable now. These are the changes as they last were, and you can go on reviewing.`;
        return { ...last, diff: input.known === last.diff?.key ? undefined : last.diff, notes: [note] };
      }
    },
  };
}

function writers({ line, seen, outbox, lists, state }: Parts): AwayHandlers {
  const keepDraft = (name: DraftName, subject: string, input: Record<string, unknown>): Promise<void> => {
    seen.put(`draft ${subject}`, input.draft);
    return outbox.keepDraft(name, subject, input);
  };
  const answerPage = async (
    name: 'pages.answer' | 'asks.answer',
    page: PageRef,
    input: Record<string, unknown>,
  ): Promise<Answer> => {
    const title = lists.pagesOf(page.conversation).find((each) => each.name === page.name)?.title ?? page.name;
    const [kept, reply] = await outbox.keepAnswer({ name, subject: pageKey(page), input, title, page });
    return Answer.safeParse(reply).data ?? asAnswer(kept);
  };
  const titleOf = (id: string): string => state().tabs.find((tab) => tab.id === id)?.title ?? id;
  return {
    'pages.saveDraft': (input) => keepDraft('pages.saveDraft', pageKey(input.page), input),
    'review.saveDraft': (input) => keepDraft('review.saveDraft', `review ${input.id}`, input),
    'previews.saveDraft': (input) => keepDraft('previews.saveDraft', `preview ${input.id}`, input),
    'composer.save': (input) => keepDraft('composer.save', `message ${input.id}`, input),
    'pages.storeImage': (input) =>
      line.call('pages.storeImage', input).catch(ifUnreachable(() => outbox.keepImage(input))),
    'pages.answer': (input) => answerPage('pages.answer', input.page, input),
    'asks.answer'(input) {
      const { asks = [] } = state().tabs.find(({ id }) => id === input.sessionId) ?? {};
      const { shownAs } = asks.find(({ id }) => id === input.askId) ?? {};
      return shownAs ? answerPage('asks.answer', shownAs.page, input) : line.call('asks.answer', input);
    },
    async 'review.send'(input) {
      const title = `Review of ${titleOf(input.id)}`;
      await outbox.keepAnswer({ name: 'review.send', subject: `review ${input.id}`, input, title });
    },
    async 'previews.send'(input) {
      const [subject, title] = [`preview ${input.id}`, `Preview of ${titleOf(input.id)}`];
      await outbox.keepAnswer({ name: 'previews.send', subject, input, title });
      // The host empties the draft too, but the window reads it again before that.
      await keepDraft('previews.saveDraft', subject, { id: input.id, draft: Draft.parse({}) });
    },
  };
}

function watchers({ line, seen }: Parts): AwayHandlers {
  const skipped = ifUnreachable(() => undefined);
  return {
    // The window asks these by itself, and asks again.
    'pages.markRead': (input) => line.call('pages.markRead', input).catch(skipped),
    'workspaces.offer': (input) => line.call('workspaces.offer', input).catch(skipped),
    'agents.findVersions': () => line.call('agents.findVersions', undefined).catch(skipped),
    async 'sessions.screen'(input) {
      try {
        const lines = await line.call('sessions.screen', input);
        if (!input.scrollback) seen.put(`screen ${input.id}`, lines.join('\n'));
        return lines;
      } catch (error) {
        const last = error instanceof UnansweredError ? await seen.get(`screen ${input.id}`, z.string()) : undefined;
        if (last === undefined) throw error;
        return last.split('\n');
      }
    },
    async 'sessions.wait'({ timeoutMs = Number.POSITIVE_INFINITY, ...input }) {
      for (const end = performance.now() + timeoutMs; ; await delay(LOOK_MS)) {
        const leftMs = Number.isFinite(end) ? Math.max(0, end - performance.now()) : undefined;
        try {
          return await line.call('sessions.wait', { ...input, timeoutMs: leftMs });
        } catch (error) {
          if (!(error instanceof UnansweredError)) throw error;
          if (performance.now() >= end) throw new Error(`Timed out: ${error.message}`);
        }
      }
    },
  };
}

export function awayHandlers(parts: Parts): AwayHandlers {
  return { ...readers(parts), ...writers(parts), ...watchers(parts) };
}
