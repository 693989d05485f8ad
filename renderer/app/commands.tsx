import type { CommandId } from '@shared/commands';
import { Settings } from '@shared/settings';
import { commandFor } from '@shared/shortcuts';
import type { TaskView } from '@shared/task';
import { showAttempts } from '../attempts/Attempts';
import { activeTab, inFront, taskAt, useApp } from '../base/app-store';
import { bridge, isMac, request } from '../base/bridge';
import { type CheckoutView, changeShown, shownIn } from '../base/checkout-view';
import { type Commands, registerCommands, runCommand } from '../base/commands';
import { act, showFailure } from '../base/failures';
import { isKeyboardInPane, togglePane, zoomPage } from '../base/pane-view';
import { shownPreview } from '../base/previews';
import { toggleSidebar } from '../base/sidebar-view';
import { showCheckoutView, showView, toggleView, useView, viewInFront } from '../base/view';
import type { DiffReader } from '../changes/diff-reader';
import { shownChanges } from '../changes/shown-changes';
import { showCheck } from '../checks/CheckDialog';
import { sendFailures } from '../checks/sending';
import { SeveralDialog } from '../composer/SeveralDialog';
import { commentInFile, findInFile, goToFile, searchFiles } from '../files/commands';
import { openConversation } from '../history/actions';
import { HostsDialog } from '../hosts/HostsDialog';
import { OpenOnHost } from '../hosts/OpenOnHost';
import { toggleInbox } from '../inbox/Inbox';
import { reveal, revealNext } from '../inbox/reveal';
import { sendForgeFailures } from '../landing/forge-failures';
import { showLanding } from '../landing/LandDialog';
import { NewTaskDialog } from '../new-task/NewTaskDialog';
import { Palette } from '../palette/Palette';
import { chooseReply, openLastReply } from '../pane/replies';
import { commentOnPage, findInPage, goToChange, goToPage } from '../pane/shown-page';
import { choosePreview } from '../preview/choose-preview';
import { offerRetry } from '../retry/RetryDialog';
import { NewRunDialog } from '../runs/NewRunDialog';
import { showRun } from '../runs/runs-store';
import { SettingsDialog } from '../settings/SettingsDialog';
import { moveActiveTab } from '../tabs/moving';
import { NewSessionDialog } from '../tabs/NewSessionDialog';
import { chooseSplit, focusNextInSplit, openShellBeside } from '../tabs/split-actions';
import { closeTab, closeWorkspace, goToLastTab, goToTab, renameTab, switchTab } from '../tabs/tab-actions';
import { archiveTask } from '../tasks/archiving';
import { useBoard } from '../tasks/board-store';
import { chooseAgentFor } from '../tasks/handoff';
import { openTask } from '../tasks/opening';
import { checkTogether } from '../tasks/together/actions';
import { updateAll, updateTask } from '../tasks/updating';
import { sendSelection } from '../terminal/SelectionDialog';
import { findInTerminal } from '../terminal/TerminalFind';
import { focusTerminal } from '../terminal/terminal-views';
import { inform, isDialogOpen, showDialog } from '../ui/Dialog';
import { showWhy } from '../why/WhyDialog';
import { previewImport, saveWorkspace } from '../workspace/actions';
import { offerRemoval, WorktreesDialog } from '../workspace/WorktreesDialog';
import { WritesDialog } from '../writes/WritesDialog';
import { switchInput } from './MessageBox';
import { quit } from './quit';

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

/** The one that is selected in the Tasks view, or else the one that the front tab belongs to. */
function taskInFront(): TaskView | undefined {
  const state = useApp.getState();
  if (useView.getState().name !== 'tasks') return taskAt(state, activeTab(state)?.task);
  return state.tasks.find(({ id }) => id === useBoard.getState().selectedId);
}

function withTask(action: (task: TaskView) => void): (dir?: string) => void {
  return (dir) => {
    const task = dir ? taskAt(useApp.getState(), dir) : taskInFront();
    if (task) action(task);
    else showFailure(dir ? `There is no open task in ${dir}.` : 'Go to a task first, or select one in Tasks.');
  };
}

function withCheckout(action: (dir: string) => void): (dir?: string) => void {
  return (dir) => {
    const isOverTabs = useView.getState().name === 'tasks';
    const checkout = dir ?? (isOverTabs ? taskInFront()?.dir : activeTab(useApp.getState())?.checkout);
    if (checkout) action(checkout);
  };
}

function compareAttempts(group: string | undefined = taskInFront()?.group): void {
  if (group) showAttempts(group);
  else showFailure('Go to one of the tasks that were started together from one prompt.');
}

/** For a command that has a meaning of its own in the Changes view. */
function inChanges(action: (reader: DiffReader) => void, otherwise: () => void): () => void {
  return () => (shownChanges.reader && isReading('changes') ? action(shownChanges.reader) : otherwise());
}

function toggleCheckoutView(view: CheckoutView): void {
  showCheckoutView(viewInFront() === view ? 'terminal' : view);
}

/** For a command that has a meaning of its own while the keyboard is not beside the Files view. */
function inFiles(action: () => void, otherwise: () => void): () => void {
  return () => (isReading('files') ? action() : otherwise());
}

function isReading(view: CheckoutView): boolean {
  return viewInFront() === view && !document.activeElement?.closest('.pane, .terminal-region');
}

function changeTextSize(step: -1 | 0 | 1): void {
  const fontSize = step ? useApp.getState().settings.fontSize + step : Settings.parse({}).fontSize;
  if (isKeyboardInPane()) zoomPage(step);
  else if (Settings.shape.fontSize.safeParse(fontSize).success) act('settings.change', { fontSize });
}

/** An empty pane is not on show, and the change would come as a surprise with the first page. */
function resizePane(size: 'folded' | 'full'): void {
  const { activeId = '' } = useApp.getState();
  const isOverTerminal = (viewInFront() ?? 'terminal') !== 'terminal';
  if (isOverTerminal)
    changeShown(activeId, { beside: size === 'folded' && !shownIn().beside ? 'terminal' : undefined });
  else if (document.querySelector('.pane, .spine')) togglePane(size);
  else showFailure('This session has no pages yet. Its pane opens with the first.');
}

function installCommand(): void {
  request('app.installCommand', undefined).then(({ path, isOnPath }) => {
    const next = isOnPath
      ? 'Try "recto --help" in a new terminal.'
      : 'Its folder is not on your PATH yet. Add it in your shell’s start-up file.';
    inform('The recto command', `It is at ${path}`, next);
  }, showFailure);
}

const ACTIONS: Commands = {
  'new-session': inWorkspace((dir) => act('sessions.create', { dir })),
  'new-session-in': inWorkspace(() => showDialog(<NewSessionDialog />)),
  'close-tab': withActiveTab(closeTab),
  'reopen-tab': () => act('sessions.reopen', inFront()),
  'rename-tab': withActiveTab(renameTab),
  'next-tab': () => switchTab(1),
  'previous-tab': () => switchTab(-1),
  'last-tab': goToLastTab,
  'tab-1': () => goToTab(1),
  'tab-2': () => goToTab(2),
  'tab-3': () => goToTab(3),
  'tab-4': () => goToTab(4),
  'tab-5': () => goToTab(5),
  'tab-6': () => goToTab(6),
  'tab-7': () => goToTab(7),
  'tab-8': () => goToTab(8),
  'tab-9': () => goToTab(9),
  'move-tab-left': () => moveActiveTab(-1),
  'move-tab-right': () => moveActiveTab(1),
  'fold-sidebar': toggleSidebar,
  split: withActiveTab(chooseSplit),
  'shell-beside': withActiveTab(openShellBeside),
  'next-in-split': withActiveTab(focusNextInSplit),
  'turn-split': withActiveTab(({ id }) => act('sessions.rotateSplit', { id })),
  unsplit: withActiveTab(({ id }) => act('sessions.unsplit', { id })),
  'message-several': () => showDialog(<SeveralDialog />),
  sleep: withActiveTab(({ id }) => act('sessions.sleep', { id })),
  inbox: toggleInbox,
  'next-in-inbox': revealNext,
  'open-folder': () => act('workspaces.pick', undefined),
  'open-on-host': () => showDialog(<OpenOnHost />),
  hosts: () => showDialog(<HostsDialog />),
  'close-workspace': closeWorkspace,
  'workspace-up': inWorkspace((dir) => act('workspaces.up', { dir })),
  'save-workspace': inWorkspace(saveWorkspace),
  'import-workspace': inWorkspace(previewImport),
  worktrees: inWorkspace((dir) => showDialog(<WorktreesDialog dir={dir} />)),
  'new-task': () => showDialog(<NewTaskDialog dir={useApp.getState().activeWorkspace} />),
  tasks: () => toggleView('tasks'),
  review: () => toggleCheckoutView('changes'),
  'go-to-file': withActiveTab(goToFile),
  'search-files': withActiveTab(searchFiles),
  timeline: () => toggleCheckoutView('timeline'),
  why: showWhy,
  'try-again': offerRetry,
  land: withCheckout(showLanding),
  check: withCheckout(showCheck),
  'check-together': checkTogether,
  'send-failures': sendFailures,
  'send-forge-failures': sendForgeFailures,
  'send-selection': withActiveTab(sendSelection),
  update: withTask((task) => void updateTask(task)),
  'update-all': (repository) => void updateAll(repository),
  'compare-attempts': compareAttempts,
  'archive-task': withTask(archiveTask),
  'undo-history': () => showDialog(<WritesDialog dir={useApp.getState().activeWorkspace} />),
  'second-opinion': withActiveTab((tab) => chooseAgentFor(tab, true)),
  'continue-with': withActiveTab((tab) => chooseAgentFor(tab, false)),
  'open-port': withActiveTab(choosePreview),
  'switch-input': switchInput,
  'go-to-page': () => ((!document.querySelector('main .ask') && shownPreview.commands?.focus) || goToPage)(),
  comment: inChanges(
    (reader) => reader.commentHere(),
    inFiles(commentInFile, () => (shownPreview.commands?.comment ?? commentOnPage)()),
  ),
  'last-reply': withActiveTab(openLastReply),
  'earlier-reply': withActiveTab(chooseReply),
  'next-change': inChanges(
    (reader) => reader.stepChange(1),
    () => goToChange(1),
  ),
  'previous-change': inChanges(
    (reader) => reader.stepChange(-1),
    () => goToChange(-1),
  ),
  'fold-pane': () => resizePane('folded'),
  'fill-window': () => resizePane('full'),
  find: inChanges(
    (reader) => reader.find(),
    inFiles(findInFile, () => (isKeyboardInPane() ? findInPage() : findInTerminal())),
  ),
  'larger-text': () => changeTextSize(1),
  'smaller-text': () => changeTextSize(-1),
  'reset-text': () => changeTextSize(0),
  history: () => toggleView('history'),
  usage: () => toggleView('usage'),
  runs: () => toggleView('runs'),
  'new-run': () => showDialog(<NewRunDialog />),
  palette: () => showDialog(<Palette />),
  settings: () => showDialog(<SettingsDialog />),
  'menu-bar': () => act('settings.change', { menuBar: !useApp.getState().settings.menuBar }),
  'install-command': installCommand,
  welcome: () => showView('welcome'),
  quit,
  'focus-terminal': focusTerminal,
  'open-task': withTask((task) => void openTask(task)),
  reveal,
  'show-run': showRun,
  'resume-conversation': (summary) => openConversation(summary, false),
  'remove-worktree': offerRemoval,
};

/** For a key or the menu bar, which would otherwise act on what is behind a dialog. */
function runUnlessCovered(id: CommandId): void {
  if (id === 'quit' || !isDialogOpen()) runCommand(id);
}

export function listenForCommands(): void {
  registerCommands(ACTIONS);
  // In the capture phase, so that a terminal never sees these keys.
  window.addEventListener(
    'keydown',
    (event) => {
      const id = commandFor(event, isMac, useApp.getState().settings.keys);
      if (!id) return;
      event.preventDefault();
      // A dialog may have a use of its own for the key.
      if (!isDialogOpen()) event.stopPropagation();
      runUnlessCovered(id);
    },
    true,
  );
  bridge.on('command', ({ id }) => runUnlessCovered(id));
}
