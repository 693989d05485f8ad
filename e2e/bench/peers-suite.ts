import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Sandbox } from '../support/sandbox';
import { colouredLog } from '../support/workloads';
import { BARE_WINDOW, type Command, Outside, RECTO } from './outside';
import { medianOf, percentile, type Result } from './results';
import { MARK } from './screen';

const KEYS = 100;
const FRAME_MS = 1000 / 60;
/** The same work for all: "a" draws the mark, "b" erases it, and "c" prints the log and then draws it. */
const PROBE = String.raw`stty -echo -icanon; printf '\e[?25l\e[H\e[2J'
while read -rn1 key; do
  case $key in
    a) printf '\e[H${MARK}';;
    b) printf '\e[H\e[K';;
    c) cat log; printf '\e[H${MARK}';;
  esac
done`;

/** Each with Recto's columns, rows and scrollback. */
function peersOf(sandbox: Sandbox, size: string): Record<string, Command> {
  const [cols, rows] = size.split('x');
  const xterm: Command = ['xterm', '-geometry', size, '-sl', '10000', '-fa', 'monospace', '-fs', '10', '-e'];
  const options = (...all: string[]): string[] => all.flatMap((option) => ['-o', option]);
  // Alacritty would set HOME to the real one.
  const shell = ['env', `HOME=${sandbox.home}`, 'bash'];
  const tmuxSettings = sandbox.write('tmux.conf', 'set -g history-limit 10000\nset -g destroy-unattached on\n');
  return {
    xterm: [...xterm, ...shell],
    alacritty: [
      'alacritty',
      ...options(`window.dimensions.columns=${cols}`, `window.dimensions.lines=${rows}`, 'font.size=10'),
      '-e',
      ...shell,
    ],
    kitty: [
      'kitty',
      ...options('remember_window_size=no', `initial_window_width=${cols}c`, `initial_window_height=${rows}c`),
      ...options('font_size=10', 'scrollback_lines=10000'),
      ...shell,
    ],
    // Without -2 it has only 16 colours until xterm has told it otherwise, and may draw the mark in another red.
    'tmux in xterm': [...xterm, 'tmux', '-2', '-S', join(sandbox.root, 'tmux'), '-f', tmuxSettings, 'new', ...shell],
  };
}

async function measure(outside: Outside, command: Command) {
  const { screen } = outside;
  await (await outside.launch(command)).quit();
  const { ms: launch, mark, quit } = await outside.launch(command);
  await delay(3000);
  screen.focus();
  await delay(500);
  const time = async (key: string, pauseMs: number): Promise<number> => {
    const ms = await screen.time(() => screen.press(key), mark, key === 'a' || key === 'c');
    await delay(pauseMs);
    return ms;
  };
  await time('p Return', 500);
  const keys: number[] = [];
  // The pauses vary, so that the keys fall on every part of a frame.
  for (let key = 0; key < KEYS; key++) keys.push(await time(key % 2 ? 'b' : 'a', 50 + (key % 17)));
  const cat = await medianOf(3, async () => {
    const ms = await time('c', 2000);
    await time('b', 200);
    return ms;
  });
  await quit();
  return { launch, key: percentile(keys, 0.5), cat };
}

export async function peersSuite(sandbox: Sandbox): Promise<Result[]> {
  sandbox.write('log', colouredLog(20e6));
  sandbox.script('p', PROBE);
  const outside = await Outside.start(sandbox);
  try {
    const peers = new Map<string, Awaited<ReturnType<typeof measure>>>();
    for (const [name, command] of Object.entries(peersOf(sandbox, outside.size))) {
      if (command.every((word) => !/^(xterm|alacritty|kitty|tmux)$/.test(word) || existsSync(`/usr/bin/${word}`)))
        peers.set(name, await measure(outside, command));
    }
    const others = new Map([...peers, ['the bare window', await measure(outside, BARE_WINDOW)]]);
    const ours = await measure(outside, RECTO);
    const rows = (what: string, key: keyof typeof ours, leeway?: number): Result[] => {
      const best = Math.min(...[...peers.values()].map((peer) => peer[key]));
      const target = leeway === undefined ? undefined : best + leeway;
      return [
        { measure: `${what}, beside the best peer`, unit: 'ms', value: ours[key], baseline: best, target },
        ...[...others].map(([name, other]) => ({
          measure: `${what}, beside ${name}`,
          unit: 'ms',
          value: ours[key],
          baseline: other[key],
        })),
      ];
    };
    return [
      ...rows('Key to pixels, p50', 'key', FRAME_MS),
      ...rows('cat of 20 MB, to pixels', 'cat', 0),
      ...rows('Launch', 'launch'),
    ];
  } finally {
    outside.screen.stop();
  }
}
