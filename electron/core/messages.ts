import { EventEmitter } from 'node:events';
import type { Message } from '@shared/app-state';

const MESSAGES_SHOWN = 5;

/** The messages in the window's corner. */
export class Messages extends EventEmitter<{ change: [] }> {
  shown: Message[] = [];
  private count = 0;

  readonly add = (text: string): void => {
    this.shown = [...this.shown.filter((each) => each.text !== text), { id: ++this.count, text }].slice(
      -MESSAGES_SHOWN,
    );
    this.emit('change');
  };

  dismiss(id: number): void {
    this.shown = this.shown.filter((each) => each.id !== id);
    this.emit('change');
  }
}
