import { EventEmitter } from 'node:events';
import { Draft, type PreviewError } from '@shared/page';
import { PreviewNotes, previewAddress, type TabPreview } from '@shared/preview';
import { z } from 'zod';
import { StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import { answerOnCarrier, holderOf, lastCarried, type SendAnswer } from '../pages/carrier-page';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';

const Entry = z.looseObject({
  sessionId: z.string(),
  url: z.string().optional(),
  offered: z.string().optional(),
  loads: z.int().default(0),
  calls: z.int().default(0),
  ...PreviewNotes.shape,
});
type Entry = z.infer<typeof Entry>;

const Stored = z.looseObject({
  previews: z.array(Entry).default([]),
  opened: z.array(z.object({ scope: z.string(), origin: z.string() })).default([]),
});
export type PreviewsFile = StoredFile<z.infer<typeof Stored>>;

export function openPreviewsFile(home: Home, warn: (message: string) => void): Promise<PreviewsFile> {
  return StoredFile.open(home.path('previews.json'), { version: 1, schema: Stored }, warn);
}

interface Parts {
  file: PreviewsFile;
  sessions: Sessions;
  pages: PageStore;
  answer: SendAnswer;
  /** The top of the task's worktree that holds this folder. */
  taskAt(dir: string): string | undefined;
}

function isUnsent({ text, comments, images }: Draft): boolean {
  return text !== '' || comments.length > 0 || images.length > 0;
}

/** Which address each session previews, what the user has agreed to open, and what they have said of it. The only writer of `previews.json`. */
export class Previews extends EventEmitter<{ change: [] }> {
  constructor(private readonly parts: Parts) {
    super();
  }

  of(session: Session): TabPreview | undefined {
    const { url, offered, loads = 0, calls = 0, draft } = this.entryOf(session) ?? {};
    if (!draft || (!url && !offered)) return undefined;
    const sent = lastCarried(this.parts.pages, session, 'preview');
    return {
      url,
      offered,
      loads,
      calls,
      scope: this.scopeOf(session),
      origins: this.originsOf(session),
      hasDraft: isUnsent(draft),
      sent,
    };
  }

  /** An agent's address never takes the place of what the user is looking at. */
  open(session: Session, written: string, by: 'user' | 'agent'): Promise<void> {
    const url = previewAddress(written);
    const { url: shown, loads = 0, calls = 0 } = this.entryOf(session) ?? {};
    const mayLoad = this.hasOpened(session, url) && (by === 'user' || !shown);
    const change = mayLoad
      ? { url, offered: undefined, loads: loads + 1 }
      : { offered: url === shown ? undefined : url };
    return this.change(session, { ...change, calls: calls + 1 });
  }

  /** The user has pressed "Open preview" on this address. */
  agree(session: Session, written: string): Promise<void> {
    const url = previewAddress(written);
    if (!this.hasOpened(session, url))
      this.parts.file.value.opened.push({ scope: this.scopeOf(session), origin: new URL(url).origin });
    return this.open(session, written, 'user');
  }

  /** The preview has gone there by itself. */
  async noteAddress(session: Session, url: string): Promise<void> {
    if (this.entryOf(session)?.url && this.hasOpened(session, previewAddress(url))) await this.change(session, { url });
  }

  decline(session: Session): Promise<void> {
    return this.change(session, { offered: undefined });
  }

  /** The preview's draft stays, for the next time. */
  close(session: Session): Promise<void> {
    return this.change(session, { url: undefined, offered: undefined, sent: undefined });
  }

  notesOf(session: Session): PreviewNotes {
    return PreviewNotes.parse(this.entryOf(session) ?? {});
  }

  /** Rejects if the draft is not on disk. */
  async saveDraft(session: Session, draft: Draft): Promise<void> {
    await this.change(session, { draft });
    await this.parts.file.save();
  }

  forgetSent(session: Session): Promise<void> {
    return this.change(session, { sent: undefined });
  }

  async readImage(session: Session, path: string): Promise<Buffer> {
    return (await holderOf(this.parts.pages, session, path)).files.readImage(path);
  }

  /** Resolves once the answer is on disk. */
  async send(session: Session, draft: Draft, errors: PreviewError[]): Promise<void> {
    const comments = draft.comments.filter(({ text }) => text.trim());
    const images = [
      ...new Set([...comments.flatMap(({ image }) => image ?? []), ...draft.images.map(({ path }) => path)]),
    ];
    if (!draft.text.trim() && comments.length + images.length + errors.length === 0)
      throw new Error('There is nothing to send.');
    const url = this.entryOf(session)?.url ?? 'the running app';
    await answerOnCarrier(
      this.parts,
      session,
      {
        origin: 'preview',
        title: `Preview of ${url}`,
        format: 'text',
        text: `The user answered from a live preview of ${url}.`,
      },
      {
        text: draft.text,
        comments,
        images: images.length > 0 ? images : undefined,
        errors: errors.length > 0 ? errors : undefined,
      },
    );
    const pinned = comments.filter((comment) => comment.url);
    await this.change(session, { draft: Draft.parse({}), sent: { at: new Date().toISOString(), comments: pinned } });
  }

  private entryOf({ id }: Session): Entry | undefined {
    return this.parts.file.value.previews.find(({ sessionId }) => sessionId === id);
  }

  private scopeOf({ record }: Session): string {
    return this.parts.taskAt(record.dir) ?? record.workspace;
  }

  private originsOf(session: Session): string[] {
    const scope = this.scopeOf(session);
    return this.parts.file.value.opened.flatMap((each) => (each.scope === scope ? each.origin : []));
  }

  private hasOpened(session: Session, url: string): boolean {
    return this.originsOf(session).includes(new URL(url).origin);
  }

  private change(session: Session, change: Partial<Entry>): Promise<void> {
    const { file, sessions } = this.parts;
    const entry = { ...(this.entryOf(session) ?? Entry.parse({ sessionId: session.id })), ...change };
    const isWanted = ({ sessionId, draft }: Entry): boolean =>
      isUnsent(draft) || [...sessions.all, ...sessions.closed].some(({ id }) => id === sessionId);
    file.value.previews = [
      ...file.value.previews.filter((each) => each.sessionId !== session.id && isWanted(each)),
      entry,
    ];
    this.emit('change');
    return file.saveOrWarn();
  }
}
