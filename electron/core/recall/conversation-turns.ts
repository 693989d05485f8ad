import type { TimelineTurn } from '@shared/timeline';
import type { TimeSpan } from '../../agents/history-store';
import { isWithin } from '../history/in-order';
import type { SentAnswer, TurnPages } from './turn-pages';
import type { SpokenTurn } from './turn-splitter';

/** How far apart an agent's record of a prompt and its report that it is working may be. */
const SKEW_MS = 20_000;

/** A conversation's turns, each with the plans and answers of its time. */
export class ConversationTurns {
  constructor(
    private readonly spoken: SpokenTurn[],
    private readonly pages: TurnPages,
    private readonly rewound: TimeSpan[],
  ) {}

  /** An agent may say that it is working before it writes the prompt down. So between two turns, the nearer one counts. */
  turnAt(at: number): TimelineTurn | undefined {
    const index = this.spoken.findLastIndex((turn) => turn.at <= at);
    const [last, next] = [this.spoken[index], this.spoken[index + 1]];
    const isNext = next && next.at - at < Math.min(SKEW_MS, at - (last?.lastAt ?? -Infinity));
    const turn = isNext ? next : last;
    return turn && this.joined(turn);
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
      isRewound: isWithin(this.rewound, turn.at),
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
