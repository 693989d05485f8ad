import type { FromFrame } from '@shared/frame-messages';
import { type Answer, Draft, type Fields, type OpenedPage } from '@shared/page';
import type { DraftState } from '../answering/draft-editor';
import { hasWords } from './draft-fields';
import type { Following } from './shown-comments';

export interface PageState extends DraftState {
  opened?: OpenedPage & { revision: number; following: Following };
  /** The beginning of a long page, which stands in for it until all of it is ready. */
  leadUrl?: string;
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
  answers: Answer[];
  /** The page's own button was pressed, and the user has yet to confirm. */
  staged?: { action: string | null };
  isSending: boolean;
  isPicking: boolean;
  /** How many places differ from the revision last read, and whether the user has switched the marks off. */
  changes: number;
  isClean: boolean;
  headings: Extract<FromFrame, { type: 'outline' }>['headings'];
  /** The comment being written, and where in the frame it points. */
  editing?: { index: number; top: number; bottom: number };
}

export const NO_FIELDS = { answer: {}, covered: {} };

export function sendsWordsAlone({ isFormLeftOut, staged, draft }: PageState): boolean {
  return isFormLeftOut && !staged && hasWords(draft);
}

export function firstState(): PageState {
  return {
    draft: Draft.parse({}),
    isDraftSaved: true,
    fields: NO_FIELDS,
    unplaced: {},
    isFormLeftOut: false,
    answers: [],
    isStopped: false,
    isSending: false,
    isPicking: false,
    attaching: 0,
    changes: 0,
    isClean: false,
    headings: [],
  };
}
