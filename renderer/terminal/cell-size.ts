import type { TerminalSize } from '@shared/terminal-stream';
import type { Terminal } from '@xterm/xterm';
import { coreOf } from './xterm-internals';

const SCROLLBAR_PX = 14;
/** How much narrower than its letter a cell may be. With more, letters touch. */
const SQUEEZE_PX = 0.25;
/** So that a width which is rounded down after a division and a multiplication does not lose a pixel. */
const MARGIN_OF_ERROR = 1e-6;

/**
 * Gives a cell a whole number of the screen's pixels. WebGL rounds the font's width down and the DOM does not, so a
 * change of renderer would otherwise change the number of columns, and WebGL's letters would touch.
 */
export function roundCellWidth(terminal: Terminal): void {
  const service = coreOf(terminal)._charSizeService;
  const font = service._measureStrategy;
  service._measureStrategy = {
    measure: () => {
      const { width, height } = font.measure();
      return { width: (Math.ceil(width * devicePixelRatio - SQUEEZE_PX) + MARGIN_OF_ERROR) / devicePixelRatio, height };
    },
  };
  service.measure();
}

/** In the screen's pixels: at a scale such as 125%, the two renderers round a cell's size in CSS pixels differently. */
export function sizeThatFits(terminal: Terminal, { clientWidth, clientHeight }: HTMLElement): TerminalSize | undefined {
  const cell = terminal.dimensions?.device.cell;
  if (!cell?.width || !cell.height || !clientWidth) return undefined;
  const count = (space: number, each: number): number => Math.floor((space * devicePixelRatio) / Math.round(each));
  return {
    cols: Math.max(2, count(clientWidth - SCROLLBAR_PX, cell.width)),
    rows: Math.max(1, count(clientHeight, cell.height)),
  };
}
