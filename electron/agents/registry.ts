import { UsageError } from '@shared/errors';
import type { AgentChoice } from '@shared/session';
import type { CustomAgent } from '@shared/settings';
import type { ShellAtPrompt } from '../system/shell/user-shell';
import type { Agent } from './agent';
import { antigravity } from './antigravity/antigravity';
import { claude } from './claude/claude';
import { codex } from './codex/codex';
import { command, shell } from './command/command';
import { copilot } from './copilot/copilot';
import { checkCustomAgent, customAgent, presetAgent } from './custom/custom-agent';
import { PRESETS } from './custom/presets';
import { commandNamesOf, isInstalled } from './locate';
import { opencode } from './opencode/opencode';
import { pi } from './pi/pi';

export const CODING_AGENTS = [claude, codex, opencode, pi, copilot, antigravity];
const PRESET_AGENTS = PRESETS.map(presetAgent);
/** An agent of the user's own takes the place of any other with its id, but not of these. */
const RESERVED_IDS = [claude, codex, opencode, antigravity, shell, command].map(({ id }) => id);

export function headlessAgent(id: string): Agent & Required<Pick<Agent, 'headless'>> {
  const agent = CODING_AGENTS.find((each) => each.id === id);
  if (!agent?.headless)
    throw new UsageError(`"${id}" cannot do a run. Use one of: ${CODING_AGENTS.map((each) => each.id).join(', ')}.`);
  return { ...agent, headless: agent.headless };
}

export function checkCustomAgents(agents: CustomAgent[]): void {
  const ids = new Set(RESERVED_IDS);
  for (const agent of agents) {
    if (ids.has(agent.id)) throw new Error(`There is already an agent called ${agent.name}.`);
    ids.add(agent.id);
    checkCustomAgent(agent);
  }
}

/** The agents on offer: the built-in ones and those that the user added. */
export class AgentRegistry {
  constructor(private readonly custom: () => CustomAgent[]) {}

  private get all(): Agent[] {
    const added = this.custom().filter(({ id }) => !RESERVED_IDS.includes(id));
    const known = [...CODING_AGENTS, ...PRESET_AGENTS].filter((agent) => !added.some(({ id }) => id === agent.id));
    return [...known, ...added.map(customAgent), shell, command];
  }

  /** By id, or by the name that the user sees. */
  get(name: string): Agent {
    const { all } = this;
    const agent =
      all.find(({ id }) => id === name) ??
      all.find((each) => [each.id, each.name.toLowerCase()].includes(name.toLowerCase()));
    if (!agent) throw new UsageError(`Unknown agent "${name}". Use one of: ${all.map(({ id }) => id).join(', ')}.`);
    return agent;
  }

  /** A stored session may name an agent that has since been removed from the settings. */
  forStoredSession(id: string): Agent {
    const removed = (): never => {
      throw new Error(`The agent "${id}" is no longer in the settings.`);
    };
    return this.all.find((agent) => agent.id === id) ?? { ...command, id, name: id, launch: removed };
  }

  get commandNames(): string[] {
    return commandNamesOf(...this.all);
  }

  async choices(shell: ShellAtPrompt, cwd: string): Promise<AgentChoice[]> {
    const offered = this.all.filter((agent) => agent !== command);
    const choices = offered.map(async (agent) => ({
      id: agent.id,
      name: agent.name,
      installed: await isInstalled(agent, shell, cwd),
      hasHistory: Boolean(agent.history),
      canRun: Boolean(agent.headless),
      takesPrompt: Boolean(agent.promptArguments),
      hasAccounts: Boolean(agent.account),
      isUntested: agent.isUntested,
      installHint: agent.program?.installHint,
    }));
    return (await Promise.all(choices)).filter(({ installed, installHint }) => installed || installHint);
  }
}
