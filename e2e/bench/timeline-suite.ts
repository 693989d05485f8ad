import type { Sandbox } from '../support/sandbox';
import type { Result } from './results';

export async function timelineSuite(_sandbox: Sandbox): Promise<Result[]> {
  return [];
}
