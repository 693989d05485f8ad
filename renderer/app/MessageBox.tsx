import type { Tab } from '@shared/app-state';
import { type ReactElement, useEffect } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { useApp } from '../base/app-store';
import { Composer } from '../composer/Composer';
import { loadComposer, useComposer } from '../composer/composer-store';
import { focusTerminalItself } from '../terminal/terminal-views';

/** By a session's id, whether its box has been called up. */
const useCalledUp = create<Record<string, boolean | undefined>>()(() => ({}));

/** A shell or a plain command has a box only once the user has called it up, or while it holds a draft. */
export function MessageBox({ tab }: { tab: Tab }): ReactElement | null {
  const { id, agent } = tab;
  const { text, images } = useComposer(id).draft;
  const hasDraft = text !== '' || images.length > 0;
  const isCalledUp = useCalledUp((all) => all[id]);
  useEffect(() => void loadComposer(id).catch(() => {}), [id]);
  // So that the box does not go from under the keyboard when its draft is deleted or sent.
  useEffect(() => void (hasDraft && useCalledUp.setState({ [id]: true })), [id, hasDraft, isCalledUp]);
  const isPlain = agent === 'shell' || agent === 'command';
  return !isPlain || isCalledUp || hasDraft ? <Composer tab={tab} /> : null;
}

/** Moves the keyboard between the terminal and the message box. */
export function switchInput(): void {
  const { activeId = '' } = useApp.getState();
  const isToBox = Boolean(document.activeElement?.closest('.terminal-view'));
  flushSync(() => useCalledUp.setState({ [activeId]: isToBox }));
  if (isToBox) document.querySelector<HTMLElement>('.composer textarea')?.focus();
  else focusTerminalItself();
}
