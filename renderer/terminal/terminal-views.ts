import { activeTab, useApp } from '../base/app-store';
import { TerminalView } from './terminal-view';
import { darkScheme } from './theme';

const views = new Map<string, TerminalView>();

export function viewOf(terminalId: string): TerminalView {
  const view = views.get(terminalId) ?? new TerminalView(terminalId, useApp.getState().settings);
  views.set(terminalId, view);
  return view;
}

export function focusTerminal(): void {
  views.get(activeTab(useApp.getState())?.terminalId ?? '')?.terminal.focus();
}

function restyleAll(): void {
  for (const view of views.values()) view.restyle(useApp.getState().settings);
}

document.fonts.addEventListener('loadingdone', ({ fontfaces }) => {
  if (fontfaces.some(({ family }) => !family.includes('Inter'))) for (const view of views.values()) view.remeasure();
});
darkScheme.addEventListener('change', restyleAll);
useApp.subscribe(({ tabs, settings }, before) => {
  if (settings.fontSize !== before.settings?.fontSize) restyleAll();
  for (const [id, view] of views) {
    if (tabs.some(({ terminalId }) => terminalId === id)) continue;
    views.delete(id);
    view.dispose();
  }
});
