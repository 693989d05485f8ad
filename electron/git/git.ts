import type { Environment } from '../system/processes/environment';
import { childEnvironment } from '../system/processes/environment';
import { type Finished, findProgram, type ProgramOptions, runToEnd } from '../system/processes/programs';
import { remembering } from '../system/scheduling';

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

export interface GitOptions extends Pick<ProgramOptions, 'input' | 'maxBytes'> {
  variables?: Environment;
}

export function gitFailure(args: string[], { stderr, ending }: Finished): Error {
  const lines = stderr.trim().split('\n');
  const cause = lines.find((line) => /^(fatal|error): /.test(line)) ?? lines.at(-1);
  return new Error(`git ${args[0]} failed: ${cause?.replace(/^(fatal|error): /, '') || `it ${ending}`}`);
}

/** The user's own git in one folder, with their hooks, filters and signing. To only look, use a `Checkout`. */
export class Git {
  private constructor(
    private readonly program: string,
    readonly dir: string,
    readonly env: Environment,
  ) {}

  static async find(userEnv: Environment, dir: string): Promise<Git> {
    // There is no terminal to ask in.
    const env = childEnvironment(userEnv, { ...INHERITED, GIT_TERMINAL_PROMPT: '0' });
    const program = await findProgram('git', env, dir);
    if (!program) throw new Error('git is not installed, or not on your PATH.');
    return new Git(program, dir, env);
  }

  in(dir: string): Git {
    return new Git(this.program, dir, this.env);
  }

  withVariables(variables: Environment): Git {
    return new Git(this.program, this.dir, { ...this.env, ...variables });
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

  run(args: string[], { variables, ...options }: GitOptions = {}): Promise<Finished> {
    const env = { ...this.env, ...variables };
    return runToEnd(this.program, args, { ...options, env, cwd: this.dir, timeoutMs: TIMEOUT_MS, isDetached: true });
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

  /** The fields of an output that was asked for with -z. A name among them is as `names.ts` has it. */
  async fields(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString('latin1').split('\0').slice(0, -1);
  }
}
