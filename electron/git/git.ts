import type { Environment } from '../system/processes/environment';
import { childEnvironment } from '../system/processes/environment';
import { type Finished, findProgram, type ProgramOptions, runToEnd } from '../system/processes/programs';
import { remembering } from '../system/scheduling';
import { DamagedSnapshot, gitFailure, tellsOfDamage } from './failures';

/** For git's quick commands. The user's own acts, which run their hooks, have no deadline. */
const TIMEOUT_MS = 300_000;

/** The app may have been started from a hook or an alias of git's, whose variables point at another repository. */
const INHERITED = {
  GIT_DIR: null,
  GIT_WORK_TREE: null,
  GIT_COMMON_DIR: null,
  GIT_INDEX_FILE: null,
  GIT_OBJECT_DIRECTORY: null,
  GIT_DIFF_OPTS: null,
};

const versions = remembering<string>(4);

export interface GitOptions extends Pick<ProgramOptions, 'input' | 'maxBytes' | 'timeoutMs'> {
  variables?: Environment;
}

/** The user's own git in one folder. As found it runs their hooks and filters, so only the writer uses it that way. */
export class Git {
  private constructor(
    readonly program: string,
    readonly dir: string,
    readonly env: Environment,
    private readonly dropDamaged?: () => Promise<boolean>,
  ) {}

  static async find(userEnv: Environment, dir: string): Promise<Git> {
    // There is no terminal to ask in.
    const env = childEnvironment(userEnv, { ...INHERITED, GIT_TERMINAL_PROMPT: '0' });
    const program = await findProgram('git', env, dir);
    if (!program) throw new Error('git is not installed, or not on your PATH.');
    return new Git(program, dir, env);
  }

  in(dir: string): Git {
    return new Git(this.program, dir, this.env, this.dropDamaged);
  }

  withVariables(variables: Environment): Git {
    return new Git(this.program, this.dir, { ...this.env, ...variables }, this.dropDamaged);
  }

  /** `dropDamaged` is called when git meets a damaged object, and gives whether that was one of our own. */
  mendedBy(dropDamaged: () => Promise<boolean>): Git {
    return new Git(this.program, this.dir, this.env, dropDamaged);
  }

  /** Through the environment, because `-c` cannot spell a name that has "=" in it. */
  withSettings(settings: Record<string, string>): Git {
    const first = Number(this.env.GIT_CONFIG_COUNT) || 0;
    const pairs = Object.entries(settings).flatMap(([key, value], at) => [
      [`GIT_CONFIG_KEY_${first + at}`, key],
      [`GIT_CONFIG_VALUE_${first + at}`, value],
    ]);
    return this.withVariables({ ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(first + pairs.length / 2) });
  }

  /** `purpose` begins the refusal, as in "Review". */
  async require(needed: string, purpose: string): Promise<void> {
    const version = await versions([this.program], () => this.text(['--version']));
    const [found = ''] = /\d+(\.\d+)+/.exec(version) ?? [];
    if (found.localeCompare(needed, 'en', { numeric: true }) >= 0) return;
    // So that an upgrade counts at once.
    if ((await this.text(['--version'])) === version)
      throw new Error(`${purpose} needs git ${needed} or later, and this is ${found || version}.`);
  }

  async run(args: string[], { variables, ...options }: GitOptions = {}): Promise<Finished> {
    const how = { env: { ...this.env, ...variables }, cwd: this.dir, isDetached: true };
    const finished = await runToEnd(this.program, args, { timeoutMs: TIMEOUT_MS, ...options, ...how });
    if (tellsOfDamage(finished.stderr) && (await this.dropDamaged?.()))
      throw new DamagedSnapshot('A snapshot was damaged, as a power cut can do, and has been dropped. Try again.');
    return finished;
  }

  async bytes(args: string[], options?: GitOptions): Promise<Buffer> {
    const finished = await this.run(args, options);
    if (finished.code !== 0) throw gitFailure(args, finished);
    return finished.stdout;
  }

  /** Without its last line break. */
  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '');
  }

  /** For a question whose answer may be "none", which git says by failing. */
  ask(args: string[], options?: GitOptions): Promise<string | undefined> {
    return this.text(args, options).catch(() => undefined);
  }

  async lines(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.text(args, options)).split('\n').filter(Boolean);
  }

  /** The fields of an output that was asked for with -z. A name among them is as `names.ts` has it. */
  async fields(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString('latin1').split('\0').slice(0, -1);
  }
}
