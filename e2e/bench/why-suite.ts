import type { Sandbox } from '../support/sandbox';
import type { Result } from './results';

export async function whySuite(_sandbox: Sandbox): Promise<Result[]> {
  return [];
}
