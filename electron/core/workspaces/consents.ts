import { EventEmitter } from 'node:events';
import type { Consent, Plan } from '@shared/workspace';
import { digestOf, type Trust } from './trust';

/** Has the window show a workspace file's commands before any of them runs. */
export class Consents extends EventEmitter<{ change: [] }> {
  /** What the window is asking the user about. */
  shown: Consent | undefined;
  private waiting: ((isAgreed: boolean) => Promise<void> | void)[] = [];

  constructor(private readonly trust: Trust) {
    super();
  }

  async isAgreed(plan: Plan): Promise<boolean> {
    return (await this.trust.agreedDigest(plan.root)) === digestOf(plan);
  }

  /** Resolves once the question is up. If `onDecided` fails, so does the user's click. Another plan's question counts as a no. */
  async put(plan: Plan, onDecided: Consents['waiting'][number]): Promise<void> {
    const consent = {
      plan,
      digest: digestOf(plan),
      hasChanged: (await this.trust.agreedDigest(plan.root)) !== undefined,
    };
    const isSame = this.shown?.digest === consent.digest && this.shown.plan.root === plan.root;
    if (!isSame) for (const tell of this.waiting.splice(0)) void tell(false);
    this.waiting.push(onDecided);
    this.shown = consent;
    this.emit('change');
  }

  /** Shows the plan, and gives whether the user agreed to it. */
  request(plan: Plan): Promise<boolean> {
    return new Promise((resolve, reject) => void this.put(plan, resolve).catch(reject));
  }

  async decide(digest: string, isAgreed: boolean): Promise<void> {
    const { shown } = this;
    if (shown?.digest !== digest) throw new Error('The workspace file has changed. Look at its commands again.');
    if (isAgreed) await this.trust.agree(shown.plan.root, digest);
    if (this.shown !== shown) return;
    this.shown = undefined;
    this.emit('change');
    await Promise.all(this.waiting.splice(0).map(async (tell) => tell(isAgreed)));
  }
}
