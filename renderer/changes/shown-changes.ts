import type { DiffReader } from './diff-reader';

/** The changes on show, for commands. The view and its library are loaded only when it is first opened. */
export const shownChanges: { reader?: DiffReader } = {};
