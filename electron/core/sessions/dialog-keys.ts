// Keys for a dialog that only the agent's screen shows, pressed by a user who sees that screen as text.
import { createHash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '@shared/errors';
import { ScreenKey, type ShownScreen } from '@shared/screen-keys';
import { isLive } from '@shared/session';
import type { Screen } from '../../pty-host/protocol';
import type { Session } from './session';
import { withKeyboard } from './typing';

const BYTES: Record<ScreenKey, string> = {
  escape: '\x1b',
  tab: '\t',
  space: ' ',
  enter: '\r',
  left: '\x1b[D',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
};
/** What turns or blinks by itself: a spinner anywhere, and the bullet that begins a tool call's line. */
const ANIMATED = /[\u2800-\u28ff]|^[⏺●•◦·✢✳✶✻✽]/gu;
const MARKED_CHOICE = /^\W*[❯›]\s/;
/** As in "Yes, and don't ask again" or "Yes, allow all edits during this session". */
const LASTING_CHOICE = /\bYes, (and|allow)\b|\b(always|ask again|session|conversation|future)\b/i;
/** In any dialog, such as a plan's: the agent would ask for nothing more. */
const BYPASSING_CHOICE = /\b(bypass|full access)\b/i;
/** An input box can be missing for a frame, so a screen must stay the same for this long to pass for a dialog. */
const SETTLE_MS = 80;
const TRIES = 5;
const CHANGED = 'The screen has changed, so no key was pressed. Look at it again.';

function digestOf({ terminal }: Session, { lines }: Screen): string {
  const still = lines.map((line) => line.replace(ANIMATED, ' ').trimEnd());
  return createHash('sha256')
    .update(JSON.stringify([terminal?.id, still]))
    .digest('base64url');
}

/** In a permission's dialog. Where only colour marks the choice, the user cannot see what Enter would do. */
function allowsNoMoreThanOnce(key: ScreenKey, marked: string | undefined): boolean {
  if (marked === undefined) return key === 'escape';
  return key === 'enter' ? !LASTING_CHOICE.test(marked) : ['escape', 'up', 'down'].includes(key);
}

function whyNot(
  key: ScreenKey,
  { agent, state, record, watcher, observation }: Session,
  screen: Screen,
): string | false {
  const { asks = [], hasDialog, waitsFor } = observation;
  if (agent.isShell || agent.isCommandLine) return 'Keys are for an agent’s dialog, and not for a shell or a command.';
  if (!isLive(state) || record.isPaused) return `${agent.name} is not running.`;
  if (asks.some(({ answerable }) => answerable)) return 'Answer this on its card, and not with keys.';
  // In the input box a key would send a half-typed message, recall an old one or change the agent's mode.
  const lacksBox = watcher?.inputBox !== undefined && watcher.inputBox(screen) === undefined;
  const showsDialog = watcher?.inputBox ? lacksBox && (hasDialog || state !== 'working') : hasDialog;
  if (!showsDialog) return `${agent.name} is showing no dialog.`;
  const isPermission = state === 'needs-you' && (asks[0]?.kind ?? waitsFor) === 'permission';
  const marked = screen.lines.findLast((line) => MARKED_CHOICE.test(line));
  const bypasses = key === 'enter' && BYPASSING_CHOICE.test(marked ?? '');
  const isLasting = bypasses || (isPermission && !allowsNoMoreThanOnce(key, marked));
  return isLasting && 'A lasting allowance can be given only at the desk.';
}

/** `known` is the digest of the screen that the viewer has. */
export async function showScreen(session: Session, known: string | undefined): Promise<ShownScreen> {
  const screen = await session.screen();
  const digest = digestOf(session, screen);
  const keys = ScreenKey.options.filter((key) => !whyNot(key, session, screen));
  return { digest, keys, lines: digest === known ? undefined : screen.lines };
}

/** Presses it only on the screen whose digest is `shown`. */
export function pressKey(session: Session, key: ScreenKey, shown: string): Promise<void> {
  const check = async (): Promise<Screen> => {
    await session.refresh();
    const screen = await session.screen();
    const refusal = whyNot(key, session, screen) || (digestOf(session, screen) !== shown && CHANGED);
    if (refusal) throw new Refusal(refusal);
    return screen;
  };
  return withKeyboard(session, async () => {
    await check();
    await delay(SETTLE_MS);
    // A spinner may turn between the look and the key.
    for (let tries = 0; tries < TRIES; tries++) if (await session.write(BYTES[key], (await check()).sequence)) return;
    throw new Refusal(CHANGED);
  });
}
