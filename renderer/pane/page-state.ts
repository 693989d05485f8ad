import { hasWords } from '@shared/answering';
import type { FromFrame } from '@shared/frame-messages';
import type { Fields } from '@shared/page';
import type { AnswerState } from '../answering/answer-controller';
import type { FramedPage } from './open-page';
import type { Following } from './shown-comments';

export interface OfPage {
  opened?: FramedPage & { revision: number; following: Following };
  /** The beginning of a long page, which stands in for it until all of it is ready. */
  firstScreenUrl?: string;
  /** Why the page cannot be shown. */
  failure?: string;
  isStopped: boolean;
  /** Why it was stopped, if not by the user. */
  stopReason?: string;
  /** `answer` is what would be sent now. `covered` is the same fields by their draft keys, empty ones included. */
  fields: { answer: Fields; covered: Fields };
  /** What the user entered on another revision, and this one has no place for. */
  unplaced: Fields;
  /** The user has chosen to send their words without the form. */
  isFormLeftOut: boolean;
  /** The page's own button was pressed, and the user has yet to confirm. */
  staged?: { action: string | null };
  isPicking: boolean;
  /** How many places differ from the revision last read, and whether the user has switched the marks off. */
  changes: number;
  isClean: boolean;
  headings: Extract<FromFrame, { type: 'outline' }>['headings'];
  /** Where in the frame the comment that is being written points. Absent if its box is in the list. */
  editorAt?: { top: number; bottom: number };
}

export type PageState = AnswerState & OfPage;

export const NO_FIELDS = { answer: {}, covered: {} };

export function sendsWordsAlone({ isFormLeftOut, staged, draft }: PageState): boolean {
  return isFormLeftOut && !staged && hasWords(draft);
}

export const FIRST_STATE: OfPage = {
  fields: NO_FIELDS,
  unplaced: {},
  isFormLeftOut: false,
  isStopped: false,
  isPicking: false,
  changes: 0,
  isClean: false,
  headings: [],
};
