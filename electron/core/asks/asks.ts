import { EventEmitter, once } from 'node:events';
import type { AskDetails, AskSummary, OpenAsk } from '@shared/ask';
import { messageOf, Refusal } from '@shared/errors';
import type { AnswerContent, PageRef } from '@shared/page';
import { cleanTitle } from '@shared/titles';
import { type Ask, AskClosedError, type Verdict } from '../../agents/ask';
import { logError } from '../../system/files/log';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import { type AskPage, hasPage, isAnswered, publishAsk, titleIfIntact } from './ask-page';
import { cardOf, isTooLong } from './permission-card';
import { formOf } from './question-form';
import { verdictOf } from './verdict';

/** An agent reports a dialog before its hook or server tells what it is. After this, none is going to. */
const CHANNEL_LAG_MS = 2500;
const LISTING_MS = 10_000;

interface Entry {
  ask: Ask;
  /** Whether its page is still being stored, or its channel may yet speak. */
  isPending: boolean;
  page?: AskPage;
  isAnswered?: boolean;
  /** Whether its card was, when last drawn. An edit's length is known only then. */
  wasTooLong?: boolean;
}

/** What the session waits on. A dialog that no channel tells of is an ask too, with only its report to show. */
function asksOf({ state, observation, record }: Session): Ask[] {
  const { asks = [], waitsFor, detail, turns } = observation;
  if (state !== 'needs-you') return [];
  if (asks.length > 0 || !waitsFor) return asks;
  const id = `terminal ${record.launches} ${turns} ${detail}`;
  return [{ id, kind: waitsFor, title: detail ?? 'A dialog is open', answerable: false }];
}

/** The agents' open plans, questions and permissions. It shows them, and takes each answer to that very request. */
export class Asks extends EventEmitter<{ change: [] }> {
  private readonly entries = new WeakMap<Session, Map<string, Entry>>();

  constructor(
    private readonly sessions: Sessions,
    private readonly store: PageStore,
    private readonly warn: (message: string) => void,
  ) {
    super();
    this.setMaxListeners(0);
    sessions.on('session-change', (session) => this.follow(session));
  }

  of(session: Session): OpenAsk[] {
    return this.entriesOf(session)
      .filter(({ isPending, isAnswered }) => !isPending && !isAnswered)
      .map((entry) => this.viewOf(session, entry));
  }

  /** Waits for the asks that are still on their way, so that a listing can follow a wait for "needs-you". */
  async list(sessionId: string | undefined): Promise<AskSummary[]> {
    const sessions = sessionId === undefined ? this.sessions.all : [this.sessions.get(sessionId)];
    const signal = AbortSignal.timeout(LISTING_MS);
    while (!signal.aborted && sessions.some((session) => this.entriesOf(session).some(({ isPending }) => isPending)))
      await once(this, 'change', { signal }).catch(() => {});
    return sessions
      .flatMap((session) => this.of(session))
      .map(({ sessionId, kind, title, answerable }) => ({ sessionId, kind, title, answerable }));
  }

  async details(session: Session, askId: string): Promise<AskDetails> {
    const entry = this.entry(session, askId);
    const { heading, details, digest, obstacle, isTooLong: wasTooLong } = await cardOf(entry.ask);
    if (wasTooLong !== Boolean(entry.wasTooLong)) {
      entry.wasTooLong = wasTooLong;
      this.emit('change');
    }
    return { heading, details, digest, canOnlyBeDenied: obstacle !== undefined };
  }

  /** `digest` is that of the details which the user saw. A denial needs none. */
  async decide(
    session: Session,
    askId: string,
    verdict: Verdict & { type: 'yes' | 'no' },
    digest?: string,
  ): Promise<void> {
    if (verdict.type === 'yes') {
      const card = await cardOf(this.answerable(session, askId).ask);
      if (card.obstacle) throw new Refusal(card.obstacle);
      if (card.digest !== digest) throw new Refusal('What this would do has changed. Look at it again.');
    }
    const entry = this.answerable(session, askId);
    const choice = verdict.type === 'yes' ? verdict.choice : undefined;
    if (entry.ask.kind !== 'permission' || (choice && !entry.ask.choices?.some(({ id }) => id === choice)))
      throw new Refusal('The agent does not offer that.');
    await this.claiming(entry, () => this.reply(session, askId, verdict));
  }

  /** Takes a plan's or question's answer by the agent's own channel, and gives whether that carried all of it. */
  readonly carry = async (
    { sessionId, id }: { sessionId: string; id: string },
    page: PageRef,
    revision: number,
    content: AnswerContent,
  ): Promise<boolean> => {
    const session = this.sessions.get(sessionId);
    const entry = this.answerable(session, id);
    if (entry.page?.page.name !== page.name || entry.page.revision !== revision) throw new AskClosedError();
    const verdict = verdictOf(entry.ask, content);
    this.store.at(page, (pages, name) => pages.markRead(name)).catch(logError);
    return (await this.claiming(entry, () => this.reply(session, id, verdict))) && !content.images;
  };

  /** So that a second click, or a click in the inbox and one in the pane, make one answer. */
  private async claiming<T>(entry: Entry, send: () => Promise<T>): Promise<T> {
    entry.isAnswered = true;
    try {
      return await send();
    } catch (error) {
      entry.isAnswered = false;
      throw error;
    } finally {
      this.emit('change');
    }
  }

  private async reply({ watcher }: Session, askId: string, verdict: Verdict): Promise<boolean> {
    if (!watcher?.reply) throw new AskClosedError();
    return watcher.reply(askId, verdict);
  }

  private entriesOf(session: Session): Entry[] {
    return [...(this.entries.get(session)?.values() ?? [])];
  }

  private entry(session: Session, askId: string): Entry {
    const entry = this.entries.get(session)?.get(askId);
    if (!entry || entry.isAnswered) throw new AskClosedError();
    return entry;
  }

  private answerable(session: Session, askId: string): Entry {
    const entry = this.entry(session, askId);
    if (!this.viewOf(session, entry).answerable) throw new Refusal('Answer this in the terminal.');
    return entry;
  }

  private viewOf(session: Session, { ask, page, wasTooLong }: Entry): OpenAsk {
    const pageTitle = page && titleIfIntact(this.store, page);
    const isShown = ask.kind === 'permission' ? !wasTooLong && !isTooLong(ask.details) : Boolean(pageTitle);
    return {
      id: ask.id,
      sessionId: session.id,
      kind: ask.kind,
      title: cleanTitle((ask.kind === 'plan' && pageTitle) || ask.title),
      answerable: ask.answerable && isShown,
      choices: ask.choices ?? [],
      questions: ask.questions && formOf(ask.questions),
      alsoRefuses: ask.alsoRefuses,
      wasSentBack: ask.kind === 'plan' && page && isAnswered(this.store, page),
      shownAs: page && pageTitle ? { page: page.page, revision: page.revision } : undefined,
    };
  }

  private follow(session: Session): void {
    const known = this.entries.get(session) ?? new Map<string, Entry>();
    const asks = asksOf(session);
    if (asks.length === 0 && known.size === 0) return;
    const entries = asks.map((ask) => Object.assign(known.get(ask.id) ?? this.open(session, ask), { ask }));
    this.entries.set(session, new Map(entries.map((entry) => [entry.ask.id, entry])));
    this.emit('change');
  }

  private open(session: Session, ask: Ask): Entry {
    const isOnlyReported = !session.observation.asks?.length;
    const entry: Entry = { ask, isPending: hasPage(ask) || isOnlyReported };
    const show = (page?: AskPage): void => {
      Object.assign(entry, { page, isPending: false });
      this.emit('change');
    };
    if (isOnlyReported) setTimeout(show, session.watcher?.reply ? CHANNEL_LAG_MS : 0);
    else if (entry.isPending)
      publishAsk(this.store, session.conversation, ask).then(show, (error: unknown) => {
        this.warn(`The ${ask.kind} from "${session.title}" could not be shown. ${messageOf(error)}`);
        show();
      });
    return entry;
  }
}
