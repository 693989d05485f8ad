import type { Screen } from '../../pty-host/protocol';
import type { WatchContext, Watcher } from '../agent';
import { type Ask, AskClosedError, type Verdict } from '../ask';
import { type Offer, takeOffers } from '../ask-socket';
import { endsWithMark, rowsBesideBar, rowsBetweenRules } from '../input-boxes';
import type { Observation } from '../observation';
import type { Report } from '../reporting/report';
import { ReportWatcher } from '../reporting/report-watcher';
import { type CopilotAsk, copilotAsk } from './asks';

/** A picker marks its choice in the same way, but numbers it. */
const PROMPT_MARK = /^[❯!](?! +\d+\. )(\s|$)/;

/**
 * It is drawn with a bar where the terminal says what its colours are, and otherwise between rules. Copilot hides the
 * cursor there while its terminal lacks the keyboard, which is whenever the user is in the message box.
 */
function inputBox(screen: Screen): string | undefined {
  const ruled = rowsBetweenRules(screen)?.rows;
  if (ruled && PROMPT_MARK.test(ruled[0] ?? '')) return ruled.join('\n');
  return rowsBesideBar({ ...screen, cursor: { ...screen.cursor, visible: true } })?.rows.join('\n');
}

export class CopilotWatcher extends ReportWatcher {
  readonly inputBox = inputBox;
  readonly isBoxEmpty = (screen: Screen): boolean => inputBox(screen)?.replace(/^❯/, '').trim() === '';
  readonly interruption: Watcher['interruption'] = {
    confirmation: /esc again/,
    keepsPrompt: (screen) => endsWithMark(screen, /cancelled by user/),
  };
  readonly imagePaste = (path: string): string => path;
  private readonly offers = new Map<Offer, CopilotAsk>();
  private readonly stopTaking: (() => void) | undefined;

  constructor(context: WatchContext) {
    super(context);
    if (context.pid !== undefined) this.stopTaking = takeOffers(context.exchange, (offer) => void this.take(offer));
  }

  async reply(askId: string, verdict: Verdict): Promise<boolean> {
    const [offer, found] = [...this.offers].find(([, { ask }]) => ask.id === askId && ask.answerable) ?? [];
    if (!offer || !found) throw new AskClosedError();
    const { reply, holdsWords } = found.replyFor(verdict);
    await offer.reply(reply);
    return holdsWords;
  }

  override dispose(): void {
    this.stopTaking?.();
    super.dispose();
  }

  /** Both of our extensions may offer a permission, and only one of them can answer it. */
  protected override waits({ state, sessionId }: Report): Pick<Observation, 'asks'> {
    const asks = new Map<string, Ask>();
    for (const [, { ask, conversationId }] of [...this.offers].sort(([a], [b]) => a.at - b.at))
      if (conversationId === sessionId && !asks.get(ask.id)?.answerable) asks.set(ask.id, ask);
    return { asks: state === 'needs-you' ? [...asks.values()] : [] };
  }

  private async take(offer: Offer): Promise<void> {
    const found = copilotAsk(offer, this.context.dir);
    if (!found) return;
    this.offers.set(offer, found);
    this.context.changed();
    await offer.withdrawn;
    this.offers.delete(offer);
    this.context.changed();
  }
}
