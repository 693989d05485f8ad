import { noticeText } from '@shared/answering';
import type { Entry } from '@shared/history';
import { withoutMovedNote } from '@shared/moved-note';
import type { TimelineTurn, TurnStep } from '@shared/timeline';
import type { Passage } from '../../agents/history-store';
import { shortened } from './shortened';

/** The most characters that are kept of each. History has the rest. */
const CHARACTERS = { prompt: 100_000, reply: 30_000, step: 1000 };
const STEPS_KEPT = 300;
const EDITS_KEPT = 100;

interface OutputPlace {
  locator: string;
  index: number;
}

/** A turn as the transcript alone tells it. */
export type SpokenTurn = Omit<TimelineTurn, 'plans' | 'answers' | 'isRewound'>;

/** OpenCode is given all waiting notices as one message, a line each. */
function isNotice(text: string): boolean {
  return text
    .trim()
    .split('\n')
    .every((line) => line === noticeText(Number(/ page (\d+)/.exec(line)?.[1]) || undefined));
}

/** Cuts a transcript into turns as it is read, and keeps little of each. */
export class TurnSplitter {
  readonly turns: SpokenTurn[] = [];
  /** By a step's `outputKey`: the passage that has the output, and which of its entries that is. */
  readonly outputs = new Map<string, OutputPlace>();
  /** By the call's id, the calls that have no result yet. */
  private readonly calls = new Map<string, { turn: SpokenTurn; step?: TurnStep; edits: string[] }>();
  /** A slash command is a prompt only if the agent goes to work on it. */
  private slashCommand: TurnStep | undefined;

  add({ entries, locator }: Pick<Passage, 'entries' | 'locator'>): void {
    for (const [index, entry] of entries.entries()) {
      const { kind, at, text } = entry;
      if (kind === 'user') this.addMessage(entry);
      else if (entry.isWakeUp) this.begin(at, isNotice(text) ? 'answer' : 'other', text);
      else if (kind === 'note') this.addNote(entry);
      else if (kind === 'agent') this.addReply(entry);
      else this.addTool(entry, locator ? { locator, index } : undefined);
    }
  }

  private begin(at: number, cause: SpokenTurn['cause'], text: string): SpokenTurn {
    const prompt = cause === 'answer' ? '' : shortened(withoutMovedNote(text).trim(), CHARACTERS.prompt);
    const work = { reply: '', steps: [], earlierSteps: 0, otherCalls: 0, edits: [] };
    const turn = { number: this.turns.length + 1, at, lastAt: at, cause, prompt, ...work };
    this.turns.push(turn);
    this.calls.clear();
    this.slashCommand = undefined;
    return turn;
  }

  private addMessage({ at, text, isMidTurn }: Entry): void {
    const last = this.turns.at(-1);
    if (last && isMidTurn) {
      if (!isNotice(text)) this.addStep(last, { kind: 'user', at, text });
    } else if (last?.at === at && !last.reply && last.steps.length === 0) {
      // One message in several parts.
      last.prompt = shortened(`${last.prompt}\n${text}`, CHARACTERS.prompt);
    } else this.begin(at, isNotice(text) ? 'answer' : 'prompt', text);
  }

  private addNote({ at, text }: Entry): void {
    const last = this.turns.at(-1);
    const isAtRest = !last || Boolean(last.reply) || last.steps.at(-1)?.kind === 'note';
    const note: TurnStep = { kind: 'note', at, text };
    if (last) this.addStep(last, note);
    this.slashCommand = isAtRest && text.startsWith('/') ? note : undefined;
  }

  private addReply({ at, text }: Entry): void {
    if (text.trim()) this.workAt(at).reply = shortened(text, CHARACTERS.reply);
  }

  private addTool(entry: Entry, place: OutputPlace | undefined): void {
    const { kind, at, ref, command, edits = [], failed, exitCode } = entry;
    // What a command of the user's own printed.
    if (kind === 'tool' && !ref && !entry.text && entry.title === 'Output') return;
    let call = this.calls.get(ref ?? '');
    if (kind === 'tool') {
      call = {
        turn: this.workAt(at),
        edits,
        step: command === undefined ? undefined : { kind: 'command', at, text: command },
      };
      if (call.step) this.addStep(call.turn, call.step);
      else call.turn.otherCalls++;
    }
    if (!call) return;
    const output = kind === 'result' ? entry.text : entry.output;
    if (output === undefined && ref) return void this.calls.set(ref, call);
    if (output === undefined && command !== undefined && !failed) return;
    const { turn, step } = call;
    this.calls.delete(ref ?? '');
    turn.lastAt = Math.max(turn.lastAt, at);
    if (step) {
      const outcome = failed || exitCode ? 'failed' : 'ended';
      Object.assign(step, { outcome, exitCode });
      if (output && place) {
        // With the time, so that after a rewind it does not name another command's.
        step.outputKey = `${step.at} ${this.outputs.size}`;
        this.outputs.set(step.outputKey, place);
      }
    }
    if (!failed && call.edits.length > 0)
      turn.edits = [...new Set([...turn.edits, ...call.edits])].slice(0, EDITS_KEPT);
  }

  /** The turn in which the agent goes on working. What it said before is then not its last reply. */
  private workAt(at: number): SpokenTurn {
    const { slashCommand } = this;
    let turn = this.turns.at(-1);
    if (slashCommand) {
      if (turn) turn.steps = turn.steps.filter((step) => step !== slashCommand);
      turn = this.begin(slashCommand.at, 'prompt', slashCommand.text);
    }
    turn ??= this.begin(at, 'other', '');
    if (turn.reply) this.addStep(turn, { kind: 'agent', at: turn.lastAt, text: turn.reply });
    return Object.assign(turn, { reply: '', lastAt: Math.max(turn.lastAt, at) });
  }

  private addStep(turn: SpokenTurn, step: TurnStep): void {
    step.text = shortened(step.text, CHARACTERS.step);
    if (turn.steps.push(step) <= STEPS_KEPT) return;
    turn.steps.shift();
    turn.earlierSteps++;
  }
}
