import { type Environment, startEnvironment } from '../system/processes/environment';
import { readLoginEnvironment, readShellIn, type ShellAtPrompt } from '../system/shell/user-shell';

/** The environment of the user's login shell, which every session starts from. */
export class Login {
  private latest: Promise<Environment>;

  constructor(private readonly warn: (message: string) => void) {
    this.latest = this.ask();
  }

  readonly environment = (): Promise<Environment> => this.latest;

  /** Asked afresh each time, as a new terminal reads the start-up files afresh. */
  readonly shellIn = async (dir: string, names: string[] = []): Promise<ShellAtPrompt> => {
    const shell = await readShellIn(dir, await this.latest, names);
    if (shell.problem) this.warn(shell.problem);
    return shell;
  };

  /** The old one is used until the shell has answered. */
  async refresh(): Promise<void> {
    this.latest = Promise.resolve(await this.ask());
  }

  private async ask(): Promise<Environment> {
    const { env, problem } = await readLoginEnvironment(startEnvironment);
    if (problem) this.warn(problem);
    return env;
  }
}
