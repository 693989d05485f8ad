import type { Terminal } from '@xterm/xterm';

/** Runs in the window, of Recto and of the baseline alike, so that no time is spent crossing to the driver. */
export function installProbes(): void {
  const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
  const find = (): Terminal | undefined =>
    Reflect.get(document.querySelector('.terminal-view:not([hidden])') ?? {}, 'terminal');
  const front = (): Terminal => find() as Terminal;
  const cursorLine = ({ buffer: { active } }: Terminal, above = 0): string =>
    active
      .getLine(active.baseY + active.cursorY - above)
      ?.translateToString(true)
      .trim() ?? '';

  /** Milliseconds from `act` until `event` fires with `isDone` true. */
  const time = (
    act: () => void,
    event: 'onWriteParsed' | 'onRender',
    isDone: (terminal: Terminal) => boolean,
  ): Promise<number> =>
    new Promise((resolve, reject) => {
      const terminal = front();
      const stuck = setTimeout(
        () => reject(new Error(`Stuck at: ${cursorLine(terminal, 1)} / ${cursorLine(terminal)}`)),
        90_000,
      );
      const start = performance.now();
      const listener = terminal[event](() => {
        if (!isDone(terminal)) return;
        listener.dispose();
        clearTimeout(stuck);
        resolve(performance.now() - start);
      });
      act();
    });
  const type = (text: string) => (): void => front().input(text);

  const probes = {
    async prompt(): Promise<void> {
      for (const start = performance.now(); !find() || cursorLine(front()) !== '$'; await pause(4))
        if (performance.now() - start > 20_000) throw new Error(`No prompt after: ${cursorLine(front(), 1)}`);
    },
    async size(): Promise<string> {
      await pause(500);
      return `${front().cols}x${front().rows}`;
    },
    async echoes(count: number): Promise<number[]> {
      const times: number[] = [];
      for (let key = 0; key < count; key++) {
        const column = front().buffer.active.cursorX;
        times.push(
          await time(type(key % 2 ? '\x7f' : 'x'), 'onWriteParsed', ({ buffer }) => buffer.active.cursorX !== column),
        );
        await pause(20 + (key % 7));
      }
      return times;
    },
    /** Until the command's last line is drawn; then until the scrollback is whole too. */
    async run(command: string): Promise<[shown: number, complete: number]> {
      const start = performance.now();
      const mark = String(Math.round(start));
      const shown = await time(
        type(`${command}; echo ${mark}\r`),
        'onRender',
        (terminal) => cursorLine(terminal, 1) === mark,
      );
      const isWhole = (): boolean => front().buffer.active.baseY >= 10_000 && cursorLine(front(), 1) === mark;
      while (!isWhole() && performance.now() - start < 90_000) await pause(4);
      return [shown, performance.now() - start];
    },
    async interrupt(command: string): Promise<number> {
      type(`${command}\r`)();
      await pause(1000);
      return time(type('\x03'), 'onRender', (terminal) => cursorLine(terminal).endsWith('$'));
    },
    /** Until the frame after the one in which the other terminal was drawn has begun. */
    async switchTab(show: () => void): Promise<number> {
      const before = front();
      const start = performance.now();
      show();
      do await new Promise(requestAnimationFrame);
      while (front() === before && performance.now() - start < 10_000);
      await pause(0);
      return performance.now() - start;
    },
  };
  Object.assign(window, { probes });
}
