import { createHash } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';
import type { CommentLines, Found, ReadFile, Search } from '@shared/browsing';
import type { RequestInput, RequestOutput } from '@shared/contract';
import type { Checkout } from '../../git/checkout';
import { stampOf, statsOf } from '../../git/file-stats';
import { nameOf } from '../../git/names';
import { editTree } from '../../git/objects';
import type { Snapshots } from '../../git/snapshots';
import { submoduleOf } from '../../git/submodules';
import { isInside } from '../../system/files/files';
import type { Checkouts } from '../checkouts/checkouts';
import { findInSession, paneFormatOf } from '../links/file-links';
import { follow, spotOfComment, spotOfThread } from '../review/positions';
import type { Session } from '../sessions/session';
import { contentOf, followLines } from './file-content';
import { isListed, listFiles } from './file-list';
import { searchRest, searchTracked } from './text-search';

interface Parts {
  snapshots: Snapshots;
  checkouts: Checkouts;
}

function checkPath(path: string): void {
  const parts = path.split(sep === '/' ? '/' : /[\\/]/);
  if (isAbsolute(path) || path.includes('\0') || parts.some((part) => ['', '.', '..'].includes(part)))
    throw new Error(`${JSON.stringify(path)} is not a path from the top of the checkout.`);
}

/** Lists, searches and reads a session's checkout for the Files view. */
export class Browsing {
  constructor(private readonly parts: Parts) {}

  async list(session: Session, known: string | undefined): Promise<RequestOutput<'browsing.list'>> {
    const paths = (await listFiles(await this.checkoutOf(session))).join('\0');
    const key = createHash('sha1').update(paths).digest('hex');
    return key === known ? { key } : { key, paths };
  }

  async search(session: Session, search: Search, among: 'tracked' | 'rest'): Promise<Found> {
    if (/[\0\n]/.test(search.text)) throw new Error('A search is for text within one line.');
    if (!search.text) return { matches: [], hasMore: false };
    return (among === 'tracked' ? searchTracked : searchRest)(await this.checkoutOf(session), search);
  }

  async read(
    session: Session,
    { path, known, earlier }: Omit<RequestInput<'browsing.read'>, 'id'>,
  ): Promise<ReadFile | undefined> {
    checkPath(path);
    const { root } = session.folders;
    // The open file is asked about every second, so an untouched one must cost no git command.
    if (root && stampOf(await statsOf(root, nameOf(path))) === known) return undefined;
    const checkout = await this.checkoutOf(session);
    const stats = await statsOf(checkout.root, nameOf(path));
    const content = await contentOf(checkout, path, stats);
    const movedLines = earlier && 'blob' in content ? await followLines(checkout, earlier, content.blob) : undefined;
    return { stamp: stampOf(stats), content, movedLines };
  }

  async commentLines(
    session: Session,
    { path, stamp, blob, comments }: Omit<RequestInput<'browsing.commentLines'>, 'id'>,
  ): Promise<CommentLines> {
    checkPath(path);
    const checkout = await this.checkoutOf(session);
    const tree = await this.snapshotWith(checkout, nameOf(path), stamp, blob);
    const { threads, findings } = (await this.parts.checkouts.open(checkout.root)).state;
    const spots = [
      ...threads.filter(({ isResolved }) => !isResolved).map((each) => [each.id, spotOfThread(each)] as const),
      ...[...findings, ...comments].map((each) => [each.id, spotOfComment(each)] as const),
    ];
    const lines: CommentLines['lines'] = {};
    for (const [id, spot] of spots) {
      // If its snapshot has expired, it stands at the top of its file.
      const now = spot && ((await follow(checkout, spot, tree)) ?? { path: spot.path, range: undefined });
      if (now?.path === path) lines[id] = now.range ? Math.max(1, now.range.end) : 0;
    }
    return { tree, lines };
  }

  async find(session: Session, written: string): Promise<RequestOutput<'browsing.find'>> {
    const { root } = session.folders;
    const found = root && (await findInSession(session, written));
    if (!found) return undefined;
    const [top, file] = await Promise.all([realpath(root), realpath(found)]);
    if (!isInside(top, file)) return undefined;
    const path = relative(top, file).replaceAll(sep, '/');
    // A file of a repository that cannot be read can still go to the editor.
    const checkout = await this.parts.snapshots.open(root).catch(() => undefined);
    return checkout && (await isListed(checkout, path)) ? { path, suitsPane: Boolean(paneFormatOf(path)) } : undefined;
  }

  private checkoutOf({ folders }: Session): Promise<Checkout> {
    return this.parts.snapshots.open(folders.root ?? folders.working);
  }

  /** A snapshot in which a file is as it was read, even if it has been written to since. */
  private async snapshotWith(checkout: Checkout, name: string, stamp: string, blob?: string): Promise<string> {
    const { tree } = await this.parts.snapshots.take(checkout);
    const isSame = stampOf(await statsOf(checkout.root, name)) === stamp;
    if (isSame || !blob || submoduleOf(checkout.submodules, name)) return tree;
    return editTree(checkout, tree, [{ name, version: { mode: '100644', id: blob } }]);
  }
}
