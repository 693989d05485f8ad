import type { TimelineTurn, TurnStretch } from '@shared/timeline';
import type { Passage, Source } from '../../agents/history-store';
import { CUT_OFF } from '../../agents/jsonl-transcript';
import { isWithin } from '../history/in-order';
import { shortened } from './shortened';
import { type MatchedTurn, matchTurns, type SeenTurn, spokenAt } from './turn-matching';
import type { SentAnswer, TurnPages } from './turn-pages';
import type { SpokenTurn, TurnSplitter } from './turn-splitter';

/** Enough to fill a tall window, and to scroll either way while the next stretch is read. */
const TURNS_SHOWN = { before: 12, after: 24 };
const NAME_CHARACTERS = { prompt: 300, reply: 4000 };
const OUTPUT_CHARACTERS = { head: 4000, tail: 16_000 };

/** A transcript, as far as it has been read. */
export interface ReadTranscript {
  source?: Source;
  splitter: TurnSplitter;
  ending?: Passage['ending'];
}

/** A conversation's turns, each with the plans and answers of its time. */
export class ConversationTurns {
  private readonly spoken: SpokenTurn[];

  constructor(
    private readonly transcript: ReadTranscript,
    private readonly pages: TurnPages,
  ) {
    this.spoken = transcript.splitter.turns;
  }

  turnAt(at: number): TimelineTurn | undefined {
    const turn = spokenAt(this.spoken, at);
    return turn && this.joined(turn);
  }

  countBetween(from: number, to: number): number {
    return this.spoken.filter(({ at, lastAt }) => lastAt > from && at <= to).length;
  }

  /** With no time, the last turns. */
  async around(at: number | undefined): Promise<TurnStretch> {
    // Not loaded with the process, whose start History's first listing waits for.
    const { messageHtml } = await import('../../formats/message-markdown');
    const { before, after } = TURNS_SHOWN;
    const found = at === undefined ? undefined : spokenAt(this.spoken, at);
    const index = at === undefined ? Infinity : (found?.number ?? 1) - 1;
    const start = Math.max(0, Math.min(index - before, this.spoken.length - after));
    return {
      turns: this.spoken
        .slice(start, index + after)
        .map((turn) => ({ ...this.joined(turn), replyHtml: messageHtml(turn.reply) })),
      count: this.spoken.length,
      foundAt: found?.at,
      // The agent may be in the middle of writing its last line.
      problems: this.transcript.ending?.problems.filter((problem) => problem !== CUT_OFF) ?? [],
    };
  }

  /** For each turn that Recto saw, the beginnings of its prompt and its reply. */
  match(seen: SeenTurn[]): (MatchedTurn | null)[] {
    return matchTurns(this.spoken, seen).map((covered) => {
      const [first] = covered;
      if (!first) return null;
      return {
        promptAt: first.at,
        prompt: shortened(this.joined(first).prompt.trim(), NAME_CHARACTERS.prompt),
        reply: shortened(covered.findLast(({ reply }) => reply)?.reply.trim() ?? '', NAME_CHARACTERS.reply),
      };
    });
  }

  output(key: string): string {
    const { source, splitter } = this.transcript;
    const place = splitter.outputs.get(key);
    const entry = place && source?.reread?.(place.locator)[place.index];
    if (!entry) throw new Error('That command is no longer in the agent’s transcript.');
    const [text, { head, tail }] = [entry.output ?? entry.text, OUTPUT_CHARACTERS];
    const leftOut = text.length - head - tail;
    if (leftOut <= 0) return text;
    return `${text.slice(0, head)}\n… ${leftOut} characters are left out. History has them. …\n${text.slice(-tail)}`;
  }

  private joined(turn: SpokenTurn): TimelineTurn {
    const next = this.spoken[turn.number];
    const [from, until] = [turn.number > 1 ? turn.at : -Infinity, next?.at ?? Infinity];
    const isOfItsTime = ({ at }: { at: number }): boolean => from <= at && at < until;
    const [causes, causesOfNext] = [this.causesOf(turn), next ? this.causesOf(next) : []];
    const answers = this.pages.answers
      .filter((answer) => causes.includes(answer) || (isOfItsTime(answer) && !causesOfNext.includes(answer)))
      .map((answer) => {
        const { words: _words, deliveredAt: _deliveredAt, ...shown } = answer;
        return { ...shown, isCause: causes.includes(answer) };
      });
    return {
      ...turn,
      prompt: turn.cause === 'answer' ? causes.map(({ words }) => words).join('\n') : turn.prompt,
      plans: this.pages.plans.filter(isOfItsTime),
      answers,
      isRewound: isWithin(this.transcript.ending?.rewound ?? [], turn.at),
    };
  }

  /** A notice does not say which answers it is for: they are those that the turn before had not taken. */
  private causesOf({ cause, number, at }: SpokenTurn): SentAnswer[] {
    if (cause !== 'answer') return [];
    const [before, after] = [this.spoken[number - 2], this.spoken[number]];
    const sent = this.pages.answers.filter((answer) => answer.at <= at && answer.at > (before?.at ?? -Infinity));
    const isTakenHere = ({ deliveredAt }: SentAnswer): boolean => {
      const time = deliveredAt();
      return time === undefined || (time >= at && time < (after?.at ?? Infinity));
    };
    const waiting = sent.filter((answer) => answer.at > (before?.lastAt ?? -Infinity) || isTakenHere(answer));
    return waiting.length > 0 ? waiting : sent.slice(-1);
  }
}
