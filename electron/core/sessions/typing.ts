import { setTimeout as delay } from 'node:timers/promises';
import type { Attachment, ComposerDraft } from '@shared/composer';
import { quoteOn } from '@shared/quote';
import { isLive } from '@shared/session';
import { formatByEnding, isImage } from '../../formats/formats';
import type { Screen } from '../../pty-host/protocol';
import { TaskQueue } from '../../system/scheduling';
import { checkMessageSize } from './message-box';
import type { Session } from './session';
import type { Sessions } from './sessions';
import { until } from './waiting';

const LOOK_MS = 15;
/** A TUI may be between two screens for a moment. */
const BOX_WAIT_MS = 1500;
/** An agent can report that it is ready well before it has drawn its box, as when it replays a conversation. */
const FIRST_BOX_MS = 15_000;
const PASTE_WAIT_MS = 6000;
/** How long an agent may take to begin on a message. On a busy machine OpenCode needs over 5 seconds for its first. */
const TURN_START_MS = 20_000;
const STOP_WAIT_MS = 10_000;
const ESCAPE = '\x1b';
/** Ctrl+U, which the agent's own Ctrl+Y undoes. */
const CLEAR_LINE = '\x15';
const TAIL_CHARACTERS = 16;
/** The agents fold a long paste or an image into a chip. */
const CHIP = /\[(Pasted|[Pp]aste#|Image|📷|\.\.\.Truncated)/gu;
/** After "@name" or "$name" an agent takes Enter to pick a completion, and after a backslash to start a new line. */
const TAKES_ENTER = /(^|\s)[@$]\S*$|\\$/;

interface Typed {
  text: string;
  images?: Attachment[];
  /** True only when the user has just asked for this message to be sent. */
  pressEnter: boolean;
  /** The user cannot see the terminal, so a draft there must not go with the message. */
  needsEmptyBox?: boolean;
}

const keyboards = new WeakMap<Session, TaskQueue>();
/** The watchers, one for each launch, whose input box has been seen. */
const withBox = new WeakSet<object>();
/** What was pasted for a message whose Enter never followed. It may still be in the box when the user tries again. */
const unsentPastes = new WeakMap<Session, Set<string>>();

/**
 * The one way that Recto types. It refuses while the agent is starting or shows a dialog, pastes, and presses
 * Enter once, only when the screen shows the paste in the input box.
 */
export async function typeForUser(session: Session, message: Typed): Promise<void> {
  checkMessageSize(message.text);
  return withKeyboard(session, () => new Typist(session).type(message));
}

/** One after another, so that no key lands in the middle of a message. */
export function withKeyboard<T>(session: Session, work: () => Promise<T>): Promise<T> {
  const keyboard = keyboards.get(session) ?? new TaskQueue();
  keyboards.set(session, keyboard);
  return keyboard.run(work);
}

/** Stops the turn that is under way, as the user would in the terminal. Once it has stopped, gives its prompt if the agent has dropped that. */
export function interruptTurn(session: Session): Promise<string | undefined> {
  return withKeyboard(session, () => new Typist(session).interrupt());
}

/** Sends from the message box, which can then recall it. */
export async function sendDraft(
  session: Session,
  { text, images }: ComposerDraft,
  needsEmptyBox?: boolean,
): Promise<void> {
  await typeForUser(session, { text, images, pressEnter: true, needsEmptyBox });
  session.noteSent(text);
}

/** Returns once the agent has begun, so that a "recto wait --state idle" that follows waits for this turn. */
export async function sendAndAwaitTurn(sessions: Sessions, session: Session, text: string): Promise<void> {
  const { turns } = session.observation;
  await typeForUser(session, { text, pressEnter: true, needsEmptyBox: true });
  // A slash command or a "!" command starts no turn.
  if (turns === undefined || !session.agent.hasConversations || /^\s*[/!]/.test(text)) return;
  const hasBegun = (): boolean => !['idle', 'error'].includes(session.state) || session.observation.turns !== turns;
  await until(sessions, hasBegun, TURN_START_MS);
}

/** False too if the box cannot be seen. */
export async function isBoxEmpty(session: Session): Promise<boolean> {
  const screen = await new Typist(session).findBox().catch(() => undefined);
  return Boolean(screen && session.watcher?.isBoxEmpty?.(screen));
}

/** Without control characters, text cannot end its own paste or act as keys. */
export function asPlainText(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, '');
}

function squash(text: string): string {
  return text.normalize('NFC').replace(/\s/g, '');
}

class Typist {
  constructor(private readonly session: Session) {}

  async type({ text, images: attachments = [], pressEnter, needsEmptyBox }: Typed): Promise<void> {
    if (needsEmptyBox) await this.checkBoxIsEmpty();
    const paths = attachments.map(({ path }) => path);
    const { watcher } = this.session;
    // Any other file goes by its path, and so do images for a program that takes none.
    const attached = watcher?.imagePaste ? paths.filter((path) => isImage(formatByEnding(path) ?? 'text')) : [];
    const words = [
      asPlainText(text).trimEnd(),
      ...paths.filter((path) => !attached.includes(path)).map((path) => quoteOn(process.platform, path)),
    ]
      .filter(Boolean)
      .join(' ');
    if (!words && attached.length === 0) throw new Error('There is nothing to send.');

    const pastes = attached.map((path) => watcher?.imagePaste?.(path) ?? path);
    if (words) pastes.push(watcher?.inputBox && TAKES_ENTER.test(words) ? `${words} ` : words);
    const mayGo = pressEnter ? this.session.beforeMessage() : undefined;
    let hasArrived = (_screen: Screen): boolean => false;
    for (const [index, paste] of pastes.entries()) {
      hasArrived = await this.paste(paste, index < attached.length);
    }
    if (!pressEnter) return void unsentPastes.delete(this.session);
    await Promise.all([mayGo, watcher?.pasteRestMs && delay(watcher.pasteRestMs)]);

    const sent = await this.waitFor(
      PASTE_WAIT_MS,
      async (screen) => hasArrived(screen) && (await this.session.write('\r', screen.sequence)),
    );
    if (!sent) throw this.notArrived();
    unsentPastes.delete(this.session);
    // So that the next message does not take this one, still on screen, for its own.
    await this.waitFor(BOX_WAIT_MS, (screen) => this.region(screen) !== this.region(sent)).catch(() => {});
  }

  async interrupt(): Promise<string | undefined> {
    const { session } = this;
    const { watcher, agent } = session;
    if (!watcher?.interruption) throw new Error(`Recto does not know how to stop ${agent.name}.`);
    const { confirmation, keepsPrompt } = watcher.interruption;
    const hasStopped = (): boolean => session.state !== 'working';
    const wasEmpty = watcher.isBoxEmpty?.(await this.requireBox());
    // At rest, Escape would clear the user's draft or offer to rewind.
    if (hasStopped()) throw new Error(`${agent.name} is not working now, so there is nothing to stop.`);
    await session.write(ESCAPE);
    if (confirmation) {
      await this.waitFor(STOP_WAIT_MS, ({ lines }) => hasStopped() || confirmation.test(lines.join('\n')));
      if (!hasStopped()) await session.write(ESCAPE);
    }
    if (!(await this.waitFor(STOP_WAIT_MS, hasStopped))) throw new Error(`${agent.name} has not stopped. Try again.`);
    // Left in the box, the prompt would hold up the next message of a user who cannot reach the terminal.
    return keepsPrompt && wasEmpty ? this.clearRestoredPrompt(keepsPrompt) : undefined;
  }

  /** Only one that Recto gave, and so still has. Other words there are the user's, from the terminal. */
  private async clearRestoredPrompt(keepsPrompt: (screen: Screen) => boolean): Promise<string | undefined> {
    const { watcher, record } = this.session;
    const given = [...record.sentMessages.slice(-1), ...record.args];
    let cleared: string | undefined;
    await this.waitFor(PASTE_WAIT_MS, async (screen) => {
      const box = this.region(screen);
      if (box === undefined) return false;
      // The agent reports that it has stopped before it has drawn the prompt in the box.
      if (watcher?.isBoxEmpty?.(screen)) return cleared !== undefined || keepsPrompt(screen);
      const words = squash(box.replace(/^\S|\[(Pasted|Image)[^\]]*\]/g, ''));
      const prompt = given.find((text) => squash(text).includes(words));
      if (prompt === undefined) return true;
      cleared ??= prompt;
      await this.session.write(CLEAR_LINE, screen.sequence);
      return false;
    });
    return cleared;
  }

  async findBox(): Promise<Screen | undefined> {
    const { watcher, record } = this.session;
    const readyForMs = Date.now() - Date.parse(record.since?.at ?? '');
    const mayBeUndrawn = watcher && !withBox.has(watcher) && readyForMs < FIRST_BOX_MS;
    const waitMs = mayBeUndrawn ? FIRST_BOX_MS : BOX_WAIT_MS;
    const found = await this.waitFor(waitMs, (screen) => this.region(screen) !== undefined);
    if (found && watcher) withBox.add(watcher);
    return found;
  }

  private async requireBox(): Promise<Screen> {
    const screen = await this.findBox();
    if (screen) return screen;
    throw new Error(
      `${this.session.agent.name} shows no input box. Close its dialog or picker in the terminal, or make the terminal larger.`,
    );
  }

  /** Passes for a program whose box we don't know, such as a shell. */
  private async checkBoxIsEmpty(): Promise<void> {
    const { watcher, agent } = this.session;
    if (!watcher?.isBoxEmpty || watcher.isBoxEmpty(await this.requireBox())) return;
    // The message before may still be on its way out of the box.
    if (await this.waitFor(BOX_WAIT_MS, (screen) => Boolean(watcher.isBoxEmpty?.(screen)))) return;
    throw new Error(
      `${agent.name} has unsent text in its input box, which would go with this. Send or clear it first.`,
    );
  }

  /** Gives a test of whether a screen shows the paste. */
  private async paste(text: string, isAnImage: boolean): Promise<(screen: Screen) => boolean> {
    const before = await this.requireBox();
    const tail = [...squash(text)].slice(-TAIL_CHARACTERS).join('');
    const unsent = unsentPastes.get(this.session) ?? new Set();
    const isStillThere = (screen: Screen): boolean => this.holds(screen, tail);
    if (unsent.has(text) && isStillThere(before)) return isStillThere;
    // Without the paste's markers a line break is an Enter, and the next line would answer whatever is asked then.
    if (!before.bracketedPaste && text.includes('\n'))
      throw new Error(
        'This program would take each line break as Enter, so nothing was sent. Send one line at a time.',
      );
    unsentPastes.set(this.session, unsent.add(text));
    await this.session.write(before.bracketedPaste ? `\x1b[200~${text}\x1b[201~` : text);

    const was = this.region(before) ?? '';
    const count = (within: string, part: string | RegExp): number => squash(within).split(part).length;
    const hasArrived = (screen: Screen): boolean => {
      const now = this.region(screen);
      if (now === undefined || screen.sequence === before.sequence) return false;
      if (count(now, CHIP) > count(was, CHIP)) return true;
      if (isAnImage) return false;
      if (this.session.watcher?.inputBox) return now !== was && squash(now).includes(tail);
      // With no box to go by, the text must be new on the screen, or stand right before the cursor.
      return count(now, tail) > count(was, tail) || this.holds(screen, tail);
    };
    if (!(await this.waitFor(PASTE_WAIT_MS, hasArrived))) throw this.notArrived();
    return hasArrived;
  }

  /** Whether the input box has a chip or a paste's tail. With no box to go by, the tail must stand before the cursor. */
  private holds(screen: Screen, tail: string): boolean {
    const { inputBox } = this.session.watcher ?? {};
    if (!inputBox) return squash(screen.lines.slice(0, screen.cursor.y + 1).join('')).endsWith(tail);
    const box = squash(inputBox(screen) ?? '');
    return box.includes(tail) || box.search(CHIP) >= 0;
  }

  /** The input box, or the whole screen of a program whose box we don't know. */
  private region(screen: Screen): string | undefined {
    const inputBox = this.session.watcher?.inputBox;
    return inputBox ? inputBox(screen) : screen.lines.join('\n');
  }

  private async waitFor(
    timeoutMs: number,
    test: (screen: Screen) => boolean | Promise<boolean>,
  ): Promise<Screen | undefined> {
    for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await delay(LOOK_MS)) {
      this.checkListening();
      const screen = await this.session.screen();
      await this.session.refresh();
      this.checkListening();
      if (await test(screen)) return screen;
    }
    return undefined;
  }

  private checkListening(): void {
    const { state, observation, agent, unreachable } = this.session;
    if (unreachable) throw new Error(unreachable);
    if (!isLive(state)) throw new Error(`${agent.name} is not running in this tab: it is ${state}.`);
    if (this.session.record.isPaused) throw new Error('This session is paused. Let it continue first.');
    if (state === 'starting') throw new Error(`${agent.name} is still starting.`);
    if (observation.hasDialog) {
      throw new Error(`${agent.name} is showing a dialog or picker. Answer or close it in the terminal first.`);
    }
  }

  private notArrived(): Error {
    return new Error('The text did not show in the input box, so Enter was not pressed. Look at the terminal.');
  }
}
