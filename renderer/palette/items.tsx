import type { AppState } from '@shared/app-state';
import { COMMANDS, type CommandId } from '@shared/commands';
import type { RequestOutput } from '@shared/contract';
import type { ConversationSummary } from '@shared/history';
import { conversationKey, pageKey } from '@shared/page';
import { STAGE_NAMES } from '@shared/task-steps';
import { ChevronRight, FileText, Folder, History } from 'lucide-react';
import { keysOf, runCommand } from '../base/commands';
import { showFailure } from '../base/failures';
import { selectPage } from '../base/page-selection';
import { unfoldPane } from '../base/pane-view';
import { activateTab, openWorkspace, showView, tabsByUse, visitTerminal } from '../base/view';
import { formatAge, joinFacts, lastSegment, shortenPath } from '../ui/format';
import type { PickerItem } from '../ui/Picker';
import { markOf, StageMark, StateMark } from '../ui/StateMark';

export interface PaletteItem extends PickerItem {
  go(): void;
}

const ICON = { size: 12, className: 'dim', 'aria-hidden': true };

/** The one last used comes first, so that Enter alone goes back to it. */
export function sessionItems(state: AppState): PaletteItem[] {
  return tabsByUse(state).map((tab) => {
    const task = state.tasks.find(({ leadId }) => leadId === tab.id);
    const hint = joinFacts(
      task && STAGE_NAMES[task.stage],
      tab.agent,
      tab.host,
      lastSegment(tab.workspace),
      tab.branch,
    );
    const go = (): void => {
      activateTab(tab.id);
      runCommand('focus-terminal');
    };
    return {
      id: `session ${tab.id}`,
      label: (task ?? tab).title,
      hint,
      alsoBy: hint,
      before: task ? <StageMark stage={task.stage} /> : <StateMark state={markOf(tab)} />,
      go,
    };
  });
}

/** A task that has a lead is among the sessions. */
export function taskItems({ tasks }: AppState): PaletteItem[] {
  return tasks
    .filter(({ leadId }) => !leadId)
    .map(({ id, dir, title, stage, agent, host, workspace, branch }) => {
      const hint = joinFacts(STAGE_NAMES[stage], agent, host, lastSegment(workspace), branch);
      const go = (): void => runCommand('open-task', dir);
      return { id: `task ${id}`, label: title, hint, alsoBy: hint, before: <StageMark stage={stage} />, go };
    });
}

export function workspaceItems({ workspaces, settings, homeFolder }: AppState): PaletteItem[] {
  const recent = settings.recentFolders.filter((dir) => !workspaces.some((open) => open.dir === dir));
  return [...workspaces, ...recent.map((dir) => ({ dir, name: lastSegment(dir) }))].map(({ dir, name }) => ({
    id: `workspace ${dir}`,
    label: name,
    hint: shortenPath(dir, homeFolder),
    before: <Folder {...ICON} />,
    go() {
      openWorkspace(dir).catch(showFailure);
      showView('tabs');
    },
  }));
}

export function commandItems(): PaletteItem[] {
  return (Object.keys(COMMANDS) as CommandId[])
    .filter((id) => id !== 'palette' && !/^tab-\d/.test(id))
    .map((id) => ({
      id,
      label: COMMANDS[id].title,
      hint: keysOf(id),
      before: <ChevronRight {...ICON} />,
      go: () => runCommand(id),
    }));
}

export function pageItems({ tabs }: AppState, pages: RequestOutput<'pages.titles'>): PaletteItem[] {
  return pages.map(({ sessionId, page, title }) => ({
    id: `page ${sessionId} ${pageKey(page)}`,
    label: title,
    hint: `page in ${tabs.find(({ id }) => id === sessionId)?.title}`,
    before: <FileText {...ICON} />,
    isLate: true,
    go() {
      selectPage(sessionId, page);
      unfoldPane();
      visitTerminal(sessionId);
    },
  }));
}

/** The conversations that have no tab. */
export function conversationItems({ tabs }: AppState, conversations: ConversationSummary[]): PaletteItem[] {
  return conversations
    .filter(({ agent, id }) => !tabs.some((tab) => tab.agent === agent && tab.conversationId === id))
    .map((summary) => ({
      id: `conversation ${conversationKey(summary)}`,
      label: summary.title,
      hint: joinFacts(summary.agent, summary.host, lastSegment(summary.dir), formatAge(summary.updatedAt, Date.now())),
      before: <History {...ICON} />,
      isLate: true,
      go: () => runCommand('resume-conversation', summary),
    }));
}
