import { type Comment, contentOf, hasWords, isUnsent, type Outgoing } from '@shared/answering';
import { Refusal } from '@shared/errors';
import type { Answer, AnswerContent } from '@shared/page';
import { previewAddress, type TabPreview } from '@shared/preview';
import { z } from 'zod';
import { StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import type { StoredPreview } from '../checkouts/checkout-state';
import type { Checkouts } from '../checkouts/checkouts';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import { pathInCheckout } from './source-path';

const Stored = z.looseObject({
  /** Written by Recto 0.2.0. They move to their checkouts at the first start. */
  previews: z.array(z.unknown()).optional(),
  opened: z.array(z.object({ scope: z.string(), origin: z.string() })).default([]),
});
export type PreviewsFile = StoredFile<z.infer<typeof Stored>>;

export function openPreviewsFile(home: Home, warn: (message: string) => void): Promise<PreviewsFile> {
  return StoredFile.open(home.path('previews.json'), { version: 1, schema: Stored }, warn);
}

interface Parts {
  file: PreviewsFile;
  sessions: Pick<Sessions, 'find' | 'all'>;
  checkouts: Checkouts;
  /** The top of the task's worktree that holds this folder. */
  taskAt(dir: string): string | undefined;
}

type OfTab = StoredPreview['tabs'][string];

/** Which address each checkout previews, and what the user has agreed to open. */
export class Previews {
  constructor(private readonly parts: Parts) {}

  /** Every session in a checkout has its preview. An offer shows only in the tab that it came from. */
  of(session: Session): TabPreview | undefined {
    const files = this.parts.checkouts.ifOpen(session.folders.checkout);
    if (!files) return undefined;
    const { url, reloadCount, dismissed, tabs } = files.state.preview;
    const { offered, showCount = 0 } = tabs[session.id] ?? {};
    if (!url && !offered) return undefined;
    const scope = this.scopeOf(session);
    const hasDraft = isUnsent(files.drafts.get('preview'));
    return { url, offered, reloadCount, showCount, dismissed, scope, origins: this.originsIn(scope), hasDraft };
  }

  hasOffered({ id, folders }: Session): boolean {
    return Boolean(this.parts.checkouts.ifOpen(folders.checkout)?.state.preview.tabs[id]?.hasOffered);
  }

  /** Only the user's own address takes the place of what they are looking at. */
  open(session: Session, written: string, by: 'user' | 'program' | 'page'): Promise<void> {
    const url = previewAddress(written);
    // A page may try to go there again and again.
    if (by === 'page' && url === this.of(session)?.offered) return Promise.resolve();
    return this.change(session, ({ url: shown, reloadCount }, own) => {
      const tab = { showCount: own.showCount + 1, hasOffered: own.hasOffered || by === 'program' };
      if (!this.hasOpened(session, url) || (by !== 'user' && shown))
        return [{}, { ...tab, offered: url === shown ? undefined : url }];
      return [
        { url, scope: this.scopeOf(session), reloadCount: reloadCount + 1 },
        { ...tab, offered: undefined },
      ];
    });
  }

  /** The user has pressed "Open preview" on this address. */
  async agree(session: Session, written: string): Promise<void> {
    const { file } = this.parts;
    const url = previewAddress(written);
    if (!this.hasOpened(session, url))
      file.value.opened.push({ scope: this.scopeOf(session), origin: new URL(url).origin });
    await Promise.all([file.saveOrWarn(), this.open(session, written, 'user')]);
  }

  /** The preview has gone there by itself. */
  noteAddress(session: Session, url: string): Promise<void> {
    return this.change(session, (shown) => [shown.url && this.hasOpened(session, previewAddress(url)) ? { url } : {}]);
  }

  decline(session: Session): Promise<void> {
    return this.change(session, () => [{}, { offered: undefined }]);
  }

  /** The preview's draft stays, for the next time. */
  close(session: Session): Promise<void> {
    return this.change(session, () => [{ url: undefined, scope: undefined }, { offered: undefined }]);
  }

  dismiss(session: Session, answerId: string): Promise<void> {
    return this.change(session, () => [{ dismissed: answerId }]);
  }

  readonly send = async (
    outgoing: Outgoing<'preview'>,
    toAgent: (about: { title: string }, content: AnswerContent) => Promise<Answer>,
  ): Promise<Answer> => {
    const { target, draft } = outgoing;
    if (!hasWords(draft) && target.errors.length === 0) throw new Refusal('There is nothing to send.');
    const { url = 'the running app' } = (await this.parts.checkouts.open(target.checkout)).state.preview;
    const comments = await Promise.all(draft.comments.map((each) => this.withPathInCheckout(each, target.checkout)));
    // The query may hold a token.
    const title = `Preview of ${url.replace(/[?#].*/, '')}`;
    return toAgent({ title }, contentOf({ ...outgoing, draft: { ...draft, comments } }));
  };

  private async withPathInCheckout(comment: Comment, checkout: string): Promise<Comment> {
    if (comment.on !== 'preview' || !comment.file) return comment;
    const port = Number(URL.parse(comment.url)?.port);
    const server = this.parts.sessions.all.find(({ ports }) => ports.includes(port));
    return { ...comment, file: await pathInCheckout(checkout, comment.file, server?.folders.working) };
  }

  private scopeOf({ record, folders }: Session): string {
    const { checkouts, taskAt } = this.parts;
    return checkouts.ifOpen(folders.checkout)?.state.preview.scope ?? taskAt(record.dir) ?? record.workspace;
  }

  private originsIn(scope: string): string[] {
    return this.parts.file.value.opened.flatMap((each) => (each.scope === scope ? each.origin : []));
  }

  private hasOpened(session: Session, url: string): boolean {
    return this.originsIn(this.scopeOf(session)).includes(new URL(url).origin);
  }

  /** The change holds even if it cannot be written now, of which the user is told. */
  private async change(
    session: Session,
    change: (preview: StoredPreview, tab: OfTab) => [Partial<StoredPreview>, Partial<OfTab>?],
  ): Promise<void> {
    const { checkouts, sessions } = this.parts;
    const files = await checkouts.open(session.folders.checkout);
    const { preview } = files.state;
    const own = preview.tabs[session.id] ?? { showCount: 0 };
    const [ofCheckout, ofTab] = change(preview, own);
    const others = Object.entries(preview.tabs).filter(([id]) => sessions.find(id));
    const tabs = { ...Object.fromEntries(others), [session.id]: { ...own, ...ofTab } };
    await files.change(() => ({ preview: { ...preview, ...ofCheckout, tabs } })).catch(() => {});
  }
}
