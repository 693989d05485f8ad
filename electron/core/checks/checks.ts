import { EventEmitter } from 'node:events';
import type { Outgoing } from '@shared/answering';
import type { CheckView } from '@shared/check';
import type { Answer } from '@shared/page';
import type { CheckoutNeed } from '../attention/attention';
import type { SendToAgent } from '../delivery/checkout-answers';

/** Runs each checkout’s check, and keeps its results. */
export class Checks extends EventEmitter<{ change: [] }> {
  static async open(_parts: object): Promise<Checks> {
    return new Checks();
  }

  get needs(): CheckoutNeed[] {
    return [];
  }

  /** `root` is the top of a checkout. */
  of(_root: string): CheckView | undefined {
    return undefined;
  }

  readonly send = async (_outgoing: Outgoing<'check'>, _toAgent: SendToAgent): Promise<Answer | undefined> => undefined;
}
