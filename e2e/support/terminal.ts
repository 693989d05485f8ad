import type { Terminal } from '@xterm/xterm';
import type { App } from './app';
import { expect } from './test';

/** Runs a function on the visible xterm.js. */
export async function onView<Result>(app: App, action: (terminal: Terminal) => Result): Promise<Result> {
  const terminal = await app.terminal
    .locator('.terminal-view')
    .evaluateHandle((view) => Reflect.get(view, 'terminal') as Terminal);
  return terminal.evaluate(action);
}

/** The visible terminal's scrollback and screen. */
export function viewText(app: App): Promise<string> {
  return onView(app, ({ buffer: { active } }) =>
    Array.from({ length: active.length }, (_, row) => active.getLine(row)?.translateToString(true).trimEnd())
      .join('\n')
      .trimEnd(),
  );
}

export async function expectViewToMatchHost(app: App, id: string): Promise<void> {
  await expect
    .poll(async () => (await viewText(app)) === (await app.screen(id, true)), 'the view holds what the host does')
    .toBe(true);
}

let stubs = 0;

/** Opens a tab whose program runs `setUp` and then logs its raw input. */
export async function openStub(app: App, setUp = '', reader = 'cat'): Promise<{ id: string; input(): string }> {
  const name = `stub${++stubs}`;
  app.sandbox.script(
    name,
    `stty raw -echo opost; : > ${name}.log; ${setUp || ':'}; printf 'ready\\r\\n'; ${reader} >> ${name}.log`,
  );
  const id = await app.create('command', [name]);
  await expect.poll(() => viewText(app), { intervals: [50] }).toContain('ready');
  return { id, input: () => app.sandbox.read(`${name}.log`) };
}

/** The middle of a cell, in the window. */
export async function cellPoint(app: App, column: number, row: number): Promise<[x: number, y: number]> {
  const box = await app.terminal.locator('.xterm-screen').boundingBox();
  const [cols = 1, rows = 1] = await onView(app, (terminal) => [terminal.cols, terminal.rows]);
  if (!box) throw new Error('No terminal is on show.');
  return [box.x + ((column + 0.5) * box.width) / cols, box.y + ((row + 0.5) * box.height) / rows];
}
