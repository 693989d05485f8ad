import type { Caret } from '@shared/frame-messages';
import type { FrameLink } from './frame-link';

/** A new revision is a new frame. This takes the keyboard over to it, with what was typed while it loaded. */
export class KeyboardKeeper {
  private caret: Caret | undefined;
  private held: { typed: string[]; listening: AbortController } | undefined;

  constructor(private readonly link: FrameLink) {
    link.on('caret', ({ caret }) => {
      if (!this.held) this.caret = caret;
    });
  }

  /** Call it just before the frame is replaced. */
  hold(): void {
    if (this.held || document.activeElement !== this.link.frame) return;
    const held = { typed: [] as string[], listening: new AbortController() };
    const collect = ({ key, target, ctrlKey, metaKey }: KeyboardEvent): void => {
      if (target !== document.body || ctrlKey || metaKey) return;
      if (key === 'Backspace') held.typed.pop();
      else if ([...key].length === 1) held.typed.push(key);
    };
    window.addEventListener('keydown', collect, { signal: held.listening.signal });
    this.held = held;
  }

  /** Call it once the new frame has its values. If the user has gone elsewhere meanwhile, the keyboard stays there. */
  giveBack(): void {
    const { held, caret, link } = this;
    this.release();
    if (!held || document.activeElement !== document.body) return;
    link.frame?.focus();
    if (caret) link.tell({ type: 'caret', caret, typed: held.typed.join('') });
  }

  release(): void {
    this.held?.listening.abort();
    this.held = undefined;
  }
}
