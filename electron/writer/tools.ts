import type { Landed } from '@shared/landing';
import { nameFiles } from '@shared/task';
import type { Checkout } from '../git/checkout';
import { pathOf } from '../git/names';
import type { Snapshots } from '../git/snapshots';
import type { Environment } from '../system/processes/environment';
import type { Step } from './file-states';
import type { Entry, Journal } from './journal';

/** What the writer gives each kind of write to work with. */
export interface Tools {
  journal: Journal;
  snapshots: Pick<Snapshots, 'take'>;
  /** How long a file must have been left alone before it is replaced. */
  quietMs: number;
  open(dir: string): Promise<Checkout>;
  environmentIn(dir: string): Promise<Environment>;
  trash(path: string): Promise<void>;
  /**
   * Runs `work`, which begins `entry` before it changes anything. Then, whether that succeeded or not, it finds out how
   * far the write got, and finishes it or rolls it back. The next start does the same after a crash.
   */
  carryOut(entry: Entry, work: () => Promise<unknown>, checkout?: Checkout): Promise<Ending>;
}

/** What became of a write. `left` are the steps that could not be rolled back. */
export interface Ending {
  isMade: boolean;
  left?: Step[];
  /** The names of new files that stay, because they were edited before they could be taken away. */
  added?: string[];
}

export function stopped(summary: string, more: Partial<Landed> = {}): Landed {
  return { isDone: false, summary, output: '', ...more };
}

export function subjectLineOf(message: string): string {
  return message.trim().split('\n', 1)[0]?.trim() ?? '';
}

export function describeLeft({ left = [], added = [] }: Ending): string {
  const [files, newFiles] = [left.map(({ name }) => name), added].map((names) => nameFiles(names.map(pathOf)));
  const where = '"Undo history…" has what it held before.';
  return [
    files && ` ${files} was edited meanwhile and is left as it is, so it may hold part of that write. ${where}`,
    newFiles && ` ${newFiles}, which it adds, was edited meanwhile and stays.`,
  ].join('');
}
