// Reading one revision of a page against another.
import type { Followed, OpenedPage, PageAnchor } from '@shared/page';
import type { PageFormat, RenderedPage } from '@shared/page-format';
import { logError } from '../../system/files/log';
import { firstScreenOf } from './first-screen';
import type { PageRenderer } from './page-renderer';

interface Showing {
  revision: number;
  since?: number;
  mayBeFirstScreen?: boolean;
}

type Shown = Pick<OpenedPage, 'changes' | 'isFirstScreen'> & { rendered: RenderedPage };

export class Revisions {
  constructor(
    private readonly pages: { read(name: string, revision: number): Promise<{ bytes: Buffer; format: PageFormat }> },
    private readonly renderer: PageRenderer,
  ) {}

  /** `changes` is absent where the two could not be compared. The page is then shown clean. */
  async render(name: string, { revision, since, mayBeFirstScreen }: Showing): Promise<Shown> {
    const { bytes, format } = await this.pages.read(name, revision);
    const firstScreen = mayBeFirstScreen && firstScreenOf(bytes, format);
    if (firstScreen) return { rendered: await this.renderer.render(firstScreen, format), isFirstScreen: true };
    const rendered = await this.renderer.render(bytes, format);
    // A diff shows changes already, and marks on top of those could not be read.
    const earlier = since !== undefined && format !== 'diff' && (await this.htmlOf(name, since));
    const marked =
      earlier && (await this.renderer.call('markChanges', { earlier, later: rendered.html }).catch(logError));
    return marked ? { rendered: { ...rendered, html: marked.html }, changes: marked.changes } : { rendered };
  }

  async follow(
    name: string,
    revision: number,
    comments: (PageAnchor & { revision: number })[],
  ): Promise<(Followed | null)[]> {
    const later = await this.htmlOf(name, revision);
    const found = new Map<PageAnchor, Followed | null | undefined>();
    for (const [madeOn, group] of Map.groupBy(comments, (comment) => comment.revision)) {
      const earlier = await this.htmlOf(name, madeOn);
      if (!earlier || !later) continue;
      const followed = await this.renderer.call('followComments', { earlier, later, comments: group });
      for (const [at, comment] of group.entries()) found.set(comment, followed[at]);
    }
    return comments.map((comment) => found.get(comment) ?? null);
  }

  /** Undefined if the revision's file has been removed. */
  private async htmlOf(name: string, revision: number): Promise<string | undefined> {
    const stored = await this.pages.read(name, revision).catch(() => undefined);
    return stored && (await this.renderer.render(stored.bytes, stored.format)).html;
  }
}
