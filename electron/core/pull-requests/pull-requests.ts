import { EventEmitter } from 'node:events';
import type { PullRequestView } from '@shared/pull-request';
import type { CheckoutNeed } from '../attention/attention';

/** Follows each checkout’s pull request. */
export class PullRequests extends EventEmitter<{ change: [] }> {
  static async open(_parts: object): Promise<PullRequests> {
    return new PullRequests();
  }

  get needs(): CheckoutNeed[] {
    return [];
  }

  /** `root` is the top of a checkout. */
  of(_root: string): PullRequestView | undefined {
    return undefined;
  }
}
