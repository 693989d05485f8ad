import { randomUUID } from 'node:crypto';
import type { PageRef } from '@shared/page';
import { changesIn } from '../../git/changes';
import type { Git } from '../../git/git';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';

const TITLE = 'Changes';

/** Publishes the changes in a session's checkout, as the next revision of its last such page. */
export async function publishChanges(git: Git, store: PageStore, session: Session): Promise<PageRef> {
  const diff = await changesIn(git, session.record.dir);
  if (!diff) throw new Error(`There are no changes in ${session.record.dir}.`);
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
