import type { Sandbox } from '../support/sandbox';
import type { Result } from './results';

export async function filesSuite(_sandbox: Sandbox): Promise<Result[]> {
  return [];
}
