import { EventEmitter } from 'node:events';
import { messageOf } from '@shared/errors';
import { Settings } from '@shared/settings';
import { keymapOf } from '@shared/shortcuts';
import { TERMINAL_COLORS, type TerminalTheme } from '@shared/terminal-colors';
import { usableSettings, type WrittenSettings } from '@shared/usable-settings';
import { checkAccounts } from '../../agents/accounts';
import { AgentRegistry, checkCustomAgents } from '../../agents/registry';
import { describeInvalid, StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import { splitWords } from '../../system/processes/shell-words';
import { splitTypedWords } from '../../system/processes/typed-words';
import { SETTINGS_FORMAT } from './settings-file';
import { loadTerminalTheme } from './terminal-theme';

const RECENT_FOLDERS = 8;

function problemsWith({ keys }: Settings): string[] {
  return keymapOf(keys, process.platform === 'darwin').problems;
}

/** The only writer of `settings.json`. */
export class SettingsStore extends EventEmitter<{ change: [changed: string[]] }> {
  private constructor(
    private readonly file: StoredFile<WrittenSettings>,
    public current: Readonly<Settings>,
    public terminalTheme: TerminalTheme,
  ) {
    super();
  }

  static async open(home: Home, warn: (message: string) => void): Promise<SettingsStore> {
    const file = await StoredFile.open(home.path('settings.json'), SETTINGS_FORMAT, warn);
    const { settings, problems } = usableSettings(file.value);
    for (const problem of problems) warn(problem);
    for (const problem of problemsWith(settings))
      warn(`"keys" in settings.json: ${problem} The usual keys apply there.`);
    const theme = await loadTerminalTheme(settings.terminalTheme).catch((error: unknown) => {
      warn(`"terminalTheme" in settings.json: ${messageOf(error)}`);
      return TERMINAL_COLORS;
    });
    return new SettingsStore(file, settings, theme);
  }

  /** The arguments that every new session of this agent gets. */
  argumentsOf(agent: string): string[] {
    const { agentArguments } = this.current;
    return Object.hasOwn(agentArguments, agent) ? splitTypedWords(agentArguments[agent] ?? '') : [];
  }

  async change(change: Record<string, unknown>): Promise<void> {
    const theme = typeof change.terminalTheme === 'string' ? await loadTerminalTheme(change.terminalTheme) : undefined;
    const changed = Settings.safeParse({ ...this.current, ...change });
    if (!changed.success) throw new Error(describeInvalid(changed.error));
    if ('agentArguments' in change) for (const line of Object.values(changed.data.agentArguments)) splitWords(line);
    if ('customAgents' in change) checkCustomAgents(changed.data.customAgents);
    const agents = new AgentRegistry(() => changed.data.customAgents);
    if ('accounts' in change) checkAccounts(changed.data.accounts, (id) => agents.forStoredSession(id));
    const known = 'keys' in change ? problemsWith(this.current) : undefined;
    const problem = known && problemsWith(changed.data).find((each) => !known.includes(each));
    if (problem) throw new Error(problem);
    this.terminalTheme = theme ?? this.terminalTheme;
    this.current = changed.data;
    // Other keys stay as they were written, wrong ones too, for the user to fix.
    for (const key of Object.keys(change)) this.file.value[key] = this.current[key];
    this.emit('change', Object.keys(change));
    await this.save();
  }

  /** The next session of this agent in the workspace gets the same account. */
  async rememberAccount(workspace: string, agent: string, account: string): Promise<void> {
    const others = this.current.workspaceAccounts.filter(
      (each) => each.workspace !== workspace || each.agent !== agent,
    );
    await this.change({ workspaceAccounts: [...others, { workspace, agent, account }] });
  }

  /** `recentFolders` with this one first. */
  recentFoldersWith(dir: string): string[] {
    return [dir, ...this.current.recentFolders.filter((each) => each !== dir)].slice(0, RECENT_FOLDERS);
  }

  save(): Promise<void> {
    return this.file.saveOrWarn();
  }
}
