import { expect, onTestFinished, test, vi } from 'vitest';
import { claudeInputBox } from '../../agents/claude/input-box';
import { typeForUser } from './typing';

vi.mock('node:timers/promises', () => ({ setTimeout: async (ms: number) => void vi.advanceTimersByTime(ms) }));

/** An agent whose box cannot be seen once it holds text, until its terminal is made larger. */
function inSmallTerminal() {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const terminal = { box: '', isSmall: true, entered: [], sequence: 0 };
  const session = {
    state: 'idle',
    agent: { name: 'Claude Code' },
    observation: {},
    record: {},
    watcher: { inputBox: claudeInputBox },
    refresh: async () => {},
    beforeMessage: async () => {},
    screen: async () => ({
      lines: terminal.isSmall && terminal.box ? ['', '', ''] : ['────', `❯ ${terminal.box}`, '────'],
      cursor: { x: 2 + terminal.box.length, y: 1 },
      sequence: terminal.sequence,
    }),
    async write(data: string) {
      terminal.sequence++;
      if (data === '\r') terminal.entered.push(terminal.box);
      terminal.box = data === '\r' ? '' : terminal.box + data;
      return true;
    },
  };
  return { terminal, send: () => typeForUser(session, { text: 'fix the cart', pressEnter: true }) };
}

test.each([
  ['still holds the first', 'fix the cart'],
  ['has been cleared', ''],
])('a second try sends one copy, if the box %s', async (_how, box) => {
  const { terminal, send } = inSmallTerminal();
  await expect(send()).rejects.toThrow('Enter was not pressed');
  Object.assign(terminal, { isSmall: false, box });
  await send();
  expect(terminal.entered).toEqual(['fix the cart']);
});
