import { Refusal } from '@shared/errors';
import { logError } from '../../system/files/log';
import type { WatchContext } from '../agent';
import { type Ask, AskClosedError, type Verdict } from '../ask';
import { QUEUE_LOOK_MS } from '../ask-on-screen';
import { type Offer, takeOffers } from '../ask-socket';
import { dialogOptions } from './dialog-options';
import { askOf, decisionFor, PermissionRequest } from './permission-request';
import { wasOverruled } from './reply-outcome';
import { type Dialog, isSameCall, openCountIn, shownAmong } from './shown-request';

/** A hook may connect this long before its dialog is reported. After that, the dialog has come and gone. */
const DIALOG_LAG_MS = 3000;
/** The dialog is reported a little before it is drawn. */
const DRAWING = { looks: 10, everyMs: 60 };
const APPROVAL_CROSSED =
  'Claude Code is no longer waiting for this: the terminal answered at the same moment. It may have left plan mode all the same, so check its mode there.';

interface Waiting {
  offer: Offer;
  request: PermissionRequest;
  takenAt: number;
  lateTimer?: NodeJS.Timeout;
}

/**
 * Joins the hooks that are waiting to the dialog on screen. No hook is told that the terminal has answered, so a
 * request is open from when its dialog is shown until another is, or none. Calls of one reply wait together, and only
 * the one on screen can be answered here: nothing else says that it is still open, or what its dialog offers.
 */
export class ClaudeAsks {
  private readonly waiting = new Set<Waiting>();
  private readonly stopTaking: (() => void) | undefined;
  private dialog: Dialog | undefined;
  private shown: { waiting: Waiting; ask: Ask } | undefined;
  /** How many requests the dialog says are open, and how often it has been read. */
  private openCount = 0;
  private looks = 0;
  private lookTimer: NodeJS.Timeout | undefined;

  constructor(private readonly context: WatchContext) {
    if (context.pid !== undefined) this.stopTaking = takeOffers(context.exchange, (offer) => this.take(offer));
  }

  /** Call with each report. Gives the asks that are open, with the one on screen first. */
  follow(dialog: Dialog | undefined): Ask[] {
    if (dialog?.key !== this.dialog?.key) {
      if (this.shown) this.release(this.shown.waiting);
      [this.openCount, this.looks] = [0, 0];
    }
    this.dialog = dialog;
    for (const each of this.waiting) {
      if (dialog) {
        clearTimeout(each.lateTimer);
        each.lateTimer = undefined;
      } else each.lateTimer ??= setTimeout(() => this.release(each), DIALOG_LAG_MS);
    }
    this.lookSoon();
    return this.asks;
  }

  async reply(askId: string, verdict: Verdict): Promise<boolean> {
    if (this.waiting.size > 1) await this.look();
    const { shown } = this;
    if (shown?.ask.id !== askId) throw new AskClosedError();
    const { offer, request, takenAt } = shown.waiting;
    const decision = decisionFor(request, shown.ask, verdict);
    await offer.reply(decision);
    if (shown.ask.kind === 'permission' || !(await wasOverruled(request, takenAt, decision))) return true;
    // An Esc that follows an approval within milliseconds rejects the plan, but does not undo the change of mode.
    throw shown.ask.kind === 'plan' && verdict.type === 'yes' ? new Refusal(APPROVAL_CROSSED) : new AskClosedError();
  }

  dispose(): void {
    for (const { lateTimer } of this.waiting) clearTimeout(lateTimer);
    clearTimeout(this.lookTimer);
    this.dialog = undefined;
    this.stopTaking?.();
  }

  private get oldestFirst(): Waiting[] {
    return [...this.waiting].sort((a, b) => a.offer.at - b.offer.at);
  }

  private get asks(): Ask[] {
    const { shown, openCount } = this;
    const others = this.oldestFirst.filter((each) => each !== shown?.waiting);
    // Any beyond the dialog's count were answered in the terminal unseen, as while the app was closed.
    const count = shown ? openCount - 1 : openCount > 1 ? openCount : 0;
    const queued = others
      .slice(Math.max(0, others.length - count))
      .map(({ offer, request }) => ({ ...askOf(offer.id, request, []), answerable: false }));
    return shown ? [shown.ask, ...queued] : queued;
  }

  private take(offer: Offer): void {
    const request = PermissionRequest.safeParse(offer.request).data;
    // A subagent's hook must end for its dialog to be drawn, and its request stays open.
    if (!request || request.agent_id) offer.release();
    if (!request) return;
    const waiting = { offer, request, takenAt: Date.now() };
    this.waiting.add(waiting);
    if (!request.agent_id) void offer.withdrawn.then(() => this.forget(waiting) && this.context.changed());
    this.context.changed();
  }

  private lookSoon(): void {
    const isSettled = this.waiting.size === (this.shown ? 1 : 0);
    if (!this.dialog || isSettled || this.lookTimer) return;
    const lookAndGoOn = async (): Promise<void> => {
      await this.look().catch(logError);
      this.lookTimer = undefined;
      this.lookSoon();
    };
    this.lookTimer = setTimeout(() => void lookAndGoOn(), this.looks < DRAWING.looks ? DRAWING.everyMs : QUEUE_LOOK_MS);
  }

  private async look(): Promise<void> {
    const { dialog } = this;
    const lines = (await this.context.readScreen())?.lines ?? [];
    if (!dialog || dialog.key !== this.dialog?.key) return;
    const options = dialogOptions(lines);
    const all = this.oldestFirst;
    const request = shownAmong(
      all.map((each) => each.request),
      dialog,
      lines,
    );
    const isDrawn = ++this.looks >= DRAWING.looks || options.length > 0 || request?.tool_name === 'AskUserQuestion';
    if (!isDrawn) return;
    const before = JSON.stringify(this.asks);
    const waiting = all.find((each) => each.request === request);
    const openCount = openCountIn(lines);
    const last = this.shown?.waiting;
    // Of two calls that read the same, it is not known which the terminal has answered.
    if (request && last && openCount < this.openCount && !isSameCall(request, last.request)) this.release(last);
    this.shown = waiting && { waiting, ask: askOf(waiting.offer.id, waiting.request, options) };
    this.openCount = openCount;
    if (JSON.stringify(this.asks) !== before) this.context.changed();
  }

  private forget(waiting: Waiting): boolean {
    if (this.shown?.waiting === waiting) this.shown = undefined;
    return this.waiting.delete(waiting);
  }

  private release(waiting: Waiting): void {
    this.forget(waiting);
    waiting.offer.release();
  }
}
