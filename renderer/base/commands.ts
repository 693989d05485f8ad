import { COMMANDS, type CommandId, shortcutOf } from '@shared/commands';
import { isMac } from './bridge';

/** What one feature may ask of another: the user's commands, and a few that have no key or menu item. */
export interface Commands extends Record<CommandId, () => void> {
  'focus-terminal'(): void;
  'show-run'(id: string): void;
  'remove-worktree'(dir: string): void;
}

let registered: Commands;

/** The root gives the whole table before anything is drawn, so a command that nothing handles does not compile. */
export function registerCommands(commands: Commands): void {
  registered = commands;
}

export function runCommand<Id extends keyof Commands>(id: Id, ...args: Parameters<Commands[Id]>): void {
  Reflect.apply(registered[id], undefined, args);
}

/** The props of a menu item that runs this command. */
export function commandItem(id: CommandId): { children: string; hint?: string; onSelect(): void } {
  return { children: COMMANDS[id].title, hint: shortcutOf(id, isMac), onSelect: () => runCommand(id) };
}
