import { EventEmitter } from 'node:events';
import type { Message } from '@shared/app-state';

const MESSAGES_SHOWN = 5;

/** The messages in the window's corner. */
export class Messages extends EventEmitter<{ change: [] }> {
  shown: Message[] = [];
  private count = 0;
  private readonly byTopic = new Map<string, number>();

  readonly add = (text: string): void => this.show({ text });

  /** For something that is no failure. */
  note(text: string): void {
    this.show({ text, isNote: true });
  }

  /** For a state of things: it takes the place of the last message on its topic. With no `text`, that one just goes. */
  set(topic: string, text: string | undefined): void {
    const last = this.byTopic.get(topic);
    if (this.byTopic.delete(topic) && last) this.dismiss(last);
    if (text === undefined) return;
    this.add(text);
    this.byTopic.set(topic, this.count);
  }

  dismiss(id: number): void {
    this.shown = this.shown.filter((each) => each.id !== id);
    this.emit('change');
  }

  private show(message: Omit<Message, 'id'>): void {
    const others = this.shown.filter(({ text }) => text !== message.text);
    this.shown = [...others, { id: ++this.count, ...message }].slice(-MESSAGES_SHOWN);
    this.emit('change');
  }
}
