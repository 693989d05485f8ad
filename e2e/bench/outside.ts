// Terminals that are started and watched from outside, with no debugger attached.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { writeFile } from '../support/agent-homes';
import { electronFlags, electronPath, repository, type Sandbox } from '../support/sandbox';
import { MARK, type Point, Screen } from './screen';
import { prepareRecto } from './subjects';

export type Command = [file: string, ...args: string[]];

export const RECTO: Command = [electronPath, ...electronFlags, repository];
export const BARE_WINDOW: Command = [electronPath, ...electronFlags, join(__dirname, 'main.js')];

/** Starts terminals whose shell's prompt is the mark, one at a time. */
export class Outside {
  private readonly marks = new Map<Command, Point>();

  private constructor(
    private readonly sandbox: Sandbox,
    readonly screen: Screen,
    /** Recto's, as COLSxROWS. */
    readonly size: string,
  ) {}

  static async start(sandbox: Sandbox): Promise<Outside> {
    const screen = await Screen.start(sandbox);
    const size = await prepareRecto(sandbox);
    writeFile(join(sandbox.home, '.bashrc'), `PS1='\\[${MARK}\\] '\n`);
    return new Outside(sandbox, screen, size);
  }

  /** `ms` is from the start to the prompt's pixels. The first start only finds where those are, and gives no time. */
  async launch(command: Command): Promise<{ ms: number; mark: Point; quit(keepsSessions?: boolean): Promise<void> }> {
    const { screen, sandbox } = this;
    const [file, ...args] = command;
    const known = this.marks.get(command);
    const began = performance.now();
    const child = spawn(file, args, {
      env: { ...sandbox.env, BASELINE_SIZE: this.size },
      cwd: sandbox.project,
      stdio: 'ignore',
    });
    const exited = once(child, 'exit');
    const mark = known ?? (await screen.findMark(command.join(' ')));
    await screen.time(() => {}, mark);
    const ms = known ? performance.now() - began : Number.NaN;
    this.marks.set(command, mark);
    const quit = async (keepsSessions = false): Promise<void> => {
      // Chromium stores compiled code only after a while.
      await delay(known ? 500 : 2000);
      if (command === RECTO) await sandbox.run('recto', ['quit', ...(keepsSessions ? [] : ['--stop-agents'])]);
      else child.kill();
      await exited;
      await delay(500);
    };
    return { ms, mark, quit };
  }
}
