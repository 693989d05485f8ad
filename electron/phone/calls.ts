import { phoneRequests } from '@shared/contract';
import { LIMITS } from '@shared/limits';
import type { Call, Outcome } from '@shared/phone-link';
import type { alertRequests } from '@shared/phone-requests';
import type { Core } from '../core/core';
import { dispatch, type Handlers } from '../system/link/calls';
import type { Alerts } from './alerts';
import { pageHandlers } from './pages';
import { screenedHandlers } from './screening';

/** More than a phone can have under way, so that one which is asked again is always found. */
const ACTS_KEPT = 2 * LIMITS.phoneCalls;
const LATE = 'It took too long to reach the computer, so nothing was done.';

/** Carries out what phones ask. An act is carried out once, however often a cut has it asked. */
export class PhoneCalls {
  private readonly common: Omit<Handlers<typeof phoneRequests>, keyof typeof alertRequests>;
  /** By phone, and then by the call's key. The oldest first. */
  private readonly acts = new Map<string, Map<string, Promise<Outcome>>>();

  constructor(
    core: Core,
    private readonly alerts: Alerts,
  ) {
    this.common = { ...screenedHandlers(core.requests), ...pageHandlers(core.requests) };
  }

  carryOut(phone: string, { key, name, input, madeAt }: Call): Promise<Outcome> {
    const rules = Object.hasOwn(phoneRequests, name) ? phoneRequests[name as keyof typeof phoneRequests] : undefined;
    const run = (): Promise<Outcome> =>
      dispatch(phoneRequests, { ...this.common, ...this.alerts.handlersFor(phone) }, name, input);
    if (rules?.phone !== 'acts') return run();

    const acts = this.acts.get(phone) ?? new Map<string, Promise<Outcome>>();
    // An upload takes long, and does nothing until a later act names it.
    const isLate = !('lane' in rules && rules.lane === 'bulk') && Date.now() - madeAt > LIMITS.phoneLateMs;
    const outcome = acts.get(key) ?? (isLate ? Promise.resolve({ error: LATE }) : run());
    this.acts.set(phone, acts.set(key, outcome));
    const [oldest = key] = acts.keys();
    if (acts.size > ACTS_KEPT) acts.delete(oldest);
    return outcome;
  }
}
