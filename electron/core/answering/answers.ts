import { EventEmitter } from 'node:events';
import { type Answering, type Outgoing, type Sent, type Target, targetKey } from '@shared/answering';
import { afterSending, applyEdits, checkGrowth, type Edit } from '@shared/draft-edits';
import type { Answer } from '@shared/page';
import { endingOfAttachedImage } from '../../formats/attached-image';
import { TaskQueue } from '../../system/scheduling';
import type { Drafts } from './drafts';
import type { Images } from './images';

type Kind = Target['kind'];

/** All that is particular to one kind of target. */
export interface Answerable<Own extends Kind = Kind> {
  /** Runs `use` on the store that has the target's draft, with the draft's name there. */
  withDraft<T>(target: Target & { kind: Own }, use: (drafts: Drafts, name: string) => Promise<T>): Promise<T>;
  /** Each with the folder that has its images. */
  sent(target: Target & { kind: Own }): Promise<(Sent & { images: Images })[]>;
  /** Checks the answer, and resolves once it is stored. It must be safe to repeat with the same key. */
  send(outgoing: Outgoing<Own>): Promise<Answer | undefined>;
}

/** The one way to answer anything, for every viewer: edit the draft, and send it. */
export class Answers extends EventEmitter<{ change: [editor?: string] }> {
  /** By target. One viewer must not remove an image while another's answer with it is being stored. */
  private readonly queues = new Map<string, TaskQueue>();

  constructor(private readonly kinds: { [Own in Kind]: Answerable<Own> }) {
    super();
  }

  read(target: Target): Promise<Answering> {
    return this.inQueue(target, async (kind) => ({
      draft: await kind.withDraft(target, async (drafts, name) => drafts.get(name)),
      sent: (await kind.sent(target)).map(({ images: _images, ...sent }) => sent),
    }));
  }

  async edit(target: Target, edits: Edit[], editor?: string): Promise<void> {
    const change = (before: Answering['draft']): Answering['draft'] => {
      const after = applyEdits(before, edits);
      checkGrowth(before, after);
      return after;
    };
    await this.inQueue(target, (kind) => kind.withDraft(target, (drafts, name) => drafts.change(name, change)));
    this.emit('change', editor);
  }

  async storeImage(
    target: Target,
    { id, name, bytes, scaled }: { id: string; name: string; bytes: Uint8Array; scaled?: Uint8Array },
  ): Promise<string> {
    const path = id + endingOfAttachedImage(name, bytes);
    await this.kindOf(target).withDraft(target, (drafts) => drafts.storeImage(path, bytes, scaled));
    return path;
  }

  async readImage(target: Target, path: string): Promise<Buffer> {
    const kind = this.kindOf(target);
    const holder = (await kind.sent(target)).find(({ answer }) => answer.images?.includes(path));
    return holder ? holder.images.read(path) : kind.withDraft(target, (drafts) => drafts.images.read(path));
  }

  /** Once the answer is stored this succeeds, even if the draft's file cannot be cleared. */
  send(outgoing: Outgoing): Promise<Answer | undefined> {
    const { target } = outgoing;
    return this.inQueue(target, async (kind) => {
      const answer = await kind.send(outgoing);
      await kind.withDraft(target, (drafts, name) =>
        drafts.change(name, (draft) => afterSending(draft, outgoing), { mustHold: true }),
      );
      this.emit('change');
      return answer;
    });
  }

  private kindOf({ kind }: Target): Answerable {
    return this.kinds[kind] as Answerable;
  }

  private inQueue<T>(target: Target, task: (kind: Answerable) => Promise<T>): Promise<T> {
    const queue = this.queues.get(targetKey(target)) ?? new TaskQueue();
    this.queues.set(targetKey(target), queue);
    return queue.run(() => task(this.kindOf(target)));
  }
}
