import { wakeForAnswer } from '../answering/Recipient';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { outcomesAt } from '../base/outcomes';

/** Of the check that is on show now. */
export async function sendShownFailures(dir: string): Promise<void> {
  const { check } = outcomesAt(useApp.getState(), dir);
  if (!check) throw new Error('No check has run here.');
  const { id } = await request('checks.sendFailures', { dir, checkId: check.id });
  wakeForAnswer(id).catch(showFailure);
}

export function sendFailures(dir: string): void {
  sendShownFailures(dir).catch(showFailure);
}
