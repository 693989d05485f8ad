import { constants } from 'node:os';
import type { Exit } from '@shared/session';
import type { TerminalColors } from '@shared/terminal-colors';
import type { TerminalSize } from '@shared/terminal-stream';
import { type IPty, spawn } from 'node-pty';
import { writeIfChanged } from '../system/files/atomic-file';
import { logError } from '../system/files/log';
import { windowsCommand } from '../system/processes/command-line';
import { batch } from '../system/scheduling';
import { Emulator } from './emulator';
import { keepLastOutput } from './last-output';
import type { Pacer } from './pacer';
import type { HostEvent, SpawnRequest, TerminalInfo } from './protocol';
import { answerQueries } from './queries';
import { SignalTracker } from './signal-tracker';
import type { Viewer } from './viewer';

const SAVE_SIGNALS_MS = 500;

/** One program on a PTY, with its emulator and its viewers. It stays, with its last screen, after the program exits. */
export class HostedTerminal {
  readonly emulator: Emulator;
  readonly viewers = new Set<Viewer>();
  private readonly pty: IPty;
  private readonly tracker: SignalTracker;
  private exit: Exit | undefined;
  private isRemoved = false;

  constructor(
    private readonly request: SpawnRequest,
    private readonly pacer: Pacer,
    colors: () => TerminalColors,
    emit: (event: HostEvent) => void,
  ) {
    const { id, file, args, cwd, env, cols, rows, scrollback, signalsFile } = request;
    const windows = windowsCommand(file, args, env);
    this.pty = spawn(windows?.file ?? file, windows?.line ?? args, { cwd, env, cols, rows, name: env.TERM });
    this.emulator = new Emulator(cols, rows, scrollback);
    const { terminal } = this.emulator;

    const announce = batch(() => this.isRemoved || emit({ event: 'changed', terminal: this.info }), 0);
    const save = batch(() => {
      if (!signalsFile || this.isRemoved) return;
      writeIfChanged(signalsFile, JSON.stringify({ ...this.tracker.signals, output: 'quiet' })).catch(logError);
    }, SAVE_SIGNALS_MS);
    answerQueries(terminal, colors, (data) => this.writeToProgram(data));
    this.tracker = new SignalTracker(terminal, () => {
      announce();
      save();
    });
    terminal.parser.registerOscHandler(52, (data) => {
      // "?" asks to read the clipboard, which no program may.
      const encoded = data.slice(data.indexOf(';') + 1);
      if (encoded !== '?') emit({ event: 'copy', id, text: Buffer.from(encoded, 'base64').toString() });
      return true;
    });

    keepLastOutput(this.pty);
    this.pty.onData((data) => this.onOutput(data));
    this.pty.onExit(({ exitCode, signal }) => {
      const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
      this.exit = signal ? { code: 128 + signal, signal: name } : { code: exitCode };
      announce();
    });
  }

  get info(): TerminalInfo {
    return { id: this.request.id, pid: this.pty.pid, signals: this.tracker.signals, exit: this.exit };
  }

  input(data: string, isBinary = false): void {
    this.writeToProgram(isBinary ? Buffer.from(data, 'latin1') : data);
    this.tracker.noteInput(data);
    this.pacer.noteKey(this.pty);
  }

  resize({ cols, rows }: TerminalSize): void {
    const { terminal } = this.emulator;
    if (cols === terminal.cols && rows === terminal.rows) return;
    terminal.resize(cols, rows);
    this.tracker.notePrompted();
    for (const viewer of this.viewers) viewer.resized({ cols, rows });
    if (!this.exit) this.pty.resize(cols, rows);
  }

  remove(): void {
    this.isRemoved = true;
    if (!this.exit) this.pty.kill();
    this.tracker.dispose();
    this.emulator.terminal.dispose();
  }

  private onOutput(data: string): void {
    if (this.isRemoved) return;
    const began = performance.now();
    this.emulator.write(data);
    for (const viewer of this.viewers) viewer.output(data);
    this.tracker.noteOutput();
    this.pacer.noteWork(this.pty, began);
  }

  private writeToProgram(data: string | Buffer): void {
    if (!this.exit) this.pty.write(data);
  }
}
