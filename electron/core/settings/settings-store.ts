import { EventEmitter } from 'node:events';
import { Settings } from '@shared/settings';
import { checkCustomAgents } from '../../agents/registry';
import { describeInvalid, StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import { splitWords } from '../../system/processes/shell-words';
import { splitTypedWords } from '../../system/processes/typed-words';

const RECENT_FOLDERS = 8;

/** The only writer of `settings.json`. */
export class SettingsStore extends EventEmitter<{ change: [changed: string[]] }> {
  private constructor(private readonly file: StoredFile<Settings>) {
    super();
  }

  static async open(home: Home, warn: (message: string) => void): Promise<SettingsStore> {
    return new SettingsStore(await StoredFile.open(home.path('settings.json'), { version: 1, schema: Settings }, warn));
  }

  get current(): Readonly<Settings> {
    return this.file.value;
  }

  /** The arguments that every new session of this agent gets. */
  argumentsOf(agent: string): string[] {
    const { agentArguments } = this.current;
    return Object.hasOwn(agentArguments, agent) ? splitTypedWords(agentArguments[agent] ?? '') : [];
  }

  async change(change: Record<string, unknown>): Promise<void> {
    const changed = Settings.safeParse({ ...this.current, ...change });
    if (!changed.success) throw new Error(describeInvalid(changed.error));
    if ('agentArguments' in change) for (const line of Object.values(changed.data.agentArguments)) splitWords(line);
    if ('customAgents' in change) checkCustomAgents(changed.data.customAgents);
    this.file.value = changed.data;
    this.emit('change', Object.keys(change));
    await this.save();
  }

  /** `recentFolders` with this one first. */
  recentFoldersWith(dir: string): string[] {
    return [dir, ...this.current.recentFolders.filter((each) => each !== dir)].slice(0, RECENT_FOLDERS);
  }

  save(): Promise<void> {
    return this.file.save();
  }
}
