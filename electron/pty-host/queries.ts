import type { TerminalColors } from '@shared/terminal-colors';
import type { Terminal } from '@xterm/headless';

/**
 * Replies to a program's queries of its terminal. Every reply goes through `reply` as the query is parsed, so they
 * keep their order: Claude Code and Codex ignore an OSC 7501 reply that comes after the one to DA1.
 */
export function replyToQueries(terminal: Terminal, colors: () => TerminalColors, reply: (data: string) => void): void {
  const { parser } = terminal;
  const replyOsc = (text: string): void => reply(`\x1b]${text}\x1b\\`);
  terminal.onData(reply);

  for (const first of [10, 11, 12]) {
    parser.registerOscHandler(first, (data) => {
      // Each further value is about the next number: `10;?;?` asks for colours 10 and 11. The last one is 12.
      for (const [offset, value] of data.split(';', 13 - first).entries()) {
        const { foreground, background } = colors();
        const number = first + offset;
        if (value === '?') replyOsc(`${number};${xColor(number === 11 ? background : foreground)}`);
      }
      return true;
    });
  }
  parser.registerOscHandler(4, (data) => {
    for (const [, index] of data.matchAll(/\b(\d{1,3});\?/g)) {
      const color = paletteColor(Number(index), colors().ansi);
      if (color) replyOsc(`4;${index};${xColor(color)}`);
    }
    return true;
  });
  parser.registerOscHandler(7501, (data) => {
    if (data === '?') replyOsc('7501;?');
    return data === '?';
  });
}

function xColor(hex: string): string {
  return `rgb:${[1, 3, 5].map((at) => hex.slice(at, at + 2).repeat(2)).join('/')}`;
}

function paletteColor(index: number, ansi: string[]): string | undefined {
  if (index < 16 || index > 255) return ansi[index];
  const level = (step: number): number => (step % 6 ? 55 + 40 * (step % 6) : 0);
  const channels =
    index < 232
      ? [36, 6, 1].map((weight) => level(Math.floor((index - 16) / weight)))
      : Array<number>(3).fill(8 + 10 * (index - 232));
  return `#${Buffer.from(channels).toString('hex')}`;
}
