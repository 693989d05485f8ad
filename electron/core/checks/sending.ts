import { contentOf, type Outgoing } from '@shared/answering';
import { Refusal } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { Answer, FailedCheck } from '@shared/page';
import type { Snapshots } from '../../git/snapshots';
import type { CheckoutAnswers, SendToAgent } from '../delivery/checkout-answers';
import { isAgent, leadAmong } from '../sessions/lead';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { TaskLeads } from '../tasks/task-leads';
import type { Checking } from './checking';
import type { Logs } from './logs';
import type { Checked, Result, Results } from './results';

const TITLE = 'The check failed';
const REQUEST = 'The project’s check fails on the files as they are now. Find the cause and fix it.';

interface Parts {
  sessions: Sessions;
  snapshots: Snapshots;
  leads: Pick<TaskLeads, 'agentIn'>;
  checkoutAnswers: Pick<CheckoutAnswers, 'sendFailure'>;
  checking: Checking;
  results: Results;
  logs: Logs;
  onChange(): void;
}

function whyNotAgain({ streak }: Checked, { gist }: Result): string | undefined {
  if (!streak) return undefined;
  if (streak.gist === gist) return 'It failed in the same way after the agent’s fix, so this was not sent again.';
  return streak.count >= LIMITS.automaticSends
    ? `Failures have been sent ${LIMITS.automaticSends} times in a row, so this one was not.`
    : undefined;
}

/** Gives a check's failures to an agent: with the user's words, at one click, or by itself. */
export class FailureSending {
  constructor(private readonly parts: Parts) {}

  readonly withDraft = async (outgoing: Outgoing<'check'>, toAgent: SendToAgent): Promise<Answer> => {
    const result = await this.stillFailing(outgoing.target.checkout, outgoing.target.checkId);
    const content = contentOf(outgoing);
    const text = content.text.trim() ? content.text : REQUEST;
    const answer = await toAgent({ title: TITLE }, { ...content, text, check: await this.describe(result) });
    await this.noteSent(result);
    return answer;
  };

  /** A second click sends nothing more. */
  async atClick(root: string, checkId: string): Promise<Session> {
    const result = await this.stillFailing(root, checkId);
    const lead = await this.parts.leads.agentIn(root);
    if (result.sentAt === undefined) await this.send(lead, result);
    return lead;
  }

  /** It brings back no tab that the user has closed. */
  async byItself(checked: Checked, result: Result): Promise<void> {
    const { sessions, results, onChange } = this.parts;
    const lead = leadAmong(sessions.inCheckout(checked.root));
    if (!lead || !isAgent(lead) || lead.state === 'exited' || result.sentAt !== undefined) return;
    result.remark = whyNotAgain(checked, result);
    if (!result.remark) {
      checked.streak = { count: (checked.streak?.count ?? 0) + 1, gist: result.gist, awaitsTurn: true };
      return this.send(lead, result);
    }
    onChange();
    await results.save();
  }

  private async send(to: Session, result: Result): Promise<void> {
    const key = `${result.id}-${result.sends}`;
    await this.parts.checkoutAnswers.sendFailure(to, {
      key,
      title: TITLE,
      text: REQUEST,
      check: await this.describe(result),
    });
    await this.noteSent(result);
  }

  private async stillFailing(root: string, checkId: string): Promise<Result> {
    const { checking, snapshots } = this.parts;
    await checking.files.read(await snapshots.open(root));
    const result = checking.freshAt(root);
    if (result?.id !== checkId)
      throw new Refusal('The files or the check have changed since that result was shown, so nothing was sent.');
    if (result.state !== 'failed' && result.state !== 'timed-out')
      throw new Refusal('That check has not failed, so there is nothing to send.');
    return result;
  }

  private async describe({ id, state, command, exitCode, headline }: Result): Promise<FailedCheck> {
    const { logs } = this.parts;
    const log = [await logs.readExcerpt(id), state === 'timed-out' && `[${headline}]`].filter(Boolean).join('\n');
    return { command, exitCode: exitCode ?? null, log, logPath: logs.pathOf(id) };
  }

  private noteSent(result: Result): Promise<void> {
    Object.assign(result, { sentAt: Date.now(), sends: result.sends + 1, remark: undefined });
    this.parts.onChange();
    return this.parts.results.save();
  }
}
