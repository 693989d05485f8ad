import { constants } from 'node:os';
import type { Exit } from '@shared/session';
import type { TerminalColors } from '@shared/terminal-colors';
import type { TerminalSize } from '@shared/terminal-stream';
import { type IPty, spawn } from 'node-pty';
import { writeIfChanged } from '../system/files/atomic-file';
import { logError } from '../system/files/log';
import { windowsCommand } from '../system/processes/command-line';
import { batch } from '../system/scheduling';
import { watchCopies } from './clipboard';
import { reportColorScheme } from './color-scheme';
import { Emulator } from './emulator';
import { FloodTrimmer } from './flood';
import { InputQueue } from './input-queue';
import { keepLastOutput } from './last-output';
import { OutputQueue } from './output-queue';
import type { Pacer } from './pacer';
import type { PtyHostEvent, SpawnRequest, TerminalInfo } from './protocol';
import { replyToQueries } from './queries';
import { isFocusReport, SignalTracker } from './signal-tracker';
import type { Viewer } from './viewer';

const SAVE_SIGNALS_MS = 500;

/** One program on a PTY, with its emulator and its viewers. It stays, with its last screen, after the program exits. */
export class HostedTerminal {
  readonly emulator: Emulator;
  readonly viewers = new Set<Viewer>();
  readonly noteNewColors: () => void;
  private readonly pty: IPty;
  private readonly tracker: SignalTracker;
  private readonly toProgram: InputQueue;
  private readonly fromProgram: OutputQueue;
  private isRunning = true;
  /** Set only once the program's last output is on the screen. */
  private exit: Exit | undefined;
  private hasLoggedFault = false;
  private isRemoved = false;
  private hasStaleColors = false;

  constructor(
    private readonly request: SpawnRequest,
    private readonly pacer: Pacer,
    colors: () => TerminalColors,
    emit: (event: PtyHostEvent) => void,
    platform: NodeJS.Platform = process.platform,
  ) {
    const { id, file, args, cwd, env, cols, rows, scrollback, signalsFile } = request;
    const windows = windowsCommand(file, args, env, platform);
    // Windows' own ConPTY reorders and drops escape sequences, and replies to some queries first. node-pty's does not.
    const useConptyDll = platform === 'win32';
    this.pty = spawn(windows?.file ?? file, windows?.line ?? args, {
      cwd,
      env,
      cols,
      rows,
      name: env.TERM,
      useConptyDll,
    });
    this.emulator = new Emulator(cols, rows, scrollback, (error) => this.onFault(error), platform);
    this.toProgram = new InputQueue(this.pty);
    this.fromProgram = new OutputQueue(this.pty, {
      parse: (slice) => this.emulator.write(slice),
      parsed: (output, began) => this.onParsed(output, began),
    });
    const { terminal } = this.emulator;

    const announce = batch(() => this.isRemoved || emit({ event: 'changed', terminal: this.info }), 0);
    const save = batch(() => {
      if (!signalsFile || this.isRemoved) return;
      writeIfChanged(signalsFile, JSON.stringify({ ...this.tracker.signals, output: 'quiet' })).catch(logError);
    }, SAVE_SIGNALS_MS);
    replyToQueries(terminal, colors, (data) => this.toProgram.reply(data));
    const tellScheme = reportColorScheme(
      terminal,
      colors,
      (data) => this.toProgram.reply(data),
      (areStale) => {
        this.hasStaleColors = areStale;
        for (const viewer of this.viewers) viewer.noteStaleColors(areStale);
      },
    );
    this.noteNewColors = () => {
      if (!this.isRunning) return;
      this.tracker.notePrompted();
      tellScheme();
    };
    this.tracker = new SignalTracker(terminal, () => {
      announce();
      save();
    });
    watchCopies(terminal, (text) => emit({ event: 'copy', id, text }));

    const flood = new FloodTrimmer({
      linesToKeep: () =>
        this.fromProgram.isEmpty && !pacer.isHoldingBack(this.fromProgram) ? this.emulator.linesToFill : undefined,
      onHeld: (characters) => {
        for (const viewer of this.viewers) viewer.noteHeld(characters);
      },
      push: (output) => this.isRemoved || this.fromProgram.push(output),
    });
    keepLastOutput(this.pty);
    this.pty.onData((data) => this.isRemoved || flood.push(data));
    this.pty.onExit(({ exitCode, signal }) => {
      const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
      this.isRunning = false;
      flood.release();
      this.fromProgram.end(() => {
        this.exit = signal ? { code: 128 + signal, signal: name } : { code: exitCode };
        announce();
      });
    });
  }

  get info(): TerminalInfo {
    return { id: this.request.id, pid: this.pty.pid, signals: this.tracker.signals, exit: this.exit };
  }

  addViewer(viewer: Viewer): void {
    this.viewers.add(viewer);
    if (this.hasStaleColors) viewer.noteStaleColors(true);
  }

  input(data: string, isBinary = false): void {
    this.tracker.noteInput(data);
    // A view sends one whenever the program asks for focus reports, which it can do without end.
    if (isFocusReport(data)) return void this.toProgram.reply(data);
    this.toProgram.type(Buffer.from(data, isBinary ? 'latin1' : 'utf8'));
    this.pacer.noteKey(this.fromProgram);
  }

  resize({ cols, rows }: TerminalSize): void {
    const { terminal } = this.emulator;
    if (cols === terminal.cols && rows === terminal.rows) return;
    terminal.resize(cols, rows);
    this.tracker.notePrompted();
    for (const viewer of this.viewers) viewer.resized({ cols, rows });
    if (this.isRunning) this.pty.resize(cols, rows);
  }

  remove(): void {
    this.isRemoved = true;
    this.fromProgram.discard();
    if (this.isRunning) this.pty.kill();
    this.tracker.dispose();
    this.emulator.terminal.dispose();
  }

  private onParsed(output: string, began: number): void {
    for (const viewer of this.viewers) viewer.output(output);
    this.tracker.noteOutput();
    this.pacer.noteWork(this.fromProgram, began);
  }

  /** The parser threw and lost some output. A view would lose a different amount, so it gets a snapshot instead. */
  private onFault(error: unknown): void {
    if (!this.hasLoggedFault) logError(error);
    this.hasLoggedFault = true;
    for (const viewer of this.viewers) viewer.skip();
  }
}
