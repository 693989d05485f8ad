import { randomUUID } from 'node:crypto';
import { Draft, type Target } from '@shared/answering';
import type { AppState } from '@shared/app-state';
import { editsBetween } from '@shared/draft-edits';
import { LIMITS } from '@shared/limits';
import type { Front, Invitation } from '@shared/viewers';
import { frontAfter } from '../../../renderer/base/front';

/** A window's part, with no window: it has a front tab of its own, and edits and sends drafts. */
export class Viewer {
  readonly name = randomUUID();
  private wanted: Front = {};
  private tabs = {};
  private visits = 0;
  private lastSentAt = 0;

  constructor(
    private readonly rig: { call(name: string, input?: object): Promise<unknown>; state(): Promise<AppState> },
  ) {}

  heed({ viewer, inPlaceOf, ...front }: Invitation): void {
    if (viewer === this.name || (inPlaceOf && inPlaceOf === this.wanted.id)) this.look(front).catch(() => {});
  }

  /** With no argument, where it was before. */
  look(front = this.wanted, isWatching = false): Promise<void> {
    this.wanted = front;
    return this.rig.call('viewers.look', { ...front, viewer: this.name, isWatching, visits: ++this.visits });
  }

  async front(): Promise<Front> {
    const state = await this.rig.state();
    this.wanted = frontAfter(this.wanted, this.tabs, state, []);
    this.tabs = state;
    return this.wanted;
  }

  read(target: Target) {
    return this.rig.call('answers.read', { target });
  }

  /** Adds to the draft. Each comment gets an id, and is on the target's own kind of thing. */
  async write(target: Target, said: Partial<Draft>): Promise<Draft> {
    const draft = draftOn(target, said);
    await this.rig.call('answers.edit', { target, edits: editsBetween(Draft.parse({}), draft) });
    return draft;
  }

  storeImage(target: Target, bytes: Uint8Array, name = 'a.png'): Promise<string> {
    return this.rig.call('answers.storeImage', { target, id: randomUUID(), name, bytes });
  }

  send(seen, said: Partial<Draft>, key: string = randomUUID(), sentAt = this.nextSendTime()) {
    const target = { action: null, fields: {}, revision: 1, errors: [], ...seen };
    return this.rig.call('answers.send', { key, sentAt, target, draft: draftOn(target, said) });
  }

  /** A page takes one answer a second, by the sender's clock. A test can be quicker than that, and a person cannot. */
  private nextSendTime(): number {
    this.lastSentAt = Math.max(Date.now(), this.lastSentAt + LIMITS.answerIntervalMs);
    return this.lastSentAt;
  }
}

function draftOn({ kind }: Target, { comments = [], images = [], ...rest }): Draft {
  return Draft.parse({
    ...rest,
    comments: comments.map((comment) => ({ id: randomUUID(), on: kind, quote: '', selector: '', ...comment })),
    images: images.map((image) => (typeof image === 'string' ? { path: image, name: 'a.png' } : image)),
  });
}
