import { basename } from 'node:path';
import { hasWords } from '@shared/answering';
import { byUrgency, type InboxItem } from '@shared/app-state';
import type { OpenAsk } from '@shared/ask';
import { formatBytes } from '@shared/limits';
import { describeOutcome, type RunSummary } from '@shared/run';
import { cleanTitle } from '@shared/titles';
import type { PageStore } from '../pages/page-store';
import type { RunBoard } from '../runs/run-board';
import type { MemoryWatcher } from '../sessions/memory';
import type { Session } from '../sessions/session';
import { detailOf } from '../sessions/session-view';
import type { Sessions } from '../sessions/sessions';
import type { Viewers } from '../sessions/viewers';
import { describeWait } from './activity-line';
import { withLimitsJoined } from './limits';

type Need = Pick<InboxItem, 'kind' | 'text' | 'page' | 'since'> & { occasion: string };

/** An item about a checkout. Its key differs for each occasion, and between machines. */
export type CheckoutNeed = Pick<InboxItem, 'key' | 'kind' | 'news' | 'title' | 'text' | 'since'> & {
  checkout: string;
  /** It must stay dismissed after a restart. */
  dismiss(): Promise<void>;
};

/** A label for a session's latest turn or its exit. The last one seen is stored, so one that came while the app was closed is news. */
function latestEvent({ record, observation }: Session): string {
  return `${record.launches} ${record.exit ? 'exit' : (observation.turns ?? 0)}`;
}

function runNeed({ id, title, options, startedAt, result }: RunSummary): InboxItem[] {
  if (!result) return [];
  const kinds = {
    ok: 'finished',
    stopped: 'finished',
    timeout: 'error',
    error: 'error',
    auth: 'error',
    limit: 'limit',
  } as const;
  const since = new Date(Date.parse(startedAt) + result.metrics.durationMs).toJSON();
  const detail = result.crashed || result.hasWrapUp ? '' : cleanTitle(result.error ?? result.text.slice(0, 400));
  const text = [describeOutcome(result), detail].filter(Boolean).join(': ');
  const runFacts = `${options.agent} · ${basename(options.dir)} · run`;
  return [{ key: `run ${id}`, runId: id, runFacts, title, kind: kinds[result.outcome], text, since }];
}

/** Works out where the user is needed, across all workspaces. */
export class Attention {
  /** In the order of `byUrgency`. */
  items: InboxItem[] = [];

  constructor(
    private readonly sessions: Sessions,
    private readonly viewers: Viewers,
    private readonly pages: PageStore,
    private readonly runs: RunBoard,
    private readonly waits: {
      isAwaitingAnswer(session: Session): boolean;
      asksOf(session: Session): OpenAsk[];
      memory: Pick<MemoryWatcher, 'warningFor' | 'ignore'>;
      ofCheckouts(): CheckoutNeed[];
    },
  ) {}

  /** Gives what the user is not looking at, and which of that is new. Of a split, only one session's pages show. */
  update(): { waiting: InboxItem[]; arrived: InboxItem[] } {
    const { watched } = this.viewers;
    const inView = watched.flatMap((session) => this.sessions.shownWith(session));
    for (const session of inView)
      if (session.state !== 'starting' && session.record.seen !== latestEvent(session))
        session.note({ seen: latestEvent(session), news: undefined });
    for (const session of this.sessions.all) this.keepNews(session);
    const known = new Set(this.items.map(({ key }) => key));
    const ofSessions = this.sessions.all.flatMap((session) =>
      this.needsOf(session).map(({ occasion, ...need }) => ({
        ...need,
        key: `${session.id} ${need.kind} ${occasion}`,
        sessionId: session.id,
        title: session.title,
      })),
    );
    const grouped = withLimitsJoined(ofSessions, this.sessions);
    const ofCheckouts = this.waits.ofCheckouts().map(({ dismiss: _dismiss, ...item }) => item);
    this.items = [...grouped, ...ofCheckouts, ...this.runs.unseen.flatMap(runNeed)].sort(byUrgency);
    const waiting = this.items.filter(
      ({ sessionId, page }) => !(page ? watched : inView).some(({ id }) => id === sessionId),
    );
    return { waiting, arrived: waiting.filter(({ key }) => !known.has(key)) };
  }

  async dismiss(key: string): Promise<void> {
    const item = this.items.find((each) => each.key === key);
    if (item?.runId) await this.runs.markSeen(item.runId);
    if (item?.checkout)
      await this.waits
        .ofCheckouts()
        .find((each) => each.key === key)
        ?.dismiss();
    if (!item?.sessionId) return;
    const session = this.sessions.get(item.sessionId);
    if (item.kind === 'memory') this.waits.memory.ignore(session);
    else if (item.page) await this.pages.at(item.page, (pages, name) => pages.dismiss(name));
    else
      for (const each of item.limited?.flatMap((id) => this.sessions.find(id) ?? []) ?? [session])
        each.note({ seen: latestEvent(each), dismissed: latestEvent(each), news: undefined });
  }

  private keepNews(session: Session): void {
    const { state, record } = session;
    if (state === 'suspended' || state === 'starting' || state === 'exited') return;
    const [need] = this.stateNeeds(session);
    if (need?.kind === 'blocked' || !need) return void (record.news && session.note({ news: undefined }));
    const { kind, text, occasion } = need;
    if (record.news?.occasion === occasion && record.news.text === text) return;
    const since = record.since?.at ?? new Date().toISOString();
    session.note({ news: { kind: kind === 'finished' ? kind : 'error', text, occasion, since } });
  }

  private needsOf(session: Session): Need[] {
    const { record } = session;
    const since = record.since?.at ?? new Date().toISOString();
    const pages = this.pageNeeds(session);
    // A turn that ended on a page to answer is one thing to do.
    const ofState = this.stateNeeds(session).filter(({ kind }) => kind !== 'finished' || pages.length === 0);
    const warning = !record.isPaused && this.waits.memory.warningFor(session);
    const text = warning && `${warning.process} is using ${formatBytes(warning.processBytes)}`;
    const ofMemory = text ? [{ kind: 'memory', text, occasion: String(record.launches) } as const] : [];
    return [...[...ofMemory, ...ofState].map((need) => ({ since, ...need })), ...pages];
  }

  private stateNeeds(session: Session): Omit<Need, 'since'>[] {
    const { state, record, observation, agent } = session;
    const [{ limit, turns }, detail] = [observation, detailOf(session)];
    const occasion = latestEvent(session);
    const isUnseen = record.seen !== occasion;
    if (state === 'suspended') return record.news ? [record.news] : [];
    if (state === 'needs-you') {
      const asks = this.waits.asksOf(session);
      const [ask] = asks;
      const awaitsApproval = ask?.kind === 'plan' && !ask.wasSentBack;
      const text = awaitsApproval ? `Approve the plan: ${ask.title}` : (describeWait(asks, detail) ?? 'Needs you');
      return [{ kind: 'blocked', text, occasion, page: ask?.shownAs?.page }];
    }
    if (state === 'error' && record.dismissed !== occasion) {
      return [{ kind: limit ? 'limit' : 'error', text: detail ?? 'The turn failed', occasion }];
    }
    if (
      state === 'exited' &&
      record.dismissed !== occasion &&
      this.pages.ifOpen(session.conversation)?.answers.undelivered.length
    )
      return [{ kind: 'error', text: `${agent.name} has exited, and has not fetched your answer`, occasion }];
    if (state === 'exited' && isUnseen && record.exit) {
      const { code } = record.exit;
      return [{ kind: code ? 'error' : 'finished', text: `${agent.name} exited with code ${code}`, occasion }];
    }
    return state === 'idle' && turns && isUnseen ? [{ kind: 'finished', text: 'Finished its turn', occasion }] : [];
  }

  private pageNeeds(session: Session): Need[] {
    const conversation = session.conversation;
    const pages = this.sessions.showing(conversation) === session ? this.pages.ifOpen(conversation) : undefined;
    if (!pages) return [];
    const asking = pages.unanswered();
    // A page with no form awaits an answer too, while the agent is waiting on it.
    const [last] = asking.length === 0 && this.waits.isAwaitingAnswer(session) ? pages.records.present.slice(-1) : [];
    const waitedOn = last && pages.answers.to(last[0]).length === 0 ? [last] : [];
    // The plan or question was answered in the terminal, without the words that the user had written on its page.
    const open = this.waits.asksOf(session).map(({ shownAs }) => shownAs?.page.name);
    const leftBehind = pages.records.present.filter(
      ([name, { origin, isDismissed }]) =>
        (origin === 'plan' || origin === 'question') &&
        !isDismissed &&
        !open.includes(name) &&
        hasWords(pages.drafts.get(name)),
    );
    return [...asking, ...waitedOn, ...leftBehind].map(([name, { title, origin, revision, publishedAt }]) => ({
      kind: 'page',
      text: leftBehind.some(([each]) => each === name)
        ? `Your words on this ${origin} have not been sent: ${title}`
        : title,
      since: publishedAt,
      occasion: `${name} ${revision}`,
      page: { conversation, name },
    }));
  }
}
