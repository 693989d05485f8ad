import { describeKey, type KeyPress } from './key-press';

/**
 * The app's commands and their keys. "App" is Cmd on macOS and Ctrl+Shift elsewhere. What a terminal would send for
 * one of these keys must also have a key that the app leaves alone, on every layout.
 */
export const COMMANDS = {
  'new-session': { title: 'New session', keys: 'App+T' },
  'new-session-in': { title: 'New session in a folder…', keys: 'App+N' },
  'new-task': { title: 'New task…' },
  'close-tab': { title: 'Close tab', keys: 'App+W' },
  'reopen-tab': { title: 'Reopen closed tab', keys: 'App+R' },
  'rename-tab': { title: 'Rename tab…' },
  'next-tab': { title: 'Next tab', keys: 'Ctrl+Tab' },
  'previous-tab': { title: 'Previous tab', keys: 'Ctrl+Shift+Tab' },
  'move-tab-left': { title: 'Move tab left', keys: 'App+PageUp' },
  'move-tab-right': { title: 'Move tab right', keys: 'App+PageDown' },
  'next-in-inbox': { title: 'Go to the next inbox item', keys: 'App+J' },
  'open-folder': { title: 'Open folder…', keys: 'App+O' },
  'close-workspace': { title: 'Close workspace' },
  'workspace-up': { title: 'Start the workspace’s sessions' },
  'save-workspace': { title: 'Save these sessions as the workspace' },
  'import-workspace': { title: 'Import a tmux-ide workspace…' },
  worktrees: { title: 'Worktrees…' },
  review: { title: 'Review changes', keys: 'App+D' },
  commit: { title: 'Commit…' },
  land: { title: 'Merge or open a pull request…' },
  'second-opinion': { title: 'Ask another agent to review…' },
  'continue-with': { title: 'Continue with another agent…' },
  'open-port': { title: 'Open a port in the browser…' },
  'switch-input': { title: 'Switch between terminal and message box', keys: 'App+L' },
  'go-to-page': { title: 'Go to the page', keys: 'App+G' },
  comment: { title: 'Comment on the page', keys: 'App+K' },
  'last-reply': { title: 'Open the last reply as a page', keys: 'App+I' },
  'earlier-reply': { title: 'Open an earlier reply as a page…' },
  'next-change': { title: 'Next change on the page' },
  'previous-change': { title: 'Previous change on the page' },
  'fold-pane': { title: 'Fold or unfold the pane', keys: 'App+B' },
  'fill-window': { title: 'Fill the window with the pane', keys: 'App+Y' },
  find: { title: 'Find', keys: 'App+F' },
  'larger-text': { title: 'Larger text', keys: 'Mod+=' },
  'smaller-text': { title: 'Smaller text', keys: 'Mod+-' },
  'reset-text': { title: 'Reset text size', keys: 'Mod+0' },
  history: { title: 'History', keys: 'App+S' },
  usage: { title: 'Usage' },
  runs: { title: 'Runs', keys: 'App+E' },
  'new-run': { title: 'New run…' },
  palette: { title: 'All commands', keys: 'App+P' },
  settings: { title: 'Settings…', keys: 'Mod+,' },
  'menu-bar': { title: 'Show or hide the menu bar' },
  'install-command': { title: 'Put recto on the PATH' },
  welcome: { title: 'Welcome page' },
  quit: { title: 'Quit', keys: 'App+Q' },
} satisfies Record<string, { title: string; keys?: string }>;

export type CommandId = keyof typeof COMMANDS;

/** As the user would read it, such as "Ctrl+Shift+T". */
export function shortcutOf(id: CommandId, isMac: boolean): string | undefined {
  const { keys } = COMMANDS[id] as { keys?: string };
  return keys?.replace('App', isMac ? 'Cmd' : 'Ctrl+Shift').replace('Mod', isMac ? 'Cmd' : 'Ctrl');
}

export function commandFor(press: KeyPress, isMac: boolean): CommandId | undefined {
  if (!press.ctrlKey && !press.metaKey) return undefined;
  const keys = describeKey(press);
  return (Object.keys(COMMANDS) as CommandId[]).find((id) => shortcutOf(id, isMac) === keys);
}
