import { EventEmitter } from 'node:events';
import type { TogetherView } from '@shared/together';
import type { CheckoutNeed } from '../attention/attention';

/** Checks a repository’s finished tasks together. */
export class Together extends EventEmitter<{ change: [] }> {
  static async open(_parts: object): Promise<Together> {
    return new Together();
  }

  get needs(): CheckoutNeed[] {
    return [];
  }

  of(_repository: string): TogetherView | undefined {
    return undefined;
  }
}
