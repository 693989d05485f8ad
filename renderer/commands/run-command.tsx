import { type CommandId, commandFor } from '@shared/commands';
import { Settings } from '@shared/settings';
import { activeTab, useApp } from '../app/app-store';
import { bridge, isMac, request } from '../app/bridge';
import { act, showFailure } from '../app/failures';
import { quit } from '../app/quit';
import { showView, toggleView } from '../app/view';
import { revealNext } from '../inbox/reveal';
import { commentOnPage } from '../pane/PageTools';
import { findInPage, isKeyboardInPane, togglePane, unfoldPane, useShownPage, zoomPage } from '../pane/pane-view';
import { NewRunDialog } from '../runs/NewRunDialog';
import { SettingsDialog } from '../settings/SettingsDialog';
import { NewSessionDialog } from '../tabs/NewSessionDialog';
import { closeTab, closeWorkspace, moveActiveTab, renameTab, switchTab } from '../tabs/tab-actions';
import { findInTerminal } from '../terminal/TerminalFind';
import { activeView } from '../terminal/terminal-views';
import { inform, showDialog } from '../ui/Dialog';
import { choosePort, previewImport, reviewChanges, saveWorkspace } from '../workspace/actions';
import { WorktreesDialog } from '../workspace/WorktreesDialog';
import { Palette } from './Palette';

function withActiveTab(action: typeof closeTab): () => void {
  return () => {
    const tab = activeTab(useApp.getState());
    if (tab) action(tab);
  };
}

function inWorkspace(action: (dir: string) => void): () => void {
  return () => {
    const dir = useApp.getState().activeWorkspace;
    if (dir) action(dir);
    else act('workspaces.pick', undefined);
  };
}

function changeTextSize(step: -1 | 0 | 1): void {
  const fontSize = step ? useApp.getState().settings.fontSize + step : Settings.parse({}).fontSize;
  if (isKeyboardInPane()) zoomPage(step);
  else if (Settings.shape.fontSize.safeParse(fontSize).success) act('settings.change', { fontSize });
}

function switchInput(): void {
  const message = document.querySelector<HTMLElement>('.composer textarea');
  if (document.activeElement?.closest('.terminal-view')) message?.focus();
  else activeView()?.terminal.focus();
}

function installCommand(): void {
  request('app.installCommand', undefined).then(({ path, isOnPath }) => {
    const next = isOnPath
      ? 'Try "recto --help" in a new terminal.'
      : 'Its folder is not on your PATH yet. Add it in your shell’s start-up file.';
    inform('The recto command', `It is at ${path}`, next);
  }, showFailure);
}

const ACTIONS: Record<CommandId, () => void> = {
  'new-session': inWorkspace(() => act('sessions.create', {})),
  'new-session-in': inWorkspace(() => showDialog(<NewSessionDialog />)),
  'close-tab': withActiveTab(closeTab),
  'reopen-tab': () => act('sessions.reopen', undefined),
  'rename-tab': withActiveTab(renameTab),
  'next-tab': () => switchTab(1),
  'previous-tab': () => switchTab(-1),
  'move-tab-left': () => moveActiveTab(-1),
  'move-tab-right': () => moveActiveTab(1),
  'next-in-inbox': revealNext,
  'open-folder': () => act('workspaces.pick', undefined),
  'close-workspace': closeWorkspace,
  'workspace-up': inWorkspace((dir) => act('workspaces.up', { dir })),
  'save-workspace': inWorkspace(saveWorkspace),
  'import-workspace': inWorkspace(previewImport),
  worktrees: inWorkspace((dir) => showDialog(<WorktreesDialog dir={dir} />)),
  review: withActiveTab(reviewChanges),
  'open-port': withActiveTab(choosePort),
  'switch-input': switchInput,
  'go-to-page': () => {
    unfoldPane();
    useShownPage.getState().controller?.link.frame?.focus();
  },
  comment: commentOnPage,
  'fold-pane': () => togglePane('folded'),
  'fill-window': () => togglePane('full'),
  find: () => (isKeyboardInPane() ? findInPage() : findInTerminal()),
  'larger-text': () => changeTextSize(1),
  'smaller-text': () => changeTextSize(-1),
  'reset-text': () => changeTextSize(0),
  history: () => toggleView('history'),
  usage: () => toggleView('usage'),
  runs: () => toggleView('runs'),
  'new-run': () => showDialog(<NewRunDialog />),
  palette: () => showDialog(<Palette run={runCommand} />),
  settings: () => showDialog(<SettingsDialog />),
  'menu-bar': () => act('settings.change', { menuBar: !useApp.getState().settings.menuBar }),
  'install-command': installCommand,
  welcome: () => showView('welcome'),
  quit,
};

export function runCommand(id: CommandId): void {
  ACTIONS[id]();
}

export function listenForCommands(): void {
  // In the capture phase, so that a terminal never sees these keys.
  window.addEventListener(
    'keydown',
    (event) => {
      const id = commandFor(event, isMac);
      if (!id) return;
      event.preventDefault();
      event.stopPropagation();
      runCommand(id);
    },
    true,
  );
  bridge.on('command', ({ id }) => runCommand(id));
}
