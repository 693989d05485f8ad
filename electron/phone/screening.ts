// Of some requests a phone may ask only part: it has no shell, gives no lasting allowance, and moves no window.
import type { AppState } from '@shared/app-state';
import { phoneCoreRequests } from '@shared/contract';
import { Refusal } from '@shared/errors';
import { isAgentTab } from '@shared/session';
import type { z } from 'zod';
import type { CoreHandlers } from '../core/requests/handlers';
import type { Handlers } from '../system/link/calls';

type Table = typeof phoneCoreRequests;
/** Gives why not. */
type Screen<Input> = (input: Input, state: AppState) => string | false | undefined;

/** The agents run such a message as a command, and ask nobody. What stands before the mark may be dropped on the way. */
const SHELL_MESSAGE = /^[\s\p{C}]*!/u;

function ofAgent({ id }: { id: string }, { tabs }: AppState): string | false {
  const tab = tabs.find((each) => each.id === id);
  return tab ? !isAgentTab(tab) && 'A phone can reach agents, and not shells or commands.' : 'That session has closed.';
}

function ofText(text: string): string | false {
  return (
    SHELL_MESSAGE.test(text) && 'A message that begins with “!” runs as a shell command, which a phone may not do.'
  );
}

function ofMessage({ id, draft }: { id: string; draft: { text: string } }, state: AppState): string | false {
  return ofAgent({ id }, state) || ofText(draft.text);
}

function ofFolder({ dir }: { dir: string }, { workspaces, tasks, settings }: AppState): string | false {
  const known = [
    ...workspaces.map((workspace) => workspace.dir),
    ...tasks.flatMap(({ repository, workspace }) => [repository, workspace]),
    ...settings.recentFolders,
  ];
  return !known.includes(dir) && 'A phone can start a task only in a folder that has been opened at the desk.';
}

const SCREENS: { [Name in keyof Table]?: Screen<z.output<Table[Name]['input']>> } = {
  'asks.decide': ({ choice }) => choice !== undefined && 'A lasting allowance can be given only at the desk.',
  'answers.send': ({ target: { kind } }) =>
    (kind === 'preview' || kind === 'terminal') && `A ${kind} can be answered only at the desk.`,
  'sessions.screen': ofAgent,
  'sessions.send': (input, state) => ofAgent(input, state) || ofText(input.text),
  'composer.load': ofAgent,
  'composer.save': ofAgent,
  'composer.storeImage': ofAgent,
  'composer.takeBack': ofAgent,
  'composer.send': ofMessage,
  'composer.queue': ofMessage,
  'composer.sendToEach': ({ ids, text }, state) =>
    ids.map((id) => ofAgent({ id }, state)).find(Boolean) || ofText(text),
  'newTask.options': ofFolder,
  'newTask.outlook': ofFolder,
  'newTask.store': ofFolder,
  'newTask.start': (input, state) => ofFolder(input, state) || ofText(input.prompt),
};

export function screenedHandlers(core: CoreHandlers): Handlers<Table> {
  const handlerOf = (name: keyof Table) => async (input: object | undefined) => {
    const screen = SCREENS[name];
    const whyNot = screen?.(input as never, await core['app.state']());
    if (whyNot) throw new Refusal(whyNot);
    // With no viewer, whatever it opens stays behind.
    return core[name]((input && 'viewer' in input ? { ...input, viewer: undefined } : input) as never);
  };
  const names = Object.keys(phoneCoreRequests) as (keyof Table)[];
  return Object.fromEntries(names.map((name) => [name, handlerOf(name)])) as Handlers<Table>;
}
