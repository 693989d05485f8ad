import { EventEmitter } from 'node:events';
import { homedir } from 'node:os';
import type { AgentChoice } from '@shared/session';
import type { ShellAtPrompt } from '../system/shell/user-shell';
import { versionOf } from './locate';
import type { AgentRegistry } from './registry';

/** Which agents are installed, as last looked for, and their versions. */
export class AgentChoices extends EventEmitter<{ change: [] }> {
  /** Absent until they have been looked for. */
  all: AgentChoice[] | undefined;
  private shell: Promise<ShellAtPrompt> | undefined;
  private readonly versions = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly agents: AgentRegistry,
    private readonly shellIn: (dir: string, names: string[]) => Promise<ShellAtPrompt>,
  ) {
    super();
  }

  async find(): Promise<AgentChoice[]> {
    this.shell = this.shellIn(homedir(), this.agents.commandNames);
    const found = await this.agents.choices(await this.shell, homedir());
    const known = this.all;
    this.all = found.map((choice) => ({ ...choice, version: known?.find(({ id }) => id === choice.id)?.version }));
    this.emit('change');
    return this.all;
  }

  async findAfresh(): Promise<void> {
    this.versions.clear();
    await this.find();
    await this.findVersions();
  }

  /** `--version` takes a second of CPU for some agents, so it is run only when a version is to be shown. */
  async findVersions(): Promise<void> {
    const all = this.all ?? (await this.find());
    const shell = await this.shell;
    for (const { id } of all) {
      if (shell && !this.versions.has(id)) this.versions.set(id, versionOf(this.agents.get(id), shell, homedir()));
      const version = await this.versions.get(id);
      this.all = this.all?.map((choice) => (choice.id === id ? { ...choice, version } : choice));
      this.emit('change');
    }
  }

  /** The preferred agent if it is installed, or else the first that is. */
  async pick(preferred: string | undefined): Promise<string> {
    const installed = (this.all ?? (await this.find())).filter((choice) => choice.installed);
    return (installed.find(({ id }) => id === preferred) ?? installed[0])?.id ?? 'shell';
  }
}
