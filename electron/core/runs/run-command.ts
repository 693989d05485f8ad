import type { Agent } from '../../agents/agent';
import { commandFor, commandNamesOf, isInstalled } from '../../agents/locate';
import { childEnvironment, type Environment } from '../../system/processes/environment';
import { readShellIn } from '../../system/shell/user-shell';
import type { Command } from '../../system/shell/wrapped-command';

const SETS_PERMISSIONS =
  /--(allow-)?dangerously|--allow-all|--yolo|--full-auto|--auto\b|--permission-mode|--sandbox|--ask-for-approval/;

/** The agent as the user's shell has it, unless their alias or function would overrule the run's permissions. */
export async function runCommand(agent: Agent, args: string[], env: Environment, dir: string): Promise<Command> {
  const [name = ''] = commandNamesOf(agent);
  const { wrappers } = await readShellIn(dir, childEnvironment(env), [name]);
  const [flag] = SETS_PERMISSIONS.exec(wrappers.get(name)?.definition ?? '') ?? [];
  if (flag) wrappers.delete(name);
  if (flag && !(await isInstalled(agent, { env, wrappers }, dir))) {
    throw new Error(
      `Your shell's "${name}" passes ${flag}, which would overrule the run's permissions. Put the program itself on your PATH.`,
    );
  }
  return commandFor(agent, [name, ...args], { env, wrappers }, dir);
}
