// The requests that work while a host is unreachable, from what was seen and into the outbox.
import { setTimeout as delay } from 'node:timers/promises';
import { Answering, Draft, type Seen as SeenTarget, targetKey } from '@shared/answering';
import type { Where } from '@shared/calls';
import { ComposerDraft } from '@shared/composer';
import { pageKey } from '@shared/page';
import type { Changes } from '@shared/review';
import { z } from 'zod';
import { endingOfAttachedImage } from '../formats/attached-image';
import type { Handlers } from '../system/link/calls';
import { NoReplyError } from '../system/link/link';
import { answersIn, asAnswer, type KeptRequest, subjectOf, withKept } from './kept-answers';
import type { Line } from './line';
import type { Outbox } from './outbox';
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

/** One for each request that the contract says is `handled` while its host is away. */
export type AwayHandlers = Handlers<Where<typeof linkRequests, { away: 'handled' }>>;

/** For a promise's `catch`. A refusal by the host still throws. */
export function ifUnreachable<T>(instead: () => T | Promise<T>): (error: unknown) => Promise<T> {
  return async (error) => {
    if (error instanceof NoReplyError) return instead();
    throw error;
  };
}

function remembered<Name extends LinkName>(
  { name: host, line, seen }: Parts,
  name: Name,
  input: InputOf<Name>,
  key: string,
  isWhole = (_value: OutputOf<Name>): boolean => true,
): Promise<OutputOf<Name>> {
  const keep = (value: OutputOf<Name>): OutputOf<Name> => {
    if (isWhole(value)) seen.put(`${name} ${key}`, value);
    return value;
  };
  const recall = async (): Promise<OutputOf<Name>> => {
    const old = await seen.get<unknown>(`${name} ${key}`, linkRequests[name].output);
    if (!old) throw new NoReplyError(`${host} is not reachable now, and this was not opened here before.`);
    return old as OutputOf<Name>;
  };
  return line.call(name, input).then(keep, ifUnreachable(recall));
}

function answering(parts: Parts): Pick<AwayHandlers, keyof AwayHandlers & `answers.${string}`> {
  const { line, seen, outbox, lists, state } = parts;
  const waitingFor = (subject: string): KeptRequest[] => outbox.waiting.filter((each) => subjectOf(each) === subject);
  /** The cache has each draft as the viewer last had it, with all that was kept for the host since. */
  const noteKept = async (request: KeptRequest): Promise<void> => {
    const key = `answers ${subjectOf(request)}`;
    const known = await seen.get(key, Answering);
    if (known) seen.put(key, withKept(known, request));
  };
  const titleOf = (target: SeenTarget): string =>
    target.kind === 'page'
      ? (lists.pagesOf(target.page.conversation).find(({ name }) => name === target.page.name)?.title ??
        target.page.name)
      : `${target.kind === 'changes' ? 'Review' : 'Preview'} of ${state().tabs.find(({ id }) => id === target.to)?.title ?? target.checkout}`;
  return {
    async 'answers.read'(input) {
      const subject = targetKey(input.target);
      const withWaiting = (told: Answering): Answering => waitingFor(subject).reduce(withKept, told);
      if (waitingFor(subject).length > 0) await outbox.flush();
      const recall = async (): Promise<Answering> =>
        (await seen.get(`answers ${subject}`, Answering)) ?? withWaiting({ draft: Draft.parse({}), sent: [] });
      const { draft, sent } = await line.call('answers.read', input).then(withWaiting, ifUnreachable(recall));
      seen.put(`answers ${subject}`, { draft, sent });
      const kept = answersIn(outbox.waiting).filter(({ target }) => targetKey(target) === subject);
      return { draft, sent: [...sent, ...kept.map((each) => ({ answer: asAnswer(each), stage: 'saved' as const }))] };
    },
    async 'answers.edit'(input) {
      await outbox.keep({ name: 'answers.edit', input });
      await noteKept({ name: 'answers.edit', input });
    },
    async 'answers.send'(input) {
      const answer = await outbox.keepAnswer({ name: 'answers.send', input }, titleOf(input.target));
      await noteKept({ name: 'answers.send', input });
      return answer;
    },
    'answers.storeImage'(input) {
      const keep = async (): Promise<string> => {
        const path = input.id + endingOfAttachedImage(input.name, input.bytes);
        const [bytes = '', scaled] = [input.bytes, input.scaled].map(
          (each) => each && Buffer.from(each).toString('base64'),
        );
        await outbox.keep({ name: 'answers.storeImage', input: { ...input, bytes, scaled } });
        return path;
      };
      return line.call('answers.storeImage', input).catch(ifUnreachable(keep));
    },
    'answers.readImage'(input) {
      for (const { name, input: image } of waitingFor(targetKey(input.target)))
        if (name === 'answers.storeImage' && input.path.startsWith(image.id))
          return Buffer.from(image.scaled ?? image.bytes, 'base64');
      return remembered(parts, 'answers.readImage', input, input.path);
    },
  };
}

export function awayHandlers(parts: Parts): AwayHandlers {
  const { name: host, line, seen, outbox, lists } = parts;
  let lastReview: { id: string; changes: Changes } | undefined;
  const unsentMessage = (id: string): ComposerDraft | undefined =>
    outbox.waiting
      .flatMap(({ name, input }) => (name === 'composer.save' && input.id === id ? input.draft : []))
      .at(-1);
  return {
    ...answering(parts),
    'pages.list': (conversation) => lists.list(conversation),
    'pages.read': (input) => remembered(parts, 'pages.read', input, `${pageKey(input.page)} ${input.revision}`),
    'pages.render': (input) =>
      remembered(
        parts,
        'pages.render',
        input,
        `${pageKey(input.page)} ${input.revision}`,
        ({ isFirstScreen }) => !isFirstScreen,
      ),
    /** The latest draft is one that is still on its way, else the host's, else the last that was seen here. */
    async 'composer.load'({ id }) {
      const [key, sentMeanwhile] = [`draft message ${id}`, unsentMessage(id)];
      const recall = async (): Promise<OutputOf<'composer.load'>> => ({
        draft: (await seen.get(key, ComposerDraft)) ?? { text: '', images: [] },
        history: [],
      });
      const loaded = await line.call('composer.load', { id }).catch(ifUnreachable(recall));
      const draft = unsentMessage(id) ?? sentMeanwhile ?? loaded.draft;
      seen.put(key, draft);
      return { ...loaded, draft };
    },
    'composer.save'(input) {
      seen.put(`draft message ${input.id}`, input.draft);
      return outbox.keep({ name: 'composer.save', input });
    },
    async 'review.read'(input) {
      const last = lastReview?.id === input.id ? lastReview.changes : undefined;
      try {
        const changes = await line.call('review.read', input);
        lastReview = { id: input.id, changes: { ...changes, diff: changes.diff ?? last?.diff } };
        return changes;
      } catch (error) {
        if (!last || !(error instanceof NoReplyError)) throw error;
        const note = `${host} is not reachable now. These are the changes as they last were, and you can go on reviewing.`;
        return { ...last, diff: input.known === last.diff?.key ? undefined : last.diff, notes: [note] };
      }
    },
    async 'sessions.screen'(input) {
      try {
        const lines = await line.call('sessions.screen', input);
        if (!input.scrollback) seen.put(`screen ${input.id}`, lines.join('\n'));
        return lines;
      } catch (error) {
        const last = error instanceof NoReplyError ? await seen.get(`screen ${input.id}`, z.string()) : undefined;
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
          if (!(error instanceof NoReplyError)) throw error;
          if (performance.now() >= end) throw new Error(`Timed out: ${error.message}`);
        }
      }
    },
  };
}
