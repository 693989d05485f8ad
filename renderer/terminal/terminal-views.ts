import type { Settings } from '@shared/settings';
import { activeTab, useApp } from '../base/app-store';
import { showFailure } from '../base/failures';
import { problemWithFonts } from '../base/font-family';
import { onTerminalFontLoaded } from './fonts';
import { chooseRenderer } from './gpu-renderer';
import { TerminalView } from './terminal-view';
import { darkScheme } from './theme';

const views = new Map<string, TerminalView>();

export function viewOf(terminalId: string): TerminalView {
  const view = views.get(terminalId) ?? new TerminalView(terminalId, useApp.getState().settings);
  views.set(terminalId, view);
  return view;
}

/** Or whichever of its checkout's views the tab in front shows. */
export function focusTerminal(): void {
  const other = document.querySelector<HTMLElement>('.checkout-view');
  if (other && !other.contains(document.activeElement)) other.focus();
  if (!other) focusTerminalItself();
}

export function focusTerminalItself(): void {
  views.get(activeTab(useApp.getState())?.terminalId ?? '')?.terminal.focus();
}

function restyleAll(): void {
  for (const view of views.values()) view.restyle(useApp.getState().settings);
}

onTerminalFontLoaded(restyleAll);
darkScheme.addEventListener('change', restyleAll);
useApp.subscribe(({ tabs, settings, terminalTheme }, before) => {
  const hasChanged = (name: keyof Settings): boolean => settings[name] !== before.settings?.[name];
  if (
    hasChanged('fontSize') ||
    hasChanged('fontFamily') ||
    hasChanged('optionIsMeta') ||
    terminalTheme !== before.terminalTheme
  )
    restyleAll();
  const problem = hasChanged('fontFamily') && problemWithFonts(settings.fontFamily);
  if (problem) showFailure(`"fontFamily" in settings.json: ${problem}`);
  if (hasChanged('gpu')) for (const { terminal } of views.values()) void chooseRenderer(terminal);
  for (const [id, view] of views) {
    if (tabs.some(({ terminalId }) => terminalId === id)) continue;
    views.delete(id);
    view.dispose();
  }
});
