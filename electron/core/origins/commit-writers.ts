// Finds the conversations whose work a commit holds. It goes by content, so a squash or a rebase makes no difference.
import { conversationKey } from '@shared/page';
import { type Checkout, commitsNamed } from '../../git/checkout';
import { Attribution, isTooLate } from './attribution';
import type { CommitWriter } from './calls';
import { changedLines } from './changed-lines';
import { filesAt } from './explain-line';
import { hasWords } from './line-digests';
import type { OriginStore, Version } from './store';

/** Of a commit that wrote more lines, so many are looked up, evenly spread. */
const LINES_LOOKED_UP = 5000;

/** Each with the first of its turns that has a part in the commit. None if the repository has no such commit. */
export async function writersOfCommit(store: OriginStore, checkout: Checkout, hash: string): Promise<CommitWriter[]> {
  const [commit, parent = checkout.emptyTree] = await commitsNamed(checkout, [hash, `${hash}~`]);
  // A branch may have a name that looks like a hash.
  if (!commit?.startsWith(hash)) return [];
  const [facts, changes] = await Promise.all([
    checkout.look.text(['log', '--max-count=1', '--no-show-signature', '--format=%ct %s', commit]),
    changedLines(checkout, parent, commit),
  ]);
  const [seconds, ...words] = facts.split(' ');
  const committedAt = Number(seconds) * 1000;
  const files = { ...filesAt(checkout, commit), checkout: undefined };
  const stride = Math.ceil(changes.reduce((sum, { written }) => sum + written.length, 0) / LINES_LOOKED_UP);
  const writers = new Set<Version>();
  for (const { path, change, lines, written } of changes) {
    const attribution = new Attribution(store, files, path, lines);
    const asked = written.filter((index) => hasWords(lines[index] ?? 0)).filter((_, rank) => rank % stride === 0);
    for (const index of asked) {
      const verdict = await attribution.writerOf(index, committedAt);
      if (typeof verdict !== 'string') writers.add(verdict);
    }
    if (asked.length > 0) continue;
    // With no line to go by, as for a deletion, it is the turn that left the very same file.
    const makers = store.versionsMaking(files.repository, change).filter((each) => !isTooLate(each, committedAt));
    if (makers[0] && new Set(makers.map(({ root }) => root)).size === 1) writers.add(makers[0]);
  }
  const latestFirst = [...writers]
    .sort((a, b) => b.at - a.at)
    .map(({ agent, conversationId: id, at }) => ({
      conversation: { agent, id },
      at,
      commit,
      subject: words.join(' '),
    }));
  return [...new Map(latestFirst.map((writer) => [conversationKey(writer.conversation), writer])).values()];
}
