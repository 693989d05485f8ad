import type { Terminal } from '@xterm/xterm';
import { coreOf } from './xterm-internals';

const SYNCHRONIZED_OUTPUT = 2026;

/**
 * The agents mark the start and end of each frame. At the end xterm would draw every row again, even for one turn of a
 * spinner. It has noted the rows that changed, and draws those anyway.
 */
export function drawOnlyChangedRows(terminal: Terminal): void {
  terminal.parser.registerCsiHandler({ prefix: '?', final: 'l' }, (modes) => {
    const endsFrame = modes.length === 1 && modes[0] === SYNCHRONIZED_OUTPUT;
    // Scrolled back, the rows that change may be out of view, and then nothing would draw what was held back.
    const { viewportY, baseY } = terminal.buffer.active;
    if (!endsFrame || viewportY !== baseY) return false;
    coreOf(terminal).coreService.decPrivateModes.synchronizedOutput = false;
    return true;
  });
}
