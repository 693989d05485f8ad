import { EventEmitter } from 'node:events';
import type { Message } from '@shared/app-state';

const MESSAGES_SHOWN = 5;

/** The messages in the window's corner. */
export class Messages extends EventEmitter<{ change: [] }> {
  shown: Message[] = [];
  private count = 0;
  private readonly byTopic = new Map<string, number>();

  readonly add = (text: string): void => {
    this.shown = [...this.shown.filter((each) => each.text !== text), { id: ++this.count, text }].slice(
      -MESSAGES_SHOWN,
    );
    this.emit('change');
  };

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
}
