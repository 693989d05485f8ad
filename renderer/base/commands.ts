import type { InboxItem } from '@shared/app-state';
import { COMMANDS, type CommandId } from '@shared/commands';
import type { ConversationSummary } from '@shared/history';
import type { ConversationRef } from '@shared/page';
import { shortcutOf } from '@shared/shortcuts';
import { useApp } from './app-store';
import { isMac } from './bridge';
import { showFailure } from './failures';
import { ONLY_AT_DESK } from './reachable';

/** What one feature may ask of another: the user's commands, and a few that have no key or menu item. */
export interface Commands extends Record<CommandId, () => void> {
  /** Without a folder or a group, these five act on the task that is in front, or is selected in the Tasks view. */
  land(dir?: string): void;
  check(dir?: string): void;
  update(dir?: string): void;
  'archive-task'(dir?: string): void;
  'compare-attempts'(group?: string): void;
  /** Without a repository's folder, it takes every repository. */
  'update-all'(repository?: string): void;
  'check-together'(repository?: string): void;
  'open-task'(dir: string): void;
  /** To the checkout's lead: of its own check, and of its pull request's. */
  'send-failures'(dir: string): void;
  'send-forge-failures'(dir: string): void;
  reveal(item: Pick<InboxItem, 'key' | 'sessionId'>): void;
  'focus-terminal'(): void;
  'show-run'(id: string): void;
  'resume-conversation'(summary: ConversationSummary): void;
  /** Says which turn wrote a line of a session's checkout. With a `tree`, the line is of that snapshot, and not of the file as it is now. */
  why(line: { id: string; path: string; line: number; tree?: string }): void;
  /** Offers a new task from just before a turn of a session's. `at` is when that turn's prompt was sent. */
  'try-again'(turn: { id: string; conversation: ConversationRef; at: number }): void;
  'remove-worktree'(dir: string): void;
}

let registered: Partial<Commands>;

/** The root gives its table before anything is drawn. The window's is whole, so a command that nothing handles does not compile. */
export function registerCommands<Table extends Partial<Commands> = Commands>(commands: NoInfer<Table>): void {
  registered = commands;
}

export function runCommand<Id extends keyof Commands>(id: Id, ...args: Parameters<Commands[Id]>): void {
  const command = registered[id];
  if (command) Reflect.apply(command, undefined, args);
  else showFailure(ONLY_AT_DESK);
}

/** A control whose command this viewer lacks is left out. */
export function hasCommand(id: keyof Commands): boolean {
  return id in registered;
}

/** As the user has them. */
export function keysOf(id: CommandId): string | undefined {
  return shortcutOf(id, isMac, useApp.getState().settings.keys);
}

/** The props of a menu item that runs this command. */
export function commandItem(id: CommandId): { children: string; hint?: string; onSelect(): void } {
  return { children: COMMANDS[id].title, hint: keysOf(id), onSelect: () => runCommand(id) };
}
