// The user's own Tailscale, as the HTTPS proxy. Without `--bg` its mapping ends with the process, so nothing is left to undo.
import type { ChildProcess } from 'node:child_process';
import { homedir } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '@shared/errors';
import { z } from 'zod';
import { spawnProgram } from '../system/processes/command-line';
import type { Environment } from '../system/processes/environment';
import { findProgram, runProgram } from '../system/processes/programs';

const IN_MAC_APP = '/Applications/Tailscale.app/Contents/MacOS/Tailscale';
const WORDS_KEPT = 2000;
const AGAIN_MS = 15_000;
/** Ends the program when its input closes, as that does even if Recto is killed. Windows ends a child by itself. */
const WITH_OUR_LIFE = `exec 3<&0
"$@" & program=$!
(read _ <&3; kill $program) >/dev/null 2>&1 & watcher=$!
wait $program; code=$?
kill $watcher 2>/dev/null
exit $code`;

const Status = z.object({ BackendState: z.string(), Self: z.object({ DNSName: z.string() }).nullish() });

export class Tailscale {
  words = '';
  private running: { child: ChildProcess; ended: Promise<void> } | undefined;
  private again: NodeJS.Timeout | undefined;

  private constructor(
    private readonly program: string,
    private readonly env: Environment,
    private readonly onChange: () => void,
  ) {}

  /** Undefined if it is not installed. */
  static async find(env: Environment, onChange: () => void): Promise<Tailscale | undefined> {
    const program = (await findProgram('tailscale', env, homedir())) ?? (await findProgram(IN_MAC_APP, env, homedir()));
    return program === undefined ? undefined : new Tailscale(program, env, onChange);
  }

  /** On the same port number as ours, which leaves 443 to whatever else the user serves. */
  async originFor(port: number): Promise<string> {
    const printed = await runProgram(this.program, ['status', '--json'], { env: this.env });
    const { BackendState, Self } = Status.parse(JSON.parse(printed));
    if (BackendState !== 'Running') throw new Error(`Tailscale is not connected. Its state is "${BackendState}".`);
    if (!Self?.DNSName) throw new Error('Tailscale gives this machine no name. Turn on MagicDNS for your tailnet.');
    return `https://${Self.DNSName.replace(/\.$/, '')}:${port}`;
  }

  /** Until `stop`. If it ends before that, it is started again. */
  serve(port: number): void {
    const command = [this.program, 'serve', `--https=${port}`, `http://127.0.0.1:${port}`];
    const [file = '', ...args] =
      process.platform === 'win32' ? command : ['/bin/sh', '-c', WITH_OUR_LIFE, 'sh', ...command];
    const child = spawnProgram(file, args, { env: this.env, stdio: 'pipe' });
    let printed = '';
    const add = (text: string): void => {
      printed = (printed + text).slice(-WORDS_KEPT);
      this.words = stripVTControlCharacters(printed).trim();
      this.onChange();
    };
    for (const output of [child.stdout, child.stderr]) output?.setEncoding('utf8').on('data', add);
    child.on('error', (error) => add(messageOf(error)));
    child.stdin?.on('error', () => {});
    const ended = new Promise<void>((resolve) => child.once('close', () => resolve())).then(() => {
      if (this.running?.child !== child) return;
      add('\n"tailscale serve" has ended. Recto will try it again.');
      this.again = setTimeout(() => this.serve(port), AGAIN_MS).unref();
    });
    this.running = { child, ended };
  }

  async stop(): Promise<void> {
    const { running } = this;
    clearTimeout(this.again);
    this.running = undefined;
    running?.child.stdin?.end();
    if (process.platform === 'win32') running?.child.kill();
    await running?.ended;
    this.words = '';
  }
}
