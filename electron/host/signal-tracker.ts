import type { Terminal } from '@xterm/headless';
import type { Signals } from './protocol';

/** Output or a bell this soon after a key is the program's response to it. */
const ECHO_MS = 250;
/** Output must go on this long to count as busy, and stop this long to count as quiet. */
const BUSY_MS = 300;
const QUIET_MS = 700;

const FOCUS_REPORT = /^\x1b\[[IO]$/;
const MOUSE_REPORT = /^\x1b\[(<[\d;]+[Mm]|M...)$/s;

function isJustAfter(time: number): boolean {
  return Date.now() - time < ECHO_MS;
}

/** Keeps what a program signals to its terminal, and says when any of it changes. */
export class SignalTracker {
  signals: Signals = { title: '', output: 'none', turns: 0 };
  private promptedAt = 0;
  /** A program may beep at a key or the mouse, but not at a resize: that bell is its own. */
  private touchedAt = 0;
  private outputSince: number | undefined;
  private quietTimer: NodeJS.Timeout | undefined;

  constructor(
    terminal: Terminal,
    private readonly onChange: () => void,
  ) {
    terminal.onTitleChange((title) => this.update({ title: title.slice(0, 500) }));
    terminal.onBell(() => {
      if (!isJustAfter(this.touchedAt) && !this.signals.alert) this.update({ alert: { at: Date.now() } });
    });
    terminal.parser.registerOscHandler(9, (text) => {
      // Those that start with a number are progress reports and the like.
      if (!/^\d+(;|$)/.test(text)) this.update({ alert: { text: text.slice(0, 500), at: Date.now() } });
      return true;
    });
    terminal.parser.registerOscHandler(7501, (report) => {
      // A report with an id is about a subagent or a background job.
      if (report !== '?' && !/(^|:)id=/.test(report)) this.noteReport(report.slice(0, 4096));
      return false;
    });
  }

  noteInput(data: string): void {
    this.notePrompted();
    if (FOCUS_REPORT.test(data)) return;
    this.touchedAt = Date.now();
    if (!MOUSE_REPORT.test(data)) this.update({ alert: undefined });
  }

  /** Something that a program redraws for, such as a resize. */
  notePrompted(): void {
    this.promptedAt = Date.now();
    this.outputSince = undefined;
  }

  noteOutput(): void {
    const now = Date.now();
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
