import { randomUUID } from 'node:crypto';
import { formatBytes, LIMITS } from '@shared/limits';
import type { PageRef } from '@shared/page';
import type { Checkout } from '../../git/checkout';
import type { Change, Comparison } from '../../git/listing';
import { patchOf } from '../../git/patches';
import { changesWithHunks } from '../../git/tree-diff';
import type { PageStore } from '../pages/page-store';
import type { Standing } from './scopes';

const TITLE = 'Changes';
/** Leaves room in a page for the list of what is not shown. */
const PATCH_BYTES = LIMITS.pageBytes / 2;

function describeUnshown({ path, status, kind, added, removed, before, after }: Change): string {
  const size = kind === 'unread' ? formatBytes((after ?? before)?.bytes ?? 0) : `+${added} −${removed}`;
  return `Too large to show: ${JSON.stringify(path).slice(1, -1)} (${status}, ${size})\n`;
}

/** The changes as one diff, or those that are `wanted`. A file that is too large is named at its top. */
export async function diffText(
  checkout: Checkout,
  comparison: Comparison,
  { maxBytes = PATCH_BYTES, wanted = (_change: Change): boolean => true } = {},
): Promise<string> {
  const all = await changesWithHunks(checkout, comparison, maxBytes);
  const parts = all.filter(wanted).map((change) => ({ change, patch: patchOf(change) }));
  return [
    ...parts.map(({ change, patch }) => (patch ? '' : describeUnshown(change))),
    ...parts.map(({ patch }) => patch ?? ''),
  ].join('');
}

/** Publishes the changes in a session's checkout, as the next revision of its last such page. */
export async function publishChanges(store: PageStore, { session, checkout, base, tree }: Standing): Promise<PageRef> {
  const diff = await diffText(checkout, { from: base.commit, to: tree });
  if (!diff) throw new Error(`There are no changes in ${checkout.root}.`);
  const { conversation } = session;
  const pages = await store.open(conversation);
  const replace = pages.list().findLast(({ title, format }) => title === TITLE && format === 'diff')?.name;
  const name = await pages.publish({
    bytes: Buffer.from(diff),
    format: 'diff',
    title: TITLE,
    replace,
    warnings: [],
    requestId: randomUUID(),
  });
  return { conversation, name };
}
