import { COMMANDS, type CommandId, isCommandId } from './commands';
import { describeKey, type KeyPress } from './key-press';

/** The `keys` setting: for a command's id, its keys as the user wrote them. Empty for none. */
export type OwnKeys = Readonly<Record<string, string>>;

interface Keymap {
  keys: Map<CommandId, string>;
  /** Why each of the user's own that is not in it was left out. */
  problems: string[];
}

/** In the order that `describeKey` gives. */
const MODIFIERS = {
  Cmd: /^(cmd|command|meta|super)$/i,
  Ctrl: /^(ctrl|control)$/i,
  Alt: /^(alt|option)$/i,
  Shift: /^shift$/i,
};
const NAMED_KEYS =
  'Enter Tab Space Backspace Delete Insert Home End PageUp PageDown ArrowLeft ArrowRight ArrowUp ArrowDown'.split(' ');
const FUNCTION_KEY = /^F([1-9]|1\d|2[0-4])$/i;
const NO_KEY_YET = /^(Control|Shift|Alt|Meta|Dead|Process)$/;
const EDITING_KEYS = /^(Ctrl|Cmd)\+([ACVXZ]|Backspace|Delete|(Shift\+)?(Arrow(Left|Right)|Home|End))$/;
const NO_KEYS: OwnKeys = {};

/** Throws if these are no keys for a command. */
function tidyKeys(written: string, isMac: boolean): string {
  const words = written
    .replace(/\bApp\b/i, isMac ? 'Cmd' : 'Ctrl+Shift')
    .replace(/\bMod\b/i, isMac ? 'Cmd' : 'Ctrl')
    .replace(/\bGo\b/i, isMac ? 'Cmd' : 'Ctrl+Alt')
    .split('+')
    .map((word) => word.trim());
  const last = (words.pop() ?? '').toLowerCase();
  const named = NAMED_KEYS.find((name) => [last, `arrow${last}`].includes(name.toLowerCase()));
  const key = named ?? (/^[!-~]$/.test(last) || FUNCTION_KEY.test(last) ? last.toUpperCase() : undefined);
  if (!key || !words.every((word) => Object.values(MODIFIERS).some((names) => names.test(word))))
    throw new Error(`"${written}" is not a key. Write one as in Ctrl+Shift+T.`);
  const held = Object.entries(MODIFIERS).flatMap(([name, names]) =>
    words.some((word) => names.test(word)) ? name : [],
  );
  const keys = [...held, key].join('+');
  if (held.every((name) => name === 'Shift') && !FUNCTION_KEY.test(key))
    throw new Error(`${keys} is needed for typing. Add Ctrl or Alt.`);
  if (/^Ctrl\+[A-Z[\\\]]$/.test(keys))
    throw new Error(`${keys} belongs to the program in the terminal. Add Shift or Alt.`);
  if (/^((Ctrl\+Shift|Cmd)\+[CV]|(Ctrl|Shift)\+Insert)$/.test(keys)) throw new Error(`${keys} copies or pastes.`);
  return keys;
}

function buildKeymap(own: OwnKeys, isMac: boolean): Keymap {
  const usual = new Map<CommandId, string>();
  for (const [id, { keys }] of Object.entries<{ title: string; keys?: string }>(COMMANDS))
    if (keys) usual.set(id as CommandId, tidyKeys(keys, isMac));
  const chosen = new Map<CommandId, string>();
  const problems: string[] = [];
  for (const [id, written] of Object.entries(own)) {
    try {
      if (!isCommandId(id)) throw new Error(`There is no command "${id}".`);
      chosen.set(id, written.trim() && tidyKeys(written, isMac));
    } catch (error) {
      problems.push((error as Error).message);
    }
  }
  // A command that loses a clash gets its usual keys back, and those may clash in turn.
  for (;;) {
    const keys = new Map([...new Map([...usual, ...chosen])].filter(([, each]) => each));
    const rivalOf = (id: CommandId): CommandId | undefined =>
      [...keys.keys()].find((other) => other !== id && keys.get(other) === keys.get(id));
    const loser = [...chosen.keys()].findLast(rivalOf);
    const rival = loser && rivalOf(loser);
    if (!loser || !rival) return { keys, problems };
    problems.push(`${keys.get(loser)} cannot be for both “${COMMANDS[loser].title}” and “${COMMANDS[rival].title}”.`);
    chosen.delete(loser);
  }
}

let latest: { own: OwnKeys; isMac: boolean; keymap: Keymap } | undefined;

export function keymapOf(own: OwnKeys, isMac: boolean): Keymap {
  if (latest?.own !== own || latest.isMac !== isMac) latest = { own, isMac, keymap: buildKeymap(own, isMac) };
  return latest.keymap;
}

/** As the user would read it, such as "Ctrl+Shift+T". */
export function shortcutOf(id: CommandId, isMac: boolean, own: OwnKeys = NO_KEYS): string | undefined {
  return keymapOf(own, isMac).keys.get(id);
}

/** French has its digits behind Shift, so a digit also goes by its place, unless AltGr may be typing a character there. */
function digitAt(press: KeyPress): string | undefined {
  const mayBeAltGr = press.getModifierState?.('AltGraph') ?? (press.ctrlKey && press.altKey);
  return mayBeAltGr ? undefined : /^Digit([1-9])$/.exec(press.code)?.[1];
}

/** The keys that a press would give a command. Undefined for one that types, moves or edits in a text field. */
export function recordedKeys(press: KeyPress): string | undefined {
  if (!isChord(press) || press.getModifierState?.('AltGraph') || NO_KEY_YET.test(press.key)) return undefined;
  const keys = describeKey({ ...pressOf(press), key: press.key === ' ' ? 'Space' : press.key });
  return EDITING_KEYS.test(keys) ? undefined : keys;
}

function isChord({ ctrlKey, metaKey, altKey, key }: KeyPress): boolean {
  return ctrlKey || metaKey || altKey || FUNCTION_KEY.test(key);
}

export function commandFor(press: KeyPress, isMac: boolean, own: OwnKeys = NO_KEYS): CommandId | undefined {
  if (!isChord(press)) return undefined;
  const { keys } = keymapOf(own, isMac);
  const digit = digitAt(press);
  const readings = [
    { key: press.key === ' ' ? 'Space' : press.key },
    ...(digit ? [{ key: digit, shiftKey: press.shiftKey && press.key !== digit }] : []),
  ].map((reading) => describeKey({ ...pressOf(press), ...reading }));
  return readings.flatMap((pressed) => [...keys].find(([, each]) => each === pressed)?.[0] ?? [])[0];
}

/** An event's fields are not its own, so spreading it would give none. */
function pressOf(press: KeyPress): KeyPress {
  const { key, code, keyCode, ctrlKey, shiftKey, altKey, metaKey } = press;
  return {
    key,
    code,
    keyCode,
    ctrlKey,
    shiftKey,
    altKey,
    metaKey,
    getModifierState: press.getModifierState?.bind(press),
  };
}
