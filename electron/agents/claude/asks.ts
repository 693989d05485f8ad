import { setTimeout as delay } from 'node:timers/promises';
import type { WatchContext } from '../agent';
import { type Ask, AskClosedError, type Verdict } from '../ask';
import { type Offer, takeOffers } from '../ask-socket';
import { dialogOptions } from './dialog-options';
import { askOf, decisionFor, PermissionRequest, subjectOf } from './permission-request';

/** A hook may connect this long before its dialog is reported. After that, the dialog has come and gone. */
const DIALOG_LAG_MS = 3000;
/** The dialog is reported a little before it is drawn. */
const DRAWING = { looks: 10, everyMs: 60 };
const COMPARED_CHARACTERS = 300;

/** The dialog that Claude Code reports. */
export interface Dialog {
  /** Differs from that of the dialog before. */
  key: string;
  /** An older Claude Code gives neither. */
  message?: string;
  isQuestion?: boolean;
}

interface Waiting {
  offer: Offer;
  request: PermissionRequest;
  dialogKey?: string;
  /** Absent until the dialog's options have been read. */
  ask?: Ask;
  lateTimer?: NodeJS.Timeout;
}

function letters(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '');
}

function isAbout({ message, isQuestion }: Dialog, request: PermissionRequest): boolean {
  if (isQuestion === undefined) return true;
  if (isQuestion !== (request.tool_name === 'AskUserQuestion')) return false;
  return letters(message ?? '').includes(letters(subjectOf(request) ?? '').slice(0, COMPARED_CHARACTERS));
}

/**
 * Joins the hooks that are waiting to the dialog on screen. No hook is told that the terminal has answered, so a
 * request is open from when its dialog is reported until another is, or none.
 */
export class ClaudeAsks {
  private readonly waiting = new Set<Waiting>();
  private readonly stopTaking: (() => void) | undefined;

  constructor(private readonly context: WatchContext) {
    if (context.pid !== undefined) this.stopTaking = takeOffers(context.exchange, (offer) => this.take(offer));
  }

  /** Call with each report. Gives the ask that is open. */
  follow(dialog: Dialog | undefined): Ask[] {
    for (const each of this.waiting) {
      if (each.dialogKey !== undefined) {
        if (each.dialogKey !== dialog?.key) this.release(each);
      } else if (dialog) {
        clearTimeout(each.lateTimer);
        each.lateTimer = undefined;
        if (isAbout(dialog, each.request)) void this.open(each, dialog.key);
      } else each.lateTimer ??= setTimeout(() => this.release(each), DIALOG_LAG_MS);
    }
    // An older one that reads the same may have been answered while the app was closed.
    const [newest] = [...this.waiting].filter((each) => each.dialogKey).sort((a, b) => b.offer.at - a.offer.at);
    return newest?.ask ? [newest.ask] : [];
  }

  async reply(askId: string, verdict: Verdict): Promise<boolean> {
    const waiting = [...this.waiting].find(({ ask }) => ask?.id === askId);
    if (!waiting?.ask) throw new AskClosedError();
    await waiting.offer.reply(decisionFor(waiting.request, waiting.ask, verdict));
    return true;
  }

  dispose(): void {
    for (const { lateTimer } of this.waiting) clearTimeout(lateTimer);
    this.stopTaking?.();
  }

  private take(offer: Offer): void {
    const request = PermissionRequest.safeParse(offer.request).data;
    // A subagent's hook must end for its dialog to be drawn, and its request stays open.
    if (!request || request.agent_id) offer.release();
    if (!request) return;
    const waiting = { offer, request };
    this.waiting.add(waiting);
    if (!request.agent_id) void offer.withdrawn.then(() => this.waiting.delete(waiting) && this.context.changed());
    this.context.changed();
  }

  private async open(waiting: Waiting, dialogKey: string): Promise<void> {
    waiting.dialogKey = dialogKey;
    let options: string[] = [];
    const looks = waiting.request.tool_name === 'AskUserQuestion' ? 0 : DRAWING.looks;
    for (let look = 0; look < looks && options.length === 0; look++) {
      await delay(DRAWING.everyMs);
      options = dialogOptions((await this.context.readScreen())?.lines ?? []);
    }
    waiting.ask = askOf(waiting.offer.id, waiting.request, options);
    this.context.changed();
  }

  private release(waiting: Waiting): void {
    this.waiting.delete(waiting);
    waiting.offer.release();
  }
}
