import { TERMINAL_LIMITS } from '@shared/terminal-limits';
import type { Terminal } from '@xterm/headless';
import { watchNotifications } from './notifications';
import type { Signals } from './protocol';

/** Output or a bell this soon after a key is the program's response to it. */
const ECHO_MS = 250;
/** Output must go on this long to count as busy, and stop this long to count as quiet. */
const BUSY_MS = 300;
const QUIET_MS = 700;

const MAX_REPORT_CHARACTERS = 4096;

const MOUSE_REPORT = /^\x1b\[(<[\d;]+[Mm]|M...)$/s;

function isJustAfter(time: number): boolean {
  return performance.now() - time < ECHO_MS;
}

export function isFocusReport(input: string): boolean {
  return input === '\x1b[I' || input === '\x1b[O';
}

function cut(text: string, length: number = TERMINAL_LIMITS.reportedCharacters): string {
  return text.slice(0, length).toWellFormed();
}

/** Keeps what a program signals to its terminal, and says when any of it changes. */
export class SignalTracker {
  signals: Signals = { title: '', output: 'none', turns: 0 };
  private promptedAt = Number.NEGATIVE_INFINITY;
  /** The last key or use of the mouse. A resize does not count, or a bell that came just after one would be missed. */
  private touchedAt = Number.NEGATIVE_INFINITY;
  private outputSince: number | undefined;
  private quietTimer: NodeJS.Timeout | undefined;

  constructor(
    terminal: Terminal,
    private readonly onChange: () => void,
  ) {
    terminal.onTitleChange((title) => this.update({ title: cut(title) }));
    terminal.onBell(() => {
      if (!isJustAfter(this.touchedAt) && !this.signals.alert) this.update({ alert: { at: Date.now() } });
    });
    watchNotifications(terminal, (text) => this.update({ alert: { text: cut(text), at: Date.now() } }));
    terminal.parser.registerOscHandler(7501, (report) => {
      // A report with an id is about a subagent or a background job.
      if (report !== '?' && !/(^|:)id=/.test(report)) this.noteReport(cut(report, MAX_REPORT_CHARACTERS));
      return false;
    });
  }

  noteInput(data: string): void {
    this.notePrompted();
    if (isFocusReport(data)) return;
    this.touchedAt = performance.now();
    if (!MOUSE_REPORT.test(data)) this.update({ alert: undefined });
  }

  /** Call when the program is about to redraw, as after a resize, so that the redraw does not count as work. */
  notePrompted(): void {
    this.promptedAt = performance.now();
    this.outputSince = undefined;
  }

  noteOutput(): void {
    const now = performance.now();
    if (!isJustAfter(this.promptedAt)) this.outputSince ??= now;
    if (now - (this.outputSince ?? now) >= BUSY_MS) this.update({ output: 'busy' });
    else if (this.signals.output !== 'busy') this.update({ output: 'fresh' });
    this.quietTimer ??= setTimeout(() => {
      this.outputSince = undefined;
      this.update({ output: 'quiet' });
    }, QUIET_MS);
    this.quietTimer.refresh();
  }

  dispose(): void {
    clearTimeout(this.quietTimer);
  }

  private noteReport(programStatus: string): void {
    const isWorking = (report = ''): boolean => /(^|:)state=working/.test(report);
    const ended = isWorking(this.signals.programStatus) && !isWorking(programStatus);
    this.update({ programStatus, turns: this.signals.turns + (ended ? 1 : 0) });
  }

  private update(change: Partial<Signals>): void {
    if ((Object.keys(change) as (keyof Signals)[]).every((key) => change[key] === this.signals[key])) return;
    this.signals = { ...this.signals, ...change };
    this.onChange();
  }
}
