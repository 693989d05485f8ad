// Of some requests a phone may ask only part: it has no shell, gives no lasting allowance, and moves no window.
import type { AppState } from '@shared/app-state';
import { phoneCoreRequests } from '@shared/contract';
import { Refusal } from '@shared/errors';
import { isAgentTab } from '@shared/session';
import type { z } from 'zod';
import type { CoreHandlers } from '../core/requests/handlers';
import type { Handlers } from '../system/link/calls';
import { BYPASSING_MODE } from './shown-state';

type Table = typeof phoneCoreRequests;
/** Gives why not. */
type Screen<Input> = (input: Input, state: AppState) => string | false | undefined;

/** The agents run such a message as a command, and ask nobody. What stands before the mark may be dropped on the way. */
const SHELL_MESSAGE = /^[\s\p{C}]*!/u;
/** An agent's own commands change its permissions and settings, and rewind files. Part of a name is enough to run one. */
const AGENT_COMMAND = /^[\s\p{C}]*\//u;
const HARMLESS_COMMAND = /^\/(compact|clear|new)(\s|$)/;
/** These are given `isFromPhone`, with which the core makes further checks of its own. */
const TOLD_OF_PHONE: (keyof Table)[] = ['composer.send', 'composer.queue', 'newTask.start'];

function ofAgent({ id }: { id: string }, { tabs }: AppState): string | false {
  const tab = tabs.find((each) => each.id === id);
  return tab ? !isAgentTab(tab) && 'A phone can reach agents, and not shells or commands.' : 'That session has closed.';
}

function ofText(text: string): string | false {
  if (SHELL_MESSAGE.test(text))
    return 'A message that begins with “!” runs as a shell command, which a phone may not do.';
  return (
    AGENT_COMMAND.test(text) &&
    !HARMLESS_COMMAND.test(text) &&
    'A message that begins with “/” is one of the agent’s commands. A phone may give only /compact, /clear and /new.'
  );
}

function ofMessage({ id, draft }: { id: string; draft: { text: string } }, state: AppState): string | false {
  return ofAgent({ id }, state) || ofText(draft.text);
}

function ofFolder({ dir }: { dir: string }, state: AppState): string | false {
  const { workspaces, repositories, tasks, settings, hosts } = state;
  const known = [
    ...[...workspaces, ...repositories].map((each) => each.dir),
    ...tasks.map(({ workspace }) => workspace),
    ...[settings, ...hosts].flatMap(({ recentFolders }) => recentFolders),
  ];
  return !known.includes(dir) && 'A phone can start a task only in a folder that has been opened at the desk.';
}

function ofStartingPoint(input: { dir: string; branch?: string; fork?: object }, state: AppState): string | false {
  const takesUpWork = input.branch !== undefined || input.fork !== undefined;
  return ofFolder(input, state) || (takesUpWork && 'A branch or a pull request can be taken up only at the desk.');
}

const SCREENS: { [Name in keyof Table]?: Screen<z.output<Table[Name]['input']>> } = {
  'asks.decide': ({ choice }) => choice !== undefined && 'A lasting allowance can be given only at the desk.',
  'answers.send': ({ target }) => {
    const { kind } = target;
    if (kind === 'preview' || kind === 'terminal') return `A ${kind} can be answered only at the desk.`;
    const bypasses = kind === 'page' && target.ask && target.fields.mode === BYPASSING_MODE;
    return bypasses && 'Permissions can be bypassed only at the desk.';
  },
  'sessions.showScreen': ofAgent,
  'sessions.pressKey': ofAgent,
  'sessions.interrupt': ofAgent,
  'sessions.makeLead': ofAgent,
  'sessions.restart': (input, state) =>
    ofAgent(input, state) || (input.fresh && 'A session can be started afresh only at the desk.'),
  'sessions.send': (input, state) => ofAgent(input, state) || ofText(input.text),
  'composer.storeImage': ofAgent,
  'composer.takeBack': ofAgent,
  'composer.send': ofMessage,
  'composer.queue': ofMessage,
  'composer.sendToEach': ({ ids, text }, state) =>
    ids.map((id) => ofAgent({ id }, state)).find(Boolean) || ofText(text),
  'newTask.options': ofFolder,
  'newTask.outlook': ofStartingPoint,
  'newTask.store': (input, state) => ofFolder(input, state) || (!input.isImage && 'A phone can attach only images.'),
  'newTask.start': (input, state) => ofStartingPoint(input, state) || ofText(input.prompt),
};

export function screenedHandlers(core: CoreHandlers): Handlers<Table> {
  const handlerOf = (name: keyof Table) => async (input: object | undefined) => {
    const screen = SCREENS[name];
    const whyNot = screen?.(input as never, await core['app.state']());
    if (whyNot) throw new Refusal(whyNot);
    const told = TOLD_OF_PHONE.includes(name) ? { ...input, isFromPhone: true } : input;
    // With no viewer, whatever it opens stays behind.
    return core[name]((told && 'viewer' in told ? { ...told, viewer: undefined } : told) as never);
  };
  const names = Object.keys(phoneCoreRequests) as (keyof Table)[];
  return Object.fromEntries(names.map((name) => [name, handlerOf(name)])) as Handlers<Table>;
}
