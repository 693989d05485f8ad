import type { BranchCommit } from '@shared/review';
import type { Base } from './base';
import type { Checkout } from './checkout';

const COMMITS_LISTED = 100;

export async function commitsIn({ look }: Checkout, range: string[]): Promise<(BranchCommit & { parent?: string })[]> {
  const log = ['log', '-z', '--no-show-signature', '--encoding=UTF-8', '--format=%H%n%P%n%aI%n%s'];
  const entries = (await look.ask([...log, ...range, '--']))?.split('\0').filter(Boolean) ?? [];
  return entries.map((entry) => {
    const [id = '', parents = '', at = '', subject = ''] = entry.split('\n');
    return { id, parent: parents.split(' ')[0] || undefined, at, subject };
  });
}

/** The latest first, and without merges. A checkout that has no base but its own commit gives its latest ones. */
export function branchCommitsOf(checkout: Checkout, base: Base): Promise<BranchCommit[]> {
  const own = base.isOwn ? [] : [`^${base.commit}`];
  return commitsIn(checkout, ['--no-merges', `--max-count=${COMMITS_LISTED}`, 'HEAD', ...own]);
}
